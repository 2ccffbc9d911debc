//! The warning for a limit that is loosened a lot.

use poolwarden_testkit::object;
use serde_json::json;

use crate::update;

#[test]
fn a_limit_that_is_loosened_a_lot_gets_a_warning() {
    for (base, path) in [
        ("karpenter-pool", "spec.disruption.budgets[0].nodes"),
        (
            "machine-deployment",
            "spec.rollout.strategy.rollingUpdate.maxUnavailable",
        ),
        (
            "node-pool",
            "spec.management.replace.rollingUpdate.maxUnavailable",
        ),
        ("shoot", "spec.provider.workers[cpu].maxUnavailable"),
        (
            "rancher-cluster",
            "spec.rkeConfig.machinePools[work].rollingUpdate.maxUnavailable",
        ),
    ] {
        for (old, new, warns) in [
            ("10%", "100%", true),
            ("1", "40", true),
            ("10%", "30%", false),
            ("60%", "80%", false),
            ("100%", "50%", false),
        ] {
            let case = update(
                &object(base, json!({path: old})),
                json!({path: new}),
                &json!({}),
            );
            let warnings = case.review().warnings().join(" ");
            assert_eq!(
                warnings.contains("is loosened"),
                warns,
                "{base}: {old} to {new}"
            );
        }
    }
}
