//! Describes both sides of a write, and gives its forecast, its demand for approval and its hash.

use super::gate::{self, Demand};
use super::requester::Requester;
use crate::base::keys::ROLLOUT_HASH;
use crate::checks::Checks;
use crate::checks::context::Context;
use crate::describe::functions::Member;
use crate::describe::pool::Pool;
use crate::outcome::note::Note;
use crate::outcome::rules::Rule;
use crate::rollout::brakes;
use crate::rollout::compare::{Rollout, compare};
use crate::rollout::loss::{Loss, shrinkage};
use crate::rollout::stored::hash::rollout_hash;

#[derive(Default)]
pub struct Forecast {
    pub rollouts: Vec<Rollout>,
    pub losses: Vec<Loss>,
    /// Why the members could not be listed, or the pools not be hashed.
    pub incomplete: Option<Note>,
    pub demand: Demand,
    pub loosened_brakes: Vec<Note>,
    pub hash: Option<String>,
}

impl Forecast {
    pub fn of(context: Context<'_>, checks: &Checks, requester: Requester) -> Self {
        let Context { write, kind, .. } = context;
        let mut forecast = Forecast::default();
        if kind.description.pools.is_empty() {
            return forecast;
        }
        let pools = kind.pools(write.new, write);
        if let Some(old) = write
            .old
            .filter(|_| may_differ(context) && !requester.is_managed)
        {
            let old_pools = kind.pools(old, write);
            forecast.rollouts = compare(&old_pools, &pools);
            if !forecast.rollouts.is_empty() {
                forecast.add_upstream_values(context, checks);
                forecast.split_by_member(context, checks);
            }
            if !requester.scales_pools {
                forecast.losses = shrinkage(&old_pools, &pools);
                forecast.loosened_brakes = loosened_brakes(context, checks, &pools);
            }
            if requester.meets_gate {
                let changes = (&*forecast.rollouts, &*forecast.losses);
                forecast.demand = gate::of_update(context, checks, changes, [&old_pools, &pools]);
            }
        }
        match hash(context, &pools).transpose() {
            Ok(hash) => forecast.hash = hash,
            Err(note) => forecast.incomplete = Some(note),
        }
        forecast
    }

    fn add_upstream_values(&mut self, context: Context<'_>, checks: &Checks) {
        let affected = self.rollouts.iter().map(|rollout| rollout.pool.as_str());
        let mut values = (checks.upstream_values)(context.write.new, &affected.collect());
        for rollout in &mut self.rollouts {
            rollout.upstream = values.remove(&rollout.pool).unwrap_or_default();
        }
    }

    /// Where the kind has members and they can be listed, each gets a rollout of its own.
    fn split_by_member(&mut self, context: Context<'_>, checks: &Checks) {
        match (checks.members)(context) {
            Some(Ok(objects)) => {
                let members: Vec<_> = objects.iter().map(Member::new).collect();
                self.rollouts = context.member_rollouts(&members);
            }
            Some(Err(note)) => self.incomplete = Some(note),
            None => {}
        }
    }
}

fn loosened_brakes(context: Context<'_>, checks: &Checks, pools: &[Pool<'_>]) -> Vec<Note> {
    let (old, new) = (context.write.stored(), context.write.new);
    let mut notes = brakes::loosened_in_spec([old.spec(), new.spec()], pools);
    let limit = checks.gate.disruption_limit;
    if let (Some((_, old)), Some((path, new))) = (limit(old), limit(new)) {
        let members = pools.first().and_then(|pool| pool.count);
        notes.extend(brakes::loosened(path, [&old, &new], members));
    }
    notes
}

/// Many writes change only finalizers or owners, or nothing. Their old side need not be described.
fn may_differ(Context { write, kind, .. }: Context<'_>) -> bool {
    let (old, new) = (write.stored(), write.new);
    let mut sections = kind.description.configuration_sections();
    sections.any(|name| old.view().get(name) != new.view().get(name))
        || (kind.description.reads_top_level && old.top_level() != new.top_level())
        || old.labels() != new.labels()
        || old.annotations() != new.annotations()
}

fn hash(
    Context {
        write,
        kind,
        policy,
        ..
    }: Context<'_>,
    pools: &[Pool<'_>],
) -> Option<Result<String, Note>> {
    // When the last pool goes, its hash must not stay behind.
    let has_hash = !pools.is_empty() || write.new.annotation(ROLLOUT_HASH).is_set();
    (has_hash && policy.is_on(Rule::RolloutHash) && !kind.is_managed(write.new))
        .then(|| rollout_hash(pools))
}
