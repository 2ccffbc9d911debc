//! Describes both sides of a write, and gives its forecast, its demand for approval and its hash.

use super::gate::{self, Demand};
use super::standing::Standing;
use crate::base::keys::ROLLOUT_HASH;
use crate::checks::Checks;
use crate::checks::context::Context;
use crate::describe::functions::Member;
use crate::describe::pool::Pool;
use crate::outcome::note::Note;
use crate::outcome::rules::Rule;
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
    pub hash: Option<String>,
}

impl Forecast {
    pub fn of(context: Context<'_>, checks: &Checks, standing: Standing) -> Self {
        let Context { write, kind, .. } = context;
        let mut forecast = Forecast::default();
        if kind.description.pools.is_empty() {
            return forecast;
        }
        let pools = kind.pools(write.new, write);
        if let Some(old) = write
            .old
            .filter(|_| may_differ(context) && !standing.is_managed)
        {
            let old_pools = kind.pools(old, write);
            forecast.rollouts = compare(&old_pools, &pools);
            if !forecast.rollouts.is_empty() {
                forecast.add_upstream_values(context, checks);
                forecast.split_by_member(context, checks);
            }
            if !standing.scales_pools {
                forecast.losses = shrinkage(&old_pools, &pools);
            }
            if standing.is_gated {
                let Forecast {
                    rollouts, losses, ..
                } = &forecast;
                forecast.demand = gate::of_update(context, rollouts, losses, [&old_pools, &pools]);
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
