//! What a change does to the running fleet.
//!
//! The policy says which pools a change reaches. Each system then lists those pools' members, and
//! `estimate` draws the conclusions.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::rc::Rc;

use poolwarden::{Certainty, Effect, ForecastEntry, Settings};

use super::diff::Diff;
use crate::admission::{Inputs, Outcome};
use crate::cluster::LiveCheck;
use crate::cluster::objects::{Objects, Read};
use crate::cluster::supply::Reader;
use crate::estimate::fleet::{Fleet, Gap};
use crate::estimate::group::{Edit, Group, Question, Reference};
use crate::estimate::losses::losses;
use crate::estimate::object::Object;
use crate::estimate::plan::{Impact, Plan, PoolPlan};
use crate::estimate::time::{self, Time};
use crate::manifest::change::Change;
use crate::report::{Cause, Caveat, Report, Unchecked};
use crate::repository::files::Files;
use crate::systems;

/// The fleet to plan on.
pub struct Planner {
    /// Where the pools are.
    pub pools: Rc<dyn Objects>,
    /// Where Nodes and pods are, if not beside the pools.
    pub workloads: Option<Rc<dyn Objects>>,
    /// The time at which budgets and annotations are evaluated.
    pub now: Time,
}

/// A write to a stored object, as the policy saw it.
struct Write {
    old: Object,
    /// The old object again if the write deletes it.
    new: Rc<Object>,
    is_deletion: bool,
    forecast: Vec<ForecastEntry>,
}

/// The members that go from one pool, and why.
struct Draft {
    group: Group,
    impact: Impact,
    causes: BTreeSet<Reference>,
}

impl Planner {
    /// Plans the new objects of `inputs`, and the deletion of old ones that have no successor.
    ///
    /// # Errors
    /// The input is unusable, a changed object cannot be read, or the cluster is lost on the way.
    pub fn plan(&self, live: LiveCheck, inputs: &Inputs) -> Read<Plan> {
        let (changes, gaps) = inputs.changes(&inputs.prepare(None)?.0.kinds())?;
        let mut writes = Vec::new();
        let mut report = self.judge(live, inputs, changes, &mut writes)?;
        report.unchecked.extend(gaps);
        self.estimate(report, &writes)
    }

    /// Plans what the working tree changes.
    ///
    /// # Errors
    /// As [`Self::plan`] and [`Diff::assess`].
    pub fn plan_diff(
        &self,
        live: LiveCheck,
        inputs: &Inputs,
        diff: &Diff,
        files: &Files,
    ) -> Result<Plan, Box<dyn Error>> {
        let mut writes = Vec::new();
        let judge =
            |changes: Vec<Change<'_>>| Ok(self.judge(live, inputs, changes, &mut writes)?);
        let report = diff.assess_with(inputs, files, judge)?;
        Ok(self.estimate(report, &writes)?)
    }

    fn judge(
        &self,
        live: LiveCheck,
        inputs: &Inputs,
        changes: Vec<Change<'_>>,
        writes: &mut Vec<Write>,
    ) -> Read<Report> {
        let mut by_change = BTreeMap::new();
        let mut keep = |outcome: &Outcome<'_>| {
            let known: &mut Option<Write> = by_change.entry(outcome.index).or_default();
            if known.as_ref().is_none_or(|write| write.forecast.is_empty()) {
                *known = Write::new(outcome);
            }
        };
        let report = live.assess_changes(inputs, changes.clone(), &mut keep)?;
        // Settings can turn the forecast off, or leave a pool unguarded. Its members go all the same.
        let is_silenced = inputs.prepare(None)?.0.settings().any(is_forecast_off)
            || report
                .unchecked
                .iter()
                .any(|gap| gap.cause == Cause::NoPolicy);
        if is_silenced {
            let with_defaults = Inputs {
                namespace: inputs.namespace.clone(),
                ..Inputs::default()
            };
            LiveCheck::new(self.pools.clone()).assess_changes(
                &with_defaults,
                changes,
                &mut keep,
            )?;
        }
        writes.extend(by_change.into_values().flatten());
        Ok(report)
    }

    fn estimate(&self, mut report: Report, writes: &[Write]) -> Read<Plan> {
        let reader = Reader::new(&*self.pools, self.workloads.as_deref());
        let edited = writes
            .iter()
            .filter(|it| !it.is_deletion)
            .map(|it| it.new.clone());
        let fleet = Fleet::new(&reader, self.now, edited.collect());
        let mut drafts = BTreeMap::new();
        for draft in writes.iter().flat_map(|write| write.drafts(&fleet)) {
            match drafts.entry((draft.group.object.clone(), draft.group.pool.clone())) {
                Entry::Vacant(place) => _ = place.insert(draft),
                Entry::Occupied(mut known) => known.get_mut().absorb(draft),
            }
        }
        let groups = Vec::from_iter(drafts.values().map(|draft| &draft.group));
        let losses = losses(&groups, &fleet);
        reader.finish()?;

        let gaps = groups
            .iter()
            .flat_map(|it| it.unlisted.iter().chain(&it.gaps));
        (report.unchecked).extend(BTreeSet::from_iter(gaps).into_iter().map(unchecked));
        // These hold for nearly every manifest, and would bury the remarks that need a look.
        for reviewed in &mut report.objects {
            (reviewed.caveats).retain(|it| !matches!(it, Caveat::Defaults | Caveat::Kept));
        }
        let created = report
            .objects
            .iter()
            .filter(|it| it.operation == "CREATE" && !it.pools.is_empty());
        let created = Vec::from_iter(
            created.map(|it| format!("{} is new, so it has no members to lose.", it.object)),
        );
        report.notes.extend(created);
        let pool = |(draft, losses): (&Draft, _)| {
            PoolPlan::new(&draft.group, draft.impact, draft.causes.clone(), losses)
        };
        Ok(Plan {
            at: time::written(self.now),
            pools: drafts.values().zip(losses).map(pool).collect(),
            report,
        })
    }
}

