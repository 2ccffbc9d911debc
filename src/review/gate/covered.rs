//! Adds up the part of a change that `approval.covers` names.

use std::collections::BTreeMap;

use crate::base::text::quoted_list;
use crate::describe::format::model::Unit;
use crate::outcome::forecast::Cover;
use crate::outcome::policy::Policy;
use crate::rollout::compare::{Change, Rollout};
use crate::rollout::loss::Loss;

/// The rest are counted.
const CAUSES_SHOWN: usize = 3;

pub struct Covered<'a> {
    policy: &'a Policy,
    covers: Vec<Cover>,
    /// Each affected pool once, with the most members that any part of the change reaches.
    pools: Vec<(&'a str, Unit, Option<u64>)>,
    positions: BTreeMap<&'a str, usize>,
    /// Paths, with their values where those may be shown.
    causes: Vec<(&'a str, Option<&'a str>)>,
}

impl<'a> Covered<'a> {
    /// `None` if it is too small to be held.
    pub fn of_update(
        policy: &'a Policy,
        rollouts: &'a [Rollout],
        losses: &'a [Loss],
    ) -> Option<Self> {
        let mut covered = Covered::new(policy)?;
        for rollout in rollouts {
            for change in &rollout.changes {
                if let Some(cover) = cover_of(change, policy) {
                    covered.add(cover, &rollout.pool, rollout.unit, rollout.count);
                    let fields = change.fields.iter();
                    covered
                        .causes
                        .extend(fields.map(|field| (field.path.as_str(), field.values.as_deref())));
                }
            }
        }
        for loss in losses.iter().filter(|_| policy.covers(Cover::ScaleDown)) {
            covered.add(Cover::ScaleDown, &loss.pool, loss.unit, loss.count);
            covered.causes.push((&loss.cause, None));
        }
        covered.if_large_enough()
    }

    pub fn of_deletion(policy: &'a Policy, losses: &'a [Loss]) -> Option<Self> {
        let mut covered = Covered::new(policy).filter(|_| policy.covers(Cover::Delete))?;
        for loss in losses {
            covered.add(Cover::Delete, &loss.pool, loss.unit, loss.count);
        }
        covered.if_large_enough()
    }

    fn new(policy: &'a Policy) -> Option<Self> {
        policy.holding_threshold().map(|_| Covered {
            policy,
            covers: Vec::new(),
            pools: Vec::new(),
            positions: BTreeMap::new(),
            causes: Vec::new(),
        })
    }

    fn add(&mut self, cover: Cover, pool: &'a str, unit: Unit, count: Option<u64>) {
        if !self.has(cover) {
            self.covers.push(cover);
        }
        let position = *self.positions.entry(pool).or_insert(self.pools.len());
        match self.pools.get_mut(position) {
            Some((_, _, known)) => *known = known.zip(count).map(|(known, count)| known.max(count)),
            None => self.pools.push((pool, unit, count)),
        }
    }

    /// An unknown count reaches any threshold.
    fn if_large_enough(self) -> Option<Self> {
        let is_small = self.total().is_some() && self.total() < self.policy.holding_threshold();
        (!self.pools.is_empty() && !is_small).then_some(self)
    }

    fn total(&self) -> Option<u64> {
        let mut counts = self.pools.iter().map(|(.., count)| *count);
        counts.try_fold(0, |total: u64, count| Some(total.saturating_add(count?)))
    }

    pub fn has(&self, cover: Cover) -> bool {
        self.covers.contains(&cover)
    }

    /// Continues "it …".
    pub fn reason(&self) -> String {
        let unit = self.pools.first().map_or(Unit::Nodes, |(_, unit, _)| *unit);
        let is_mixed = self.pools.iter().any(|(_, other, _)| *other != unit);
        let size = match (self.total(), is_mixed) {
            (Some(total), false) => format!("up to {}", unit.counted(total)),
            (Some(total), true) => format!("up to {total} members"),
            (None, false) => format!("an unknown number of {}", unit.plural()),
            (None, true) => "an unknown number of members".to_owned(),
        };
        let names: Vec<_> = self.pools.iter().map(|(name, ..)| *name).collect();
        let pools = if names.len() == 1 { "pool" } else { "pools" };
        let threshold = self
            .policy
            .min_affected
            .map(|count| format!(" (minAffected is {count})"));
        format!(
            "affects {size} in {pools} {}{}",
            quoted_list(&names),
            threshold.unwrap_or_default()
        )
    }

    /// Helm and GitOps tools keep a denial's text and drop the warnings that give the forecast.
    pub fn causes(&self) -> Option<String> {
        let mut shown = Vec::new();
        let mut rest = "";
        for (path, values) in &self.causes {
            if shown.iter().any(|(known, _)| known == path) {
                continue;
            }
            if shown.len() == CAUSES_SHOWN {
                rest = ", and more";
                break;
            }
            shown.push((*path, *values));
        }
        let word = |(path, values): &(&str, Option<&str>)| match values {
            Some(values) => format!("{path} {values}"),
            None => (*path).to_owned(),
        };
        let words: Vec<_> = shown.iter().map(word).collect();
        (!words.is_empty()).then(|| format!("it changes {}{rest}", words.join(", ")))
    }
}

/// Taking a pool out of its list is a rollout, and also the utmost scale-down and a deletion.
fn cover_of(change: &Change, policy: &Policy) -> Option<Cover> {
    match change.cover? {
        cover if policy.covers(cover) => Some(cover),
        _ if change.removes_pool
            && (policy.covers(Cover::ScaleDown) || policy.covers(Cover::Delete)) =>
        {
            Some(Cover::ScaleDown)
        }
        _ => None,
    }
}
