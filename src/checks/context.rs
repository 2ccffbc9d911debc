//! All that a check can see.

use crate::base::text::shell_word;
use crate::describe::functions::Member;
use crate::describe::kind::DescribedKind;
use crate::kube::cluster::Cluster;
use crate::kube::lookups::{Failure, Query};
use crate::kube::object::{Object, WriteSides};
use crate::kube::request::Request;
use crate::kube::resource::Resource;
use crate::outcome::config_checks::Topic;
use crate::outcome::note::Note;
use crate::outcome::policy::Policy;
use crate::outcome::rules::Rule;
use crate::rollout::compare::{Rollout, compare};

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub write: WriteSides<'a>,
    pub request: &'a Request<'a>,
    pub policy: &'a Policy,
    pub cluster: &'a Cluster<'a>,
    pub kind: DescribedKind<'a>,
}

/// Live objects sorted by name, or a note that they are not all known. `None` if the settings
/// forbid the lookup.
pub type Listing<'a> = Option<Result<Vec<Object<'a>>, Note>>;

impl<'a> Context<'a> {
    /// What the write does to the object's own pools.
    pub fn rollouts(self) -> Vec<Rollout> {
        let pools = |side| self.kind.pools(side, self.write);
        let rollouts = |old| compare(&pools(old), &pools(self.write.new));
        self.write.old.map(rollouts).unwrap_or_default()
    }

    /// What it does to the pools that the `members` of the kind's file describe.
    pub fn member_rollouts(self, members: &'a [Member<'a>]) -> Vec<Rollout> {
        let pools = |side| self.kind.member_pools(side, self.write, members);
        let rollouts = |old| compare(&pools(old), &pools(self.write.new));
        self.write.old.map(rollouts).unwrap_or_default()
    }

    /// The command that sets an annotation of the object with `key=value`, or removes it with `key-`.
    pub fn annotate_command(self, argument: &str) -> String {
        let (kind, object) = (self.kind.description, self.write.new);
        let resource = format!("{}.{}", kind.plural, kind.group);
        let (resource, name) = (resource.trim_end_matches('.'), shell_word(object.name()));
        let mut command = format!("kubectl annotate --overwrite {resource} {name} {argument}");
        if !object.namespace().is_empty() {
            command += &format!(" -n {}", shell_word(object.namespace()));
        }
        command
    }

    /// A query for the objects in the namespace of the one under review, or for all if its kind
    /// has none.
    pub fn neighbours(self) -> Query {
        if self.kind.description.is_cluster_scoped {
            return Query::default();
        }
        Query::in_namespace(self.write.new.namespace())
    }

    /// A failure is noted under `topic`. A check that is off lists nothing.
    pub fn list(self, resource: Resource, query: &Query, topic: impl Into<Topic>) -> Listing<'a> {
        let topic = topic.into();
        if topic.check.is_some_and(|check| !self.policy.runs(check)) {
            return None;
        }
        let listed = self.cluster.select(resource, query)?;
        Some(listed.map_err(|failure| incomplete(resource, failure, topic)))
    }

    /// The same for a kind that need not be installed, and then has no objects.
    pub fn list_if_served(self, resource: Resource, query: &Query, rule: Rule) -> Listing<'a> {
        match self.cluster.select(resource, query)? {
            Err(Failure::NotServed) => Some(Ok(Vec::new())),
            listed => Some(listed.map_err(|failure| incomplete(resource, failure, rule.into()))),
        }
    }
}

fn incomplete(resource: Resource, failure: Failure, topic: Topic) -> Note {
    let (word, cause) = (resource.word(), failure.cause());
    let message = format!("could not list {word}, so this answer is incomplete: {cause}");
    Note::new(topic, "", message).warning()
}