fn is_forecast_off(settings: &Settings) -> bool {
    settings.action(poolwarden::Rule::Rollout) == poolwarden::Action::Off
}

fn unchecked(gap: &Gap) -> Unchecked {
    Unchecked::new(Cause::Unreadable, &gap.what, "", &gap.reason)
}

impl Write {
    /// `None` for a new object, which has no members yet.
    fn new(outcome: &Outcome<'_>) -> Option<Self> {
        let request = &outcome.admission.request;
        let old = Some(&request["oldObject"]).filter(|old| old.is_object())?;
        let is_deletion = request["object"].is_null();
        let mut new = if is_deletion { old } else { &request["object"] }.clone();
        new["status"] = old["status"].clone();
        Some(Self {
            old: Object::new(old.clone(), &[]),
            new: Rc::new(Object::new(new, &[])),
            is_deletion,
            forecast: outcome.verdict.forecast.clone(),
        })
    }

    fn drafts(&self, fleet: &Fleet<'_>) -> Vec<Draft> {
        let question = |pool, edit| Question {
            fleet,
            object: &self.new,
            pool,
            edit,
        };
        let draft = |group, impact| Draft {
            group,
            impact,
            causes: BTreeSet::from([self.new.reference()]),
        };
        let mut drafts = Vec::new();
        let disruptive = self.forecast.iter().filter(|it| it.effect.is_disruptive());
        for forecast in disruptive.clone() {
            let edit = Edit {
                old: &self.old,
                is_deletion: self.is_deletion,
                forecast,
            };
            let impact = Impact::of(forecast);
            let groups = groups(question(&forecast.pool, Some(edit)));
            drafts.extend(groups.into_iter().map(|group| draft(group, impact)));
        }
        // Lifting a hold changes no member, but lets those go that are outdated already.
        let released = self.released_pools();
        for pool in released
            .iter()
            .filter(|pool| disruptive.clone().all(|it| it.pool != **pool))
        {
            let mut groups = groups(question(pool, None));
            groups.retain(|group| group.unlisted.is_some() || group.planned().next().is_some());
            for mut group in groups {
                group
                    .notes
                    .push("the change lifts a hold on members that are outdated already".into());
                let impact = Impact {
                    effect: Effect::Replace,
                    certainty: Certainty::May,
                    count: None,
                };
                drafts.push(draft(group, impact));
            }
        }
        drafts
    }

    fn released_pools(&self) -> Vec<String> {
        let [before, after] = [&self.old, &*self.new].map(|side| {
            let pools = poolwarden::pools(&side.body.to_string(), &Settings::default());
            let held = pools
                .into_iter()
                .flatten()
                .filter(|pool| pool.hold.is_some());
            BTreeSet::from_iter(held.map(|pool| pool.name))
        });
        before.difference(&after).cloned().collect()
    }
}

/// A pool whose members cannot be listed is still in the plan, with the forecast's numbers.
fn groups(question: Question<'_>) -> Vec<Group> {
    let object = question.object.reference();
    let gap = match systems::groups(question) {
        Some(Ok(groups)) => return groups,
        Some(Err(gap)) => gap,
        None => Gap::absent(
            format!("the members of {object}"),
            "poolwarden cannot list those of this kind",
        ),
    };
    vec![Group {
        unlisted: Some(gap),
        ..Group::new(object, question.pool, "member")
    }]
}

impl Draft {
    fn absorb(&mut self, mut other: Draft) {
        // The change that takes the most members sets the pace. A deletion takes all, and at once.
        let weight = |it: &Draft| (it.group.count(), it.group.pace.room);
        if weight(&other) > weight(self) {
            std::mem::swap(self, &mut other);
        }
        self.group.absorb(other.group);
        self.causes.extend(other.causes);
    }
}
