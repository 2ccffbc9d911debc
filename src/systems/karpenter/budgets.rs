//! What a NodePool's disruption budgets mean for drifted nodes.

use std::ops::RangeInclusive;

use crate::json::Json;
use crate::kube::object::Object;

pub const BUDGETS: &str = "spec.disruption.budgets";

/// The numbers and names that each field of a schedule takes. Sunday is 0, and never 7.
const CRON_FIELDS: [(RangeInclusive<u64>, &str); 5] = [
    (0..=59, ""),
    (0..=23, ""),
    (1..=31, ""),
    (1..=12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    (0..=6, "sun mon tue wed thu fri sat"),
];

pub fn all<'o>(pool: &'o Object<'_>) -> &'o [Json<'o>] {
    pool.at(BUDGETS).items()
}

/// A budget without `reasons` is for all of them, and one with an empty list for none.
fn is_for_drift(budget: &Json<'_>) -> bool {
    let reasons = budget.get("reasons");
    reasons.is_null() || reasons.holds("Drifted")
}

fn stops_drift(budget: &Json<'_>) -> bool {
    let nodes = budget.get("nodes").text().trim_end_matches('%');
    is_for_drift(budget) && nodes.parse() == Ok(0_u64)
}

pub fn always_hold_drift(pool: &Object<'_>) -> bool {
    let mut budgets = all(pool).iter();
    budgets.any(|budget| stops_drift(budget) && budget.get("schedule").is_null())
}

pub fn hold_drift_on_schedule(pool: &Object<'_>) -> bool {
    let mut budgets = all(pool).iter();
    budgets.any(|budget| stops_drift(budget) && budget.get("schedule").is_set())
}

/// The default of 10% stands in only for an absent list.
pub fn leave_drift_unlimited(pool: &Object<'_>) -> bool {
    pool.at(BUDGETS).is_set() && !all(pool).iter().any(is_for_drift)
}

/// Whether Karpenter surely cannot parse the schedule. The CRD checks only that it has five parts.
pub fn has_broken_schedule(budget: &Json<'_>) -> bool {
    let schedule = budget.get("schedule").text();
    if schedule.is_empty() || schedule.starts_with('@') {
        return false;
    }
    let mut fields = schedule.split_ascii_whitespace();
    let are_valid = CRON_FIELDS.iter().all(|(numbers, names)| {
        let field = fields.next();
        field.is_some_and(|field| is_cron_field(field, numbers, names))
    });
    !are_valid || fields.next().is_some()
}

fn is_cron_field(field: &str, numbers: &RangeInclusive<u64>, names: &str) -> bool {
    let is_name = |word: &str| {
        let mut names = names.split_ascii_whitespace();
        names.any(|name| name.eq_ignore_ascii_case(word))
    };
    let is_bound = |word: &str| match word.parse() {
        Ok(number) => numbers.contains(&number),
        Err(_) => matches!(word, "*" | "?") || is_name(word),
    };
    field
        .split(',')
        .filter(|part| !part.is_empty())
        .all(|part| {
            let (range, step) = part.split_once('/').unwrap_or((part, "1"));
            range.split('-').all(is_bound) && step.parse().is_ok_and(|step: u64| step > 0)
        })
}
