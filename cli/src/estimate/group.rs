//! What a system tells of a pool: its members, its pace, and what stands in the way.

use std::fmt;
use std::rc::Rc;

use poolwarden::{Certainty, Effect, ForecastEntry};
use serde::Serialize;
use serde_json::Value;

use super::eviction::Pdbs;
use super::fleet::{Fleet, Gap, NODE};
use super::object::Object;
use super::pods::Pod;
use super::time::Time;

/// An object, by name.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Reference {
    /// Such as `NodePool`.
    pub kind: String,
    /// `None` for a cluster-scoped object.
    pub namespace: Option<String>,
    /// Its name.
    pub name: String,
}

impl Reference {
    pub(crate) fn new(kind: &str, namespace: &str, name: &str) -> Self {
        Self {
            kind: kind.to_owned(),
            namespace: (!namespace.is_empty()).then(|| namespace.to_owned()),
            name: name.to_owned(),
        }
    }

    /// `namespace/name`, or the name alone.
    pub fn path(&self) -> String {
        match &self.namespace {
            Some(namespace) => format!("{namespace}/{}", self.name),
            None => self.name.clone(),
        }
    }
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind, self.path())
    }
}

/// Asks a system about one pool of one object.
#[derive(Clone, Copy)]
pub(crate) struct Question<'a> {
    pub fleet: &'a Fleet<'a>,
    /// As the edit leaves it, or as it is stored if the edit deletes it.
    pub object: &'a Object,
    /// The pool's name in the forecast.
    pub pool: &'a str,
    /// `None` asks about the rollout that is under way, if there is one.
    pub edit: Option<Edit<'a>>,
}

/// A planned write, and its forecast for the pool.
#[derive(Clone, Copy)]
pub(crate) struct Edit<'a> {
    pub old: &'a Object,
    pub is_deletion: bool,
    pub forecast: &'a ForecastEntry,
}

impl Question<'_> {
    pub fn has_effect(&self, effect: Effect) -> bool {
        self.edit.is_some_and(|edit| edit.forecast.effect == effect)
    }

    pub fn is_deletion(&self) -> bool {
        self.edit.is_some_and(|edit| edit.is_deletion)
    }

    /// How sure it is that a member goes, unless the system knows more about that member.
    pub fn reach(&self, is_outdated: bool) -> Option<Certainty> {
        match self.edit {
            Some(edit) => Some(edit.forecast.certainty),
            None => is_outdated.then_some(Certainty::Will),
        }
    }
}

/// A system's answer. It has several groups if the object serves several pools, as a class does.
pub(crate) type Answer = Result<Vec<Group>, Gap>;

/// Members that one controller replaces under one limit.
#[derive(Default)]
pub(crate) struct Group {
    /// The object that sets the pace.
    pub object: Reference,
    pub pool: String,
    /// `node` or `runner`.
    pub unit: &'static str,
    pub members: Vec<Member>,
    /// Why the members are unknown, if the pace is known all the same.
    pub unlisted: Option<Gap>,
    pub pace: Pace,
    /// How many members the pool is meant to have, if that is fixed.
    pub size: Option<u64>,
    /// How many of the members that may go really do, if the controller chooses among them.
    pub chooses: Option<u64>,
    /// The object whose latest change the controller has not seen yet.
    pub unseen: Option<Reference>,
    /// What keeps the pool from being complete, besides outdated members.
    pub shortfall: Option<String>,
    /// Failures that the controller reports.
    pub troubles: Vec<String>,
    pub notes: Vec<String>,
    /// What could not be read, and so may hide a blocker.
    pub gaps: Vec<Gap>,
}

#[derive(Default)]
pub(crate) struct Pace {
    /// How many more members may start to go now. `None` if that is unknown.
    pub room: Option<u64>,
    /// The budget or strategy that says so.
    pub rule: String,
    /// Whatever the room, no more start until one of those under way is gone.
    pub awaits_leavers: bool,
    /// Someone has stopped the rollout on purpose, with a pause or a budget of 0.
    pub is_held: bool,
    /// When a scheduled hold ends.
    pub next_window: Option<Time>,
}

