//! What `status` reports. The serialised form is its JSON output.

use poolwarden::shell_word;
use serde::Serialize;

use crate::cluster::Login;
use crate::estimate::progress::Progress;

/// What `poolwarden status` prints.
#[derive(Debug, Default, Serialize)]
pub struct Survey {
    /// Every pool, by namespace, kind and name.
    pub pools: Vec<Row>,
    /// Objects that show no pool, and are terminating or faulty.
    pub objects: Vec<Row>,
    /// The groups of pools that are configured alike, the largest first.
    pub alike: Vec<Alike>,
    /// What could not be read, and so may hide a pool or a state.
    pub unread: Vec<Unread>,
    /// Whether that hides pools, or all that tells of some pool's rollout.
    #[serde(skip)]
    pub(crate) lacks_pools: bool,
}

/// One pool, or one object without any.
#[derive(Clone, Debug, Serialize)]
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
    /// How far its rollout has got, if one is under way and that can be told.
    pub progress: Option<Progress>,
    /// The message of a freeze that holds for it, which may be empty.
    pub freeze: Option<String>,
    /// Whether its members were read, and not only its own status.
    #[serde(skip)]
    pub(crate) has_members_in_sight: bool,
}

/// A stored object.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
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
    pub(super) resource: String,
}

/// What an operator may want to act on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    /// Its controller reports a rollout that has not ended.
    Rolling,
    /// A rollout does not move, or its controller reports a failure.
    Stuck,
    /// Nothing tells whether a rollout is under way.
    Unknown,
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
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Unread {
    /// A resource, such as `shoots.core.gardener.cloud`, or an object.
    pub what: String,
    /// Why, and what follows from it.
    pub reason: String,
}

impl Survey {
    pub(crate) fn rows(&self) -> impl Iterator<Item = &Row> {
        self.pools.iter().chain(&self.objects)
    }

    pub(crate) fn retain(&mut self, keeps: impl Fn(&Row) -> bool) {
        self.pools.retain(&keeps);
        self.objects.retain(&keeps);
    }

    pub(super) fn lacks(&mut self, what: String, reason: String) {
        self.unread.push(Unread { what, reason });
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
    pub(super) fn kubectl(&self, verb: &str) -> String {
        let name = shell_word(&self.name);
        let command = format!("kubectl {verb} {} {name}", self.resource);
        match &self.namespace {
            Some(namespace) => format!("{command} -n {}", shell_word(namespace)),
            None => command,
        }
    }

    pub(crate) fn path(&self) -> String {
        match &self.namespace {
            Some(namespace) => format!("{namespace}/{}", self.name),
            None => self.name.clone(),
        }
    }
}

impl Row {
    pub(super) fn of(object: Identity, reasons: Vec<Reason>) -> Self {
        let mut row = Row {
            object,
            pool: None,
            count: None,
            hash: None,
            states: Vec::new(),
            reasons: Vec::new(),
            progress: None,
            freeze: None,
            has_members_in_sight: false,
        };
        row.add(reasons);
        row
    }

    pub(super) fn add(&mut self, reasons: impl IntoIterator<Item = Reason>) {
        self.reasons.extend(reasons);
        // What is known comes first, since it has the command that helps.
        (self.reasons).sort_by_key(|reason| reason.state == State::Unknown);
        self.states = self.reasons.iter().map(|reason| reason.state).collect();
        self.states.sort();
        self.states.dedup();
    }

    pub(crate) fn is(&self, state: State) -> bool {
        self.states.contains(&state)
    }
}

impl State {
    /// Its name in the output.
    pub fn as_str(self) -> &'static str {
        match self {
            State::Rolling => "rolling",
            State::Stuck => "stuck",
            State::Unknown => "unknown",
            State::Held => "held",
            State::StaleCredentials => "stale-credentials",
            State::Terminating => "terminating",
            State::Faulty => "faulty",
        }
    }

    /// With the command that shows more of the object.
    pub(super) fn of(self, object: &Identity, message: impl Into<String>) -> Reason {
        let next = match self {
            State::Rolling => object.kubectl("get") + " --watch",
            _ => object.kubectl("describe"),
        };
        self.because(message, next)
    }

    pub(super) fn because(self, message: impl Into<String>, next: String) -> Reason {
        Reason {
            state: self,
            message: message.into(),
            next: vec![next],
        }
    }
}
