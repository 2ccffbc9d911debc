//! Lifting a pause starts what it has held, so a freeze denies that too.

use std::collections::BTreeMap;

use crate::checks::Checks;
use crate::checks::context::Context;
use crate::describe::pool::{Cell, Pool};
use crate::kube::object::WriteSides;
use crate::outcome::forecast::Cover;

/// What the write releases, to continue "it …". `pools` are those of its new side.
pub fn released(context: Context<'_>, checks: &Checks, pools: &[Pool<'_>]) -> Option<String> {
    // Some conditions read the new side, so the old one is described as if nothing changed.
    let stored = context.write.stored();
    let at_rest = WriteSides {
        old: Some(stored),
        new: stored,
    };
    let mut by_identity = BTreeMap::new();
    by_identity.extend(pools.iter().map(|pool| (pool.identity(), pool)));
    let old_pools = context.kind.pools(stored, at_rest);
    let of_pool = old_pools.iter().find_map(|old| {
        let hold = lifted_hold(old, by_identity.get(&old.identity())?)?;
        Some(format!(
            "releases whatever pool \"{}\" has deferred {hold}",
            old.name
        ))
    });
    let of_object = || (checks.gate.lifted_hold)(context.write);
    of_pool.or_else(|| of_object().map(|path| format!("releases whatever {path} has held")))
}

fn lifted_hold(old: &Pool<'_>, new: &Pool<'_>) -> Option<String> {
    let cells = || old.cells.iter().zip(&new.cells);
    // A pool that wakes up has no members to disrupt.
    let wakes_up = |(old, new): (&Cell<'_>, &Cell<'_>)| {
        old.row.cover == Some(Cover::Hibernate) && old.value.normal() != new.value.normal()
    };
    if new.held.is_some() || cells().any(wakes_up) {
        return None;
    }
    let of_row = |(old, new): (&Cell<'_>, &Cell<'_>)| {
        let is_lifted = new.held.is_none() && old.needs_approval();
        old.held.filter(|_| is_lifted).map(ToString::to_string)
    };
    let of_pool = old.held.map(ToString::to_string);
    of_pool.or_else(|| cells().find_map(of_row))
}