impl Pace {
    pub fn new(room: Option<u64>, rule: impl Into<String>) -> Self {
        Self {
            room,
            rule: rule.into(),
            ..Self::default()
        }
    }

    pub fn unlimited(rule: impl Into<String>) -> Self {
        Self::new(Some(u64::MAX), rule)
    }
}

#[derive(Default)]
pub(crate) struct Member {
    /// The name of its Node if it has one, and else its own.
    pub name: String,
    /// The Node's provider id, which tells it from a namesake in another cluster.
    pub provider_id: String,
    /// How sure it is that the member goes. `None` if it stays.
    pub goes: Option<Certainty>,
    pub outdated_since: Option<Time>,
    pub stage: Stage,
    /// When it entered its stage.
    pub since: Option<Time>,
    /// What a member that is starting or leaving waits for, in its controller's words.
    pub waits_for: Option<String>,
    /// A runner that finishes its job first.
    pub is_busy: bool,
    pub eviction: Eviction,
    /// The pods that have to leave it.
    pub pods: Vec<Rc<Pod>>,
    pub blockers: Vec<Blocker>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Stage {
    Starting,
    #[default]
    Running,
    /// Its turn has come, and it waits for its replacement.
    Chosen,
    Leaving,
}

/// How pods leave a member.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) enum Eviction {
    /// They do not: the member is updated under them.
    None,
    /// By a drain, which waits for as long as something protects a pod.
    #[default]
    Drain,
    /// By a drain that ends at a deadline, whatever protects them. The text names the setting.
    Deadline(String),
    /// Without a drain. The text says why.
    Abrupt(String),
}

#[derive(Clone)]
pub(crate) struct Blocker {
    /// The object to edit.
    pub by: Reference,
    pub reason: String,
    /// The pod that it protects, if it is about one.
    pub pod: Option<Rc<Pod>>,
    /// It stays until someone acts.
    pub is_lasting: bool,
    /// The controller does not begin with the member, which so takes up none of the room.
    pub prevents_start: bool,
}

impl Blocker {
    pub fn new(by: Reference, reason: impl Into<String>) -> Self {
        Self {
            by,
            reason: reason.into(),
            pod: None,
            is_lasting: true,
            prevents_start: false,
        }
    }

    pub fn for_pod(self, pod: &Rc<Pod>) -> Self {
        let pod = Some(pod.clone());
        Self { pod, ..self }
    }

    pub fn temporary(self) -> Self {
        Self {
            is_lasting: false,
            ..self
        }
    }

    pub fn before_start(self) -> Self {
        Self {
            prevents_start: true,
            ..self
        }
    }
}

impl Member {
    /// A member that is being deleted is leaving, whatever else it is.
    pub fn new(object: &Object, node: &str, has_started: bool) -> Self {
        let stage = match object.deleted {
            Some(_) => Stage::Leaving,
            None if has_started => Stage::Running,
            None => Stage::Starting,
        };
        Self {
            name: if node.is_empty() { &object.name } else { node }.to_owned(),
            stage,
            since: object.deleted.or(object.created),
            ..Self::default()
        }
    }

    /// Why a blocker does not hold this member after all.
    pub fn overrides(&self, blocker: &Blocker) -> Option<&str> {
        match (&self.eviction, &blocker.pod) {
            (Eviction::Deadline(why) | Eviction::Abrupt(why), Some(_)) => Some(why),
            _ => None,
        }
    }

    pub fn holding_blockers(&self) -> impl Iterator<Item = &Blocker> {
        (self.blockers.iter()).filter(|blocker| self.overrides(blocker).is_none())
    }
}

