//! A NodePool's disruption budgets, as brakes that a write can loosen.

use super::budgets::{self, BUDGETS, MOST_BUDGETS, REASONS, is_for};
use super::functions::whole_amount;
use crate::checks::gate::GateChecks;
use crate::json::Json;
use crate::kube::object::{Object, WriteSides};
use crate::rollout::brakes::percent_at_once;

pub const NODE_POOL: GateChecks = GateChecks {
    lifted_hold,
    disruption_limit,
    ..GateChecks::NONE
};

/// A budget of 0 holds something even if it has a schedule, or is not for drift.
fn lifted_hold(write: WriteSides<'_>) -> Option<&'static str> {
    let is_kept = |old| zero_budgets(write.new).any(|new| holds_as_much(new, old));
    (!zero_budgets(write.old?).all(is_kept)).then_some(BUDGETS)
}

fn zero_budgets<'o>(pool: &'o Object<'_>) -> impl Iterator<Item = &'o Json<'o>> {
    let all = budgets::all(pool).iter().take(MOST_BUDGETS);
    all.filter(|budget| budgets::is_zero(budget))
}

fn holds_as_much(new: &Json<'_>, old: &Json<'_>) -> bool {
    let is_same = |key| new.get(key) == old.get(key);
    let mut reasons = REASONS.iter().filter(|reason| is_for(old, reason));
    (new.get("schedule").is_null() || (is_same("schedule") && is_same("duration")))
        && reasons.all(|reason| is_for(new, reason))
}

/// The tightest budget that always applies to drift.
fn disruption_limit<'o>(pool: &'o Object<'_>) -> Option<(&'static str, Json<'o>)> {
    if pool.at(BUDGETS).is_null() {
        return Some((BUDGETS, "10%".into()));
    }
    let nodes = pool.at("status.nodes").count();
    let nodes = nodes.or_else(|| whole_amount(pool.at("status.resources.nodes")));
    let limits = budgets::all(pool)
        .iter()
        .filter(|budget| budgets::is_for_drift(budget) && budget.get("schedule").is_null())
        .map(|budget| budget.get("nodes"));
    let tightest = limits.min_by_key(|limit| percent_at_once(limit, nodes));
    // A list without such a budget has a warning of its own.
    Some((BUDGETS, tightest?.clone()))
}
