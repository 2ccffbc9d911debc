//! The state of every pool, from a cluster or from a dump of one.
//!
//! ```
//! use poolwarden_cli::Source;
//! use poolwarden_cli::tasks::status::{Fleet, State};
//!
//! let dump = "
//! apiVersion: actions.summerwind.dev/v1alpha1
//! kind: RunnerDeployment
//! metadata: {name: builders, namespace: ci}
//! spec: {replicas: 4, template: {spec: {repository: example/app}}}
//! status: {replicas: 4, updatedReplicas: 1}
//! ";
//! let fleet = Fleet::of_dump(&[Source::read("dump.yaml", dump.as_bytes())?], None, None)?;
//! assert_eq!(fleet.pools[0].states, [State::Rolling]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod deletion;
mod inspect;
mod signs;
mod survey;
mod text;

use serde::Serialize;

use crate::cluster::objects::{Dump, Live};
use crate::cluster::{Cluster, ClusterError, Login};
use crate::manifest::source::Source;
use survey::survey;

/// What `poolwarden status` prints.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Fleet {
    /// Every pool, by namespace, kind and name.
    pub pools: Vec<Row>,
    /// Objects that show no pool, and are terminating or faulty.
    pub objects: Vec<Row>,
    /// The groups of pools that are configured alike, the largest first.
    pub alike: Vec<Alike>,
    /// What could not be read, and so may hide a pool or a state.
    pub unread: Vec<Unread>,
}

/// One pool, or one object without any.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Row {
    /// The object that it belongs to.
    #[serde(flatten)]
    pub object: Identity,
    /// The pool's name in that object.
    pub pool: Option<String>,
    /// The best upper bound on its members, as in a forecast.
    pub count: Option<u64>,
    /// Its value in the hash annotation, computed from the object as it is now.
    pub hash: Option<String>,
    /// Empty if there is nothing to tell.
    pub states: Vec<State>,
    /// At least one for each state.
    pub reasons: Vec<Reason>,
}

/// A stored object.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub struct Identity {
    /// `None` for a cluster-scoped object.
    pub namespace: Option<String>,
    /// Its kind.
    pub kind: String,
    /// That kind's API group.
    pub group: String,
    /// Its name.
    pub name: String,
    /// Its `creationTimestamp`.
    pub created: Option<String>,
    /// The kind as kubectl takes it, such as `nodepools.karpenter.sh`.
    #[serde(skip)]
    resource: String,
}

/// What an operator may want to act on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum State {
    /// Its controller reports a rollout that has not ended.
    Rolling,
    /// A pause or the like defers its rollouts.
    Held,
    /// A tracked Secret has changed since its members got it.
    StaleCredentials,
    /// It was deleted, and a finalizer keeps it.
    Terminating,
    /// The policy would deny it as a new object, or cannot read it.
    Faulty,
}

/// Why a state holds, and what to do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Reason {
    /// The state that it explains.
    pub state: State,
    /// For people.
    pub message: String,
    /// Shell commands, in order. poolwarden runs none of them.
    pub next: Vec<String>,
}

/// Pools of one kind with one hash.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Alike {
    /// Their objects' kind.
    pub kind: String,
    /// That kind's API group.
    pub group: String,
    /// The hash that they share.
    pub hash: String,
    /// Each as `namespace/name/pool`, without the namespace if there is none.
    pub pools: Vec<String>,
}

/// Something that the report lacks.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Unread {
    /// A resource, such as `shoots.core.gardener.cloud`, or an object.
    pub what: String,
    /// Why, and what follows from it.
    pub reason: String,
}

impl Fleet {
    /// Reads one namespace of a cluster, or all. Without `settings`, the installed ones count.
    ///
    /// # Errors
    /// The cluster cannot be reached, the login is refused, or the settings are invalid.
    pub fn of_cluster(
        cluster: &Cluster,
        namespace: Option<&str>,
        settings: Option<Source>,
    ) -> Result<Self, ClusterError> {
        cluster.confirm()?;
        survey(&Live::new(cluster, namespace), settings)
    }

    /// Reads what `kubectl get` printed. Without `settings`, the policies among it count.
    ///
    /// # Errors
    /// Something in it is no Kubernetes object, or the settings are invalid.
    pub fn of_dump(
        sources: &[Source],
        namespace: Option<&str>,
        settings: Option<Source>,
    ) -> Result<Self, ClusterError> {
        survey(&Dump::new(sources, namespace)?, settings)
    }

    /// Makes the offered kubectl commands act on the cluster that was read.
    pub fn aim_commands_at(&mut self, login: &Login) {
        let kubeconfig = login.kubeconfig.as_ref().map(|path| path.to_string_lossy());
        let flags = [
            ("--kubeconfig", kubeconfig.as_deref()),
            ("--context", login.context.as_deref()),
        ];
        let flag =
            |(flag, value): (&str, Option<&str>)| Some(format!(" {flag} {}", shell_word(value?)));
        let flags: String = flags.into_iter().filter_map(flag).collect();
        let rows = self.pools.iter_mut().chain(&mut self.objects);
        let reasons = rows.flat_map(|row| &mut row.reasons);
        for command in reasons.flat_map(|reason| &mut reason.next) {
            if command.starts_with("kubectl ") {
                command.push_str(&flags);
            }
        }
    }
}

impl Identity {
    /// Such as `kubectl describe nodepools.hypershift.openshift.io shop -n clusters`.
    fn kubectl(&self, verb: &str) -> String {
        let name = shell_word(&self.name);
        let command = format!("kubectl {verb} {} {name}", self.resource);
        match &self.namespace {
            Some(namespace) => format!("{command} -n {}", shell_word(namespace)),
            None => command,
        }
    }

    fn path(&self) -> String {
        match &self.namespace {
            Some(namespace) => format!("{namespace}/{}", self.name),
            None => self.name.clone(),
        }
    }
}

impl Row {
    fn of(object: Identity, reasons: Vec<Reason>) -> Self {
        let mut states = Vec::from_iter(reasons.iter().map(|reason| reason.state));
        states.sort();
        states.dedup();
        Row {
            object,
            pool: None,
            count: None,
            hash: None,
            states,
            reasons,
        }
    }
}

impl State {
    /// Its name in the output.
    pub fn as_str(self) -> &'static str {
        match self {
            State::Rolling => "rolling",
            State::Held => "held",
            State::StaleCredentials => "stale-credentials",
            State::Terminating => "terminating",
            State::Faulty => "faulty",
        }
    }

    fn because(self, message: impl Into<String>, next: String) -> Reason {
        Reason {
            state: self,
            message: message.into(),
            next: vec![next],
        }
    }
}

fn shell_word(word: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-._/:@".contains(&byte);
    if !word.is_empty() && word.bytes().all(is_plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