/// What a drain does with one pod.
pub(crate) type DrainRule<'a> = dyn Fn(&Member, &Rc<Pod>, &Pdbs) -> Vec<Blocker> + 'a;

impl Group {
    pub fn new(object: Reference, pool: &str, unit: &'static str) -> Self {
        Self {
            object,
            pool: pool.to_owned(),
            unit,
            ..Self::default()
        }
    }

    pub fn going(&mut self) -> impl Iterator<Item = &mut Member> {
        self.members.iter_mut().filter(|it| it.goes.is_some())
    }

    /// Leaves this many members, for a controller that chooses for itself which ones go.
    pub fn shrink_to(&mut self, size: u64) {
        let surplus = (self.planned().count() as u64).saturating_sub(size);
        let goes = match size {
            0 => Some(Certainty::Will),
            _ => (surplus > 0).then_some(Certainty::May),
        };
        self.chooses = Some(surplus);
        self.going().for_each(|member| member.goes = goes);
    }

    /// The value, or else `None` and a gap in this group.
    pub fn known<T>(&mut self, read: Result<T, Gap>) -> Option<T> {
        read.map_err(|gap| self.gaps.push(gap)).ok()
    }

    /// Gives each member that goes its pods, and the blockers that `rule` finds among them.
    pub fn drain(&mut self, fleet: &Fleet<'_>, rule: &DrainRule<'_>) {
        let is_drained = |it: &Member| it.goes.is_some() && it.eviction != Eviction::None;
        if !self.members.iter().any(is_drained) {
            return;
        }
        let Some(pods) = self.known(fleet.pods()) else {
            return;
        };
        let listed = fleet.list_if_any(&NODE, "");
        let nodes = listed.clone().unwrap_or_default();
        let is_in_sight = |member: &Member| match nodes.get("", &member.name) {
            Some(node) => {
                let ids = [node.text("spec.providerID"), &member.provider_id];
                ids[0] == ids[1] || ids.contains(&"")
            }
            None => !pods.on(&member.name).is_empty(),
        };
        let mut running = self.members.iter().filter(|it| it.stage == Stage::Running);
        if running.clone().next().is_some() && !running.any(is_in_sight) {
            let reason = "they are not among the Nodes that were read; name their cluster with --workload-context, or add its dump";
            let what = format!("the nodes of {}", self.object);
            return self
                .gaps
                .push(listed.err().unwrap_or(Gap::new(what, reason)));
        }
        let none = Pdbs::new(Vec::new());
        let pdbs = self.known(fleet.pdbs()).unwrap_or(&none);
        for member in self.members.iter_mut().filter(|it| is_drained(it)) {
            for pod in pods.on(&member.name) {
                let blockers = rule(member, pod, pdbs);
                member.blockers.extend(blockers);
                (member.pods).extend((!pod.is_part_of_node()).then(|| pod.clone()));
            }
        }
    }
}

/// How a percentage becomes a whole number.
#[derive(Clone, Copy)]
pub(crate) enum Rounding {
    Up,
    Down,
}

/// A number, or a percentage of `total` such as `"10%"`.
pub(crate) fn share(value: &Value, total: u64, rounding: Rounding) -> Option<u64> {
    let Some(text) = value.as_str() else {
        return value.as_u64();
    };
    let Some(percent) = text.strip_suffix('%') else {
        return text.parse().ok();
    };
    let hundredths = total.saturating_mul(percent.parse().ok()?);
    Some(match rounding {
        Rounding::Up => hundredths.div_ceil(100),
        Rounding::Down => hundredths / 100,
    })
}

/// A number or a percentage as its author wrote it.
pub(crate) fn written(value: &Value) -> String {
    (value.as_str()).map_or_else(|| value.to_string(), str::to_owned)
}

/// Such as `1 node` or `3 nodes`.
pub(crate) fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    match count.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {noun}"),
        count => format!("{count} {noun}s"),
    }
}
