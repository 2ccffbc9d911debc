//! What the CRD accepts and Karpenter stumbles over.

use std::collections::BTreeSet;

use super::limits;
use crate::checks::faults::Faults;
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
    if limits::is_static_and_full(pool) {
        let text = "is not above replicas, so there is no room to replace a drifted node; raise it";
        faults.add(ConfigCheck::NodeLimit, "spec.limits.nodes", text);
    }
    faults
}
