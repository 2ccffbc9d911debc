//! What a change does to the running fleet. The serialised form is the output of `plan -o json`.

use std::collections::BTreeSet;

use poolwarden::{Certainty, Effect, ForecastEntry};
use serde::{Serialize, Serializer};

use super::group::{Group, Member, Reference, Stage};
use super::losses::Loss;
use super::pods::POD;
use super::time;
use crate::report::{Report, Reviewed, Unchecked};

/// The plan for a whole change.
pub struct Plan {
    /// The time that it holds for, in RFC 3339.
    pub at: String,
    /// Each pool that the change reaches, even if none of its members goes.
    pub pools: Vec<PoolPlan>,
    /// The policy's verdict, and everything that was not judged or not read.
    pub report: Report,
}

/// A plan in numbers.
#[derive(Clone, Copy, Serialize)]
pub struct Totals {
    /// The members that go, where their number is known.
    pub members: u64,
    /// Those of them that are blocked.
    pub blocked: usize,
    /// The workloads that can lose all their ready pods.
    pub downtime: usize,
    /// What was not judged or not read.
    pub unchecked: usize,
}

impl Plan {
    /// A workload that spans pools counts once.
    pub fn totals(&self) -> Totals {
        let losses = self.pools.iter().flat_map(|pool| &pool.workloads);
        let down = losses
            .filter(|loss| loss.downtime)
            .map(|loss| &loss.workload);
        Totals {
            members: (self.pools.iter().filter_map(|pool| pool.count)).fold(0, u64::saturating_add),
            blocked: self.pools.iter().map(PoolPlan::blocked_count).sum(),
            downtime: BTreeSet::from_iter(down).len(),
            unchecked: self.report.unchecked.len(),
        }
    }
}

impl Serialize for Plan {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Output<'p> {
            allowed: bool,
            at: &'p str,
            totals: Totals,
            pools: &'p [PoolPlan],
            unchecked: &'p [Unchecked],
            objects: &'p [Reviewed],
            notes: &'p [String],
        }
        let output = Output {
            allowed: self.report.allowed(),
            at: &self.at,
            totals: self.totals(),
            pools: &self.pools,
            unchecked: &self.report.unchecked,
            objects: &self.report.objects,
            notes: &self.report.notes,
        };
        output.serialize(serializer)
    }
}

/// What is known of a pool's fate without its members.
#[derive(Clone, Copy)]
pub(crate) struct Impact {
    pub effect: Effect,
    pub certainty: Certainty,
    pub count: Option<u64>,
}

impl Impact {
    pub fn of(forecast: &ForecastEntry) -> Self {
        Self {
            effect: forecast.effect,
            certainty: forecast.certainty,
            count: forecast.count,
        }
    }
}

/// The plan for one pool.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PoolPlan {
    /// The object that sets the pace, such as a NodePool or a MachineDeployment.
    #[serde(flatten)]
    pub object: Reference,
    /// The pool's name in the forecast.
    pub pool: String,
    /// The changed objects that reach it.
    pub causes: BTreeSet<Reference>,
    /// What happens to its members.
    pub effect: Effect,
    /// That of the least certain member.
    pub certainty: Certainty,
    /// `node` or `runner`.
    pub unit: &'static str,
    /// How many members go, at most. `None` if nothing tells.
    pub count: Option<u64>,
    /// The members that go, blocked ones included.
    pub members: Vec<String>,
    /// How many members stay. `None` if the members could not be listed.
    pub staying: Option<u64>,
    /// How many may be under way together, as things stand. `None` if that is unknown.
    pub at_once: Option<u64>,
    /// The budget or strategy that says so.
    pub pace: String,
    /// When a closed window opens, in RFC 3339.
    pub next_window: Option<String>,
    /// Each blocked member, once for each object that blocks it.
    pub blocked: Vec<Blocked>,
    /// Protections that do not hold, because a deadline ends the drain or there is no drain.
    pub overridden: Vec<Blocked>,
    /// The runners that finish a job first.
    pub busy: Vec<String>,
    /// The workloads that lose all their ready pods or their local data.
    pub workloads: Vec<Loss>,
    /// Remarks for people.
    pub notes: Vec<String>,
    /// Whether everything was read. If not, an empty list above does not mean "none".
    pub complete: bool,
    #[serde(skip)]
    may_hide_blockers: bool,
}

