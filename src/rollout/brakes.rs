//! Warns when a write lets a much larger part of a pool be disrupted at once.

use std::collections::BTreeMap;

use crate::describe::format::model::Unit;
use crate::describe::pool::Pool;
use crate::json::Json;
use crate::json::path::{item_path, member_path};
use crate::outcome::note::Note;
use crate::outcome::rules::Rule;

const KEY: &str = "maxUnavailable";
/// A limit is loosened a lot if it at least doubles, and then allows this share of the pool.
const LARGE_PERCENT: u64 = 50;

/// The share of a pool that a limit such as `3` or `"25%"` allows.
pub fn percent_at_once(limit: &Json<'_>, members: Option<u64>) -> Option<u64> {
    let percent = match limit.text().strip_suffix('%') {
        Some(percent) => percent.parse().ok()?,
        None => {
            let count = limit.count().or_else(|| limit.text().parse().ok())?;
            count.saturating_mul(100).checked_div(members?)?
        }
    };
    Some(percent.min(100))
}

/// An unset limit counts as tight, as the defaults of all built-in kinds are.
pub fn loosened(path: &str, [old, new]: [&Json<'_>; 2], members: Option<u64>) -> Option<Note> {
    let before = percent_at_once(old, members).unwrap_or(0);
    let after = percent_at_once(new, members)?;
    let is_several = members.is_none_or(|members| members.saturating_mul(after) >= 200);
    (after >= LARGE_PERCENT && after >= 2 * before && is_several).then(|| {
        let text = format!(
            "is loosened, so that {after}% of the pool's nodes can be disrupted at once, also in a rollout that is under way"
        );
        Note::at(Rule::Rollout, path, &text)
    })
}

/// Finds each loosened `maxUnavailable` in a `spec`. Most systems use that name, at some depth.
pub fn loosened_in_spec(specs: [&Json<'_>; 2], pools: &[Pool<'_>]) -> Vec<Note> {
    let mut of_nodes = pools.iter().filter(|pool| pool.rules.unit == Unit::Nodes);
    let Some(first) = of_nodes.next() else {
        return Vec::new();
    };
    let mut counts = BTreeMap::new();
    for pool in pools {
        counts.extend(pool.path.as_deref().map(|path| (path, pool.count)));
    }
    let mut search = Search {
        counts,
        notes: Vec::new(),
    };
    search.visit("spec", specs, first.count.filter(|_| pools.len() == 1));
    search.notes
}

struct Search<'p> {
    /// The size of each pool, by the path of its item.
    counts: BTreeMap<&'p str, Option<u64>>,
    notes: Vec<Note>,
}

impl Search<'_> {
    fn visit(&mut self, path: &str, [old, new]: [&Json<'_>; 2], members: Option<u64>) {
        if !has_limit(new) || old == new {
            return;
        }
        for (key, value) in new.members() {
            let sides = [old.get(key), value];
            if key == KEY {
                self.notes
                    .extend(loosened(&member_path(path, key), sides, members));
            } else if value.is_container() {
                self.visit(&member_path(path, key), sides, members);
            }
        }
        // A new item is a new pool, which has no members yet.
        let earlier = old.by_name().unwrap_or_default();
        for item in new.items() {
            if let Some(old) = earlier.get(item.name()) {
                let path = item_path(path, item.name());
                let count = self.counts.get(path.as_str()).copied();
                self.visit(&path, [old, item], count.unwrap_or(members));
            }
        }
    }
}

fn has_limit(value: &Json<'_>) -> bool {
    let mut members = value.members().iter();
    members.any(|(key, member)| key == KEY || has_limit(member))
        || value.items().iter().any(has_limit)
}
