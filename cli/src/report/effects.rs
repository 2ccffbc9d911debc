//! What a change does to the fleet, in one sentence.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use poolwarden::{Certainty, Effect, ForecastEntry};

use super::{Object, Report, Reviewed};

/// Pools that are told in one clause. The order of the fields is that of the clauses.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Clause {
    effect: Reverse<Effect>,
    is_uncertain: bool,
    is_deferred: bool,
    unit: &'static str,
    is_size_unknown: bool,
}

impl Report {
    /// Such as `Replaces up to 54 nodes in 2 pools`. `None` if nothing is forecast.
    pub fn effects(&self) -> Option<String> {
        // The pools of a deleted object are among `removed`, even if no policy saw the deletion.
        let key = |it: &Object| (it.file.clone(), it.line, it.kind.clone(), it.name.clone());
        let listed = BTreeSet::from_iter(self.removed.iter().map(|it| key(&it.object)));
        let objects = (self.objects.iter())
            .filter(|it| !(it.is_deletion() && listed.contains(&key(&it.object))));
        let forecast = objects.flat_map(|reviewed| {
            (reviewed.affected_pools()).map(|entry| (Clause::of(entry, reviewed), entry.count))
        });
        let removed = self.removed.iter().flat_map(|removal| &removal.pools);
        let removed = removed.map(|pool| {
            let clause = Clause {
                effect: Reverse(Effect::Remove),
                is_uncertain: false,
                is_deferred: false,
                unit: pool.unit,
                is_size_unknown: pool.count.is_none(),
            };
            (clause, pool.count)
        });
        let mut clauses: BTreeMap<Clause, (u64, u64)> = BTreeMap::new();
        for (clause, count) in forecast.chain(removed) {
            let (pools, members) = clauses.entry(clause).or_default();
            *pools += 1;
            *members = members.saturating_add(count.unwrap_or(0));
        }
        if clauses.keys().any(|it| it.effect.0.is_disruptive()) {
            clauses.retain(|it, _| it.effect.0.is_disruptive());
        }
        let texts = (clauses.iter()).map(|(clause, &(pools, members))| clause.text(pools, members));
        let mut sentence = Vec::from_iter(texts).join("; ");
        sentence.get_mut(..1)?.make_ascii_uppercase();
        Some(sentence)
    }
}

impl Clause {
    fn of(entry: &ForecastEntry, reviewed: &Reviewed) -> Self {
        // A class or a Secret reaches the pools of other objects, which it does not list itself.
        let own = reviewed.pools.iter().find(|pool| pool.pool == entry.pool);
        let pool = own.or(reviewed.pools.first());
        Self {
            effect: Reverse(entry.effect),
            is_uncertain: entry.certainty == Certainty::May,
            is_deferred: entry.deferred,
            unit: pool.map_or("members", |pool| pool.unit),
            is_size_unknown: entry.count.is_none(),
        }
    }

    fn text(&self, pools: u64, members: u64) -> String {
        let (certain, uncertain) = match self.effect.0 {
            Effect::Replace => ("replaces", "may replace"),
            Effect::InPlace => ("drains", "may drain"),
            Effect::Remove => ("removes", "may remove"),
            Effect::Restart => ("causes a restart", "may cause a restart"),
            Effect::NewOnly => ("affects only new", "may affect only new"),
        };
        let verb = if self.is_uncertain {
            uncertain
        } else {
            certain
        };
        let (unit, pools) = (self.unit, counted(pools, "pools"));
        let text = match self.effect.0 {
            Effect::Restart => format!("{verb} in {pools}"),
            Effect::NewOnly => format!("{verb} {unit} in {pools}"),
            _ if self.is_size_unknown => format!("{verb} {unit} in {pools} of unknown size"),
            _ => format!("{verb} up to {} in {pools}", counted(members, unit)),
        };
        text + if self.is_deferred { " (deferred)" } else { "" }
    }
}

fn counted(count: u64, plural: &str) -> String {
    let singular = plural.strip_suffix('s').filter(|_| count == 1);
    format!("{count} {}", singular.unwrap_or(plural))
}