/// A member, and an object that keeps it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Blocked {
    /// The node's name.
    pub member: String,
    /// The object to edit, as `namespace/name`, or as its name if it has no namespace.
    pub by: String,
    /// That object's kind.
    pub by_kind: String,
    /// For people.
    pub reason: String,
}

impl Member {
    /// One that is being deleted already goes with or without the change.
    pub(crate) fn is_planned(&self) -> bool {
        self.goes.is_some() && self.stage != Stage::Leaving
    }
}

/// The blockers that hold these members, and those that are overridden.
pub(crate) fn blockers<'m>(members: impl Iterator<Item = &'m Member>) -> [Vec<Blocked>; 2] {
    let (mut holding, mut overridden) = (BTreeSet::new(), BTreeSet::new());
    for member in members {
        for blocker in &member.blockers {
            let (list, reason) = match member.overrides(blocker) {
                Some(why) => (&mut overridden, why),
                None => (&mut holding, &*blocker.reason),
            };
            list.insert(Blocked {
                member: member.name.clone(),
                by: blocker.by.path(),
                by_kind: blocker.by.kind.clone(),
                reason: reason.to_owned(),
            });
        }
    }
    [holding, overridden].map(Vec::from_iter)
}

impl Group {
    pub(crate) fn planned(&self) -> impl Iterator<Item = &Member> + Clone {
        self.members.iter().filter(|member| member.is_planned())
    }

    /// How many members go.
    pub(crate) fn count(&self) -> u64 {
        (self.planned().count() as u64).min(self.chooses.unwrap_or(u64::MAX))
    }

    /// The room, but never more than can start.
    pub(crate) fn at_once(&self) -> Option<u64> {
        if self.unlisted.is_some() {
            return self.pace.room.filter(|room| *room != u64::MAX);
        }
        let can_start = |member: &&Member| {
            !member.is_busy && !member.holding_blockers().any(|it| it.prevents_start)
        };
        let startable = self.planned().filter(can_start).count() as u64;
        let startable = startable.min(self.chooses.unwrap_or(u64::MAX));
        (self.pace.room.map(|room| room.min(startable))).or((startable == 0).then_some(0))
    }

    /// Adds the members that another changed object takes from the same pool.
    pub(crate) fn absorb(&mut self, other: Group) {
        for (own, other) in self.members.iter_mut().zip(other.members) {
            if other.goes > own.goes {
                *own = other;
            }
        }
        self.chooses = self.chooses.zip(other.chooses).map(|(a, b)| a.max(b));
        self.gaps.extend(other.gaps);
    }
}

impl PoolPlan {
    pub(crate) fn new(
        group: &Group,
        forecast: Impact,
        causes: BTreeSet<Reference>,
        workloads: Vec<Loss>,
    ) -> Self {
        let names = |members: &mut dyn Iterator<Item = &Member>| {
            Vec::from_iter(BTreeSet::from_iter(members.map(|it| it.name.clone())))
        };
        let is_listed = group.unlisted.is_none();
        let members = names(&mut group.planned());
        let count = group.count();
        let present = group.members.iter().filter(|it| it.stage != Stage::Leaving);
        let least_certain = group.planned().filter_map(|member| member.goes).min();
        let [blocked, overridden] = blockers(group.planned());
        Self {
            object: group.object.clone(),
            pool: group.pool.clone(),
            causes,
            effect: forecast.effect,
            certainty: match is_listed {
                true => least_certain.unwrap_or(Certainty::Will),
                false => forecast.certainty,
            },
            unit: group.unit,
            count: is_listed.then_some(count).or(forecast.count),
            members,
            staying: is_listed.then(|| present.count() as u64 - count),
            at_once: group.at_once(),
            pace: group.pace.rule.clone(),
            next_window: group.pace.next_window.map(time::written),
            blocked,
            overridden,
            busy: names(&mut group.planned().filter(|member| member.is_busy)),
            workloads,
            notes: [&group.notes[..], &group.troubles].concat(),
            complete: is_listed && group.gaps.is_empty(),
            // A dump of a cluster without any PodDisruptionBudget has none to show.
            may_hide_blockers: !is_listed
                || (group.gaps.iter()).any(|gap| !gap.is_absent || gap.what == POD.resource()),
        }
    }

    /// Whether its members or their pods are unknown, or a read has failed.
    pub fn may_hide_blockers(&self) -> bool {
        self.may_hide_blockers
    }

    /// How many of its members are blocked.
    pub fn blocked_count(&self) -> usize {
        self.blocked.chunk_by(|a, b| a.member == b.member).count()
    }
}
