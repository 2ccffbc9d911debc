//! What the CRD accepts and Karpenter stumbles over.

use std::collections::BTreeSet;

use super::budgets::{self, BUDGETS};
use super::functions::whole_amount;
use crate::checks::faults::Faults;
use crate::json::path::item_path;
use crate::kube::object::Object;
use crate::outcome::config_checks::ConfigCheck;

pub fn node_pool(pool: &Object<'_>) -> Faults {
    let mut faults = Faults::default();
    let mut seen = BTreeSet::new();
    for path in [
        "spec.template.spec.taints",
        "spec.template.spec.startupTaints",
    ] {
        let mut has_repeat = false;
        for taint in pool.at(path).items() {
            has_repeat |= !seen.insert((taint.get("key").text(), taint.get("effect").text()));
        }
        if has_repeat {
            let text = "repeats a taint's key and effect, so the NodePool is not ready and launches nothing; keep one across taints and startupTaints";
            faults.add(ConfigCheck::RepeatedTaint, path, text);
        }
    }
    for (position, budget) in budgets::all(pool).iter().enumerate() {
        if budgets::has_broken_schedule(budget) {
            let text = "is no valid cron schedule, so no node is replaced or consolidated; it takes five fields, and Sunday is 0";
            let path = item_path(BUDGETS, position) + ".schedule";
            faults.add(ConfigCheck::BudgetSchedule, &path, text);
        }
    }
    let replicas = pool.at("spec.replicas").count().filter(|count| *count > 0);
    let limit = whole_amount(pool.at("spec.limits.nodes"));
    if replicas
        .zip(limit)
        .is_some_and(|(replicas, limit)| limit <= replicas)
    {
        let text = "is not above replicas, so there is no room to replace a drifted node; raise it";
        faults.add(ConfigCheck::NodeLimit, "spec.limits.nodes", text);
    }
    faults
}
