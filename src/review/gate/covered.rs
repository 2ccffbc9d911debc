//! Adds up the part of a change that `approval.covers` names.

use std::collections::{BTreeMap, BTreeSet};

use super::Disruption;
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
    shrinks_a_pool: bool,
    /// Losing a few members of a control plane can lose the cluster, so any number is large.
    shrinks_control_plane: bool,
}

impl<'a> Covered<'a> {
    /// `None` if nothing is covered. `control_planes` names those of the old and of the new side.
    pub fn of_update(
        policy: &'a Policy,
        rollouts: &'a [Rollout],
        losses: &'a [Loss],
        [were_servers, are_servers]: &[BTreeSet<&str>; 2],
    ) -> Option<Self> {
        let mut covered = Covered::new(policy);
        for rollout in rollouts {
            let pool = rollout.pool.as_str();
            for change in &rollout.changes {
                if let Some(cover) = cover_of(change, policy) {
                    covered.add(cover, &rollout.pool, rollout.unit, rollout.count);
                    covered.shrinks_control_plane |= were_servers.contains(pool)
                        && (change.removes_pool || !are_servers.contains(pool))
                        && rollout.count != Some(0);
                    let fields = change.fields.iter();
                    covered
                        .causes
                        .extend(fields.map(|field| (field.path.as_str(), field.values.as_deref())));
                }
            }
        }
        for loss in losses.iter().filter(|_| policy.covers(Cover::ScaleDown)) {
            covered.add_loss(Cover::ScaleDown, loss);
            covered.shrinks_control_plane |= were_servers.contains(loss.pool.as_str());
        }
        covered.unless_empty()
    }

    pub fn of_losses(policy: &'a Policy, cover: Cover, losses: &'a [Loss]) -> Option<Self> {
        let mut covered = Covered::new(policy);
        let is_held = policy.holds_changes() && policy.covers(cover);
        for loss in losses.iter().filter(|_| is_held) {
            covered.add_loss(cover, loss);
        }
        covered.unless_empty()
    }

    fn new(policy: &'a Policy) -> Self {
        Covered {
            policy,
            covers: Vec::new(),
            pools: Vec::new(),
            positions: BTreeMap::new(),
            causes: Vec::new(),
            shrinks_a_pool: false,
            shrinks_control_plane: false,
        }
    }

    fn add_loss(&mut self, cover: Cover, loss: &'a Loss) {
        self.shrinks_control_plane |= loss.is_control_plane && loss.count != Some(0);
        if cover == Cover::Delete {
            // Objects of two kinds can have one name, and their members add up.
            self.positions.clear();
        } else {
            self.shrinks_a_pool = true;
            self.causes.push((&loss.cause, None));
        }
        self.add(cover, &loss.pool, loss.unit, loss.count);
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

    fn unless_empty(self) -> Option<Self> {
        (!self.pools.is_empty()).then_some(self)
    }

    /// An unknown count reaches any threshold.
    fn reaches_threshold(&self) -> bool {
        self.total().is_none() || self.total() >= self.policy.min_affected
    }

    pub fn disruption(&self) -> Disruption {
        Disruption {
            reason: self.reason(),
            causes: self.causes(),
            is_large: self.shrinks_control_plane || self.reaches_threshold(),
        }
    }

    /// Whether a size is lowered, as opposed to a whole pool being removed.
    pub fn shrinks_a_pool(&self) -> bool {
        self.shrinks_a_pool
    }

    fn total(&self) -> Option<u64> {
        let mut counts = self.pools.iter().map(|(.., count)| *count);
        counts.try_fold(0, |total: u64, count| Some(total.saturating_add(count?)))
    }

    pub fn has(&self, cover: Cover) -> bool {
        self.covers.contains(&cover)
    }

    /// Continues "it …".
    fn reason(&self) -> String {
        let unit = self.pools.first().map_or(Unit::Nodes, |(_, unit, _)| *unit);
        let is_mixed = self.pools.iter().any(|(_, other, _)| *other != unit);
        let size = match (self.total(), is_mixed) {
            (Some(0), _) => format!("any {} that start", unit.plural()),
            (Some(total), false) => format!("up to {}", unit.counted(total)),
            (Some(total), true) => format!("up to {total} members"),
            (None, false) => format!("an unknown number of {}", unit.plural()),
            (None, true) => "an unknown number of members".to_owned(),
        };
        let names: Vec<_> = self.pools.iter().map(|(name, ..)| *name).collect();
        let pools = if names.len() == 1 { "pool" } else { "pools" };
        let threshold = match self.policy.min_affected {
            Some(count) if self.reaches_threshold() => Some(format!(" (minAffected is {count})")),
            _ if self.shrinks_control_plane => {
                Some(", and takes members from a control plane".to_owned())
            }
            _ => None,
        };
        format!(
            "affects {size} in {pools} {}{}",
            quoted_list(&names),
            threshold.unwrap_or_default()
        )
    }

    /// Helm and GitOps tools keep a denial's text and drop the warnings that give the forecast.
    fn causes(&self) -> Option<String> {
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
