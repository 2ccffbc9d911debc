//! The functions that this system's kind files name.

use super::budgets;
pub use super::hashed::{duration, karpenter_hashed, only_zero_values};
pub use super::requirements::{allowed_labels, narrowing};
pub use super::terms::{
    ami_family, dropped_term, names_the_groups_in_use, names_the_reservations_in_use,
    names_the_subnets_in_use, other_groups, other_images,
};
use crate::describe::functions::Side;
use crate::json::Json;
use crate::kube::object::Object;
use crate::kube::quantity;

/// The member, or else the object itself.
fn node_pool(side: Side<'_>) -> &Object<'_> {
    side.member.map_or(side.object, |member| member.object)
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
