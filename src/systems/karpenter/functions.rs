//! The functions that this system's kind files name.

pub use super::hashed::{duration, karpenter_hashed, only_zero_values};
pub use super::requirements::{allowed_labels, narrowing};
pub use super::terms::{
    ami_family, dropped_term, names_the_groups_in_use, names_the_reservations_in_use,
    names_the_subnets_in_use, other_groups, other_images,
};
use super::{budgets, limits};
use crate::describe::functions::Side;
use crate::json::Json;
use crate::kube::object::Object;
use crate::kube::quantity;

/// The member, or else the object itself.
fn node_pool(side: Side<'_>) -> &Object<'_> {
    side.member.map_or(side.object, |member| member.object)
}

/// The template from which the running nodes were launched, which the write does not reach.
fn launched_from(side: Side<'_>) -> &Json<'_> {
    let pool = side
        .member
        .map_or(side.write.stored(), |member| member.object);
    pool.at("spec.template")
}

/// Before 1.8, the status has the number of nodes only as a quantity.
pub fn node_count(side: Side<'_>) -> Option<u64> {
    let pool = node_pool(side);
    let counted = pool.at("status.nodes").count();
    let counted = counted.or_else(|| whole_amount(pool.at("status.resources.nodes")));
    counted.max(pool.at("spec.replicas").count())
}

/// A quantity such as `1k`, rounded down.
pub(super) fn whole_amount(value: &Json<'_>) -> Option<u64> {
    let amount = quantity::amount(value);
    let nanos: u64 = amount.text().strip_suffix('n')?.parse().ok()?;
    Some(nanos / 1_000_000_000)
}

pub fn has_zero_budget(side: Side<'_>) -> bool {
    budgets::always_hold_drift(node_pool(side))
}

pub fn has_scheduled_zero_budget(side: Side<'_>) -> bool {
    budgets::hold_drift_on_schedule(node_pool(side))
}

pub fn has_broken_schedule(side: Side<'_>) -> bool {
    let mut budgets = budgets::all(node_pool(side)).iter();
    budgets.any(budgets::has_broken_schedule)
}

pub fn has_no_budget(side: Side<'_>) -> bool {
    budgets::leave_drift_unlimited(node_pool(side))
}

pub fn has_budget_gap(side: Side<'_>) -> bool {
    budgets::limit_only_at_times(node_pool(side), budgets::DRIFTED)
}

pub fn is_at_node_limit(side: Side<'_>) -> bool {
    limits::is_static_and_full(node_pool(side))
}

pub fn is_over_limit(side: Side<'_>) -> bool {
    limits::exceeded(node_pool(side)).next().is_some()
}

pub fn nodes_refuse_disruption(side: Side<'_>) -> bool {
    let annotations = launched_from(side).at("metadata.annotations");
    annotations.get("karpenter.sh/do-not-disrupt").text() == "true"
}

pub fn nodes_have_grace_period(side: Side<'_>) -> bool {
    launched_from(side)
        .at("spec.terminationGracePeriod")
        .is_set()
}
