//! What a freeze holds, and what it leaves free.

use poolwarden_testkit::{Case, object};
use serde_json::{Value, json};

use crate::{VERSION, approval, denial, passes, says, update};

const BUDGETS: &str = "spec.disruption.budgets";

fn frozen() -> Value {
    json!({"freeze": true, "approval": {"minAffected": 100}})
}

#[test]
fn it_denies_each_covered_disruption_of_any_size() {
    let pool = object("machine-deployment", json!({"spec.replicas": 2}));
    let shoot = object("shoot", json!({}));
    for settings in [frozen(), json!({"freeze": true})] {
        for case in [
            update(&pool, json!({VERSION: "v1.34.0"}), &settings),
            update(&pool, json!({"spec.replicas": 1}), &settings),
            update(&shoot, json!({"spec.hibernation.enabled": true}), &settings),
            Case::scale(&pool, 1).with_settings(settings.clone()),
            Case::delete(&pool).with_settings(settings.clone()),
        ] {
            says(&denial(&case), "[freeze]");
        }
        assert!(passes(&update(
            &pool,
            json!({"spec.replicas": 9}),
            &settings
        )));
    }
}

#[test]
fn it_denies_lifting_a_hold_and_admits_setting_one() {
    let paused = r#"metadata.annotations["cluster.x-k8s.io/paused"]"#;
    let nightly = json!({"nodes": "0", "schedule": "0 0 * * *", "duration": "8h"});
    let no_topology = json!({"spec.topology": null});
    for (base, given, hold) in [
        (
            "machine-deployment",
            json!({}),
            json!({"spec.paused": true}),
        ),
        (
            "machine-deployment",
            json!({}),
            json!({"spec.rollout.strategy.type": "OnDelete"}),
        ),
        ("control-plane", json!({}), json!({paused: ""})),
        ("topology", json!({}), json!({"spec.paused": true})),
        ("topology", no_topology, json!({"spec.paused": true})),
        ("node-pool", json!({}), json!({"spec.pausedUntil": "true"})),
        ("cluster", json!({}), json!({"spec.pausedUntil": "true"})),
        (
            "rancher-cluster",
            json!({}),
            json!({"spec.rkeConfig.machinePools[work].paused": true}),
        ),
        (
            "karpenter-pool",
            json!({}),
            json!({BUDGETS: [{"nodes": "0"}]}),
        ),
        (
            "karpenter-pool",
            json!({}),
            json!({BUDGETS: [{"nodes": "10%"}, nightly]}),
        ),
        (
            "fleet",
            json!({}),
            json!({r#"metadata.annotations["fleets.example.org/paused"]"#: "1"}),
        ),
    ] {
        let free = object(base, given);
        let held = update(&free, hold.clone(), &frozen()).stored();
        let lifting = Case::update(&held, &free);
        assert!(
            !passes(&lifting.clone().with_settings(frozen())),
            "{base}: {hold}"
        );
        assert!(passes(&lifting.with_settings(approval())), "{base}: {hold}");
    }
}

#[test]
fn it_admits_waking_up_and_tightening_a_budget() {
    let asleep = object(
        "shoot",
        json!({"spec.hibernation.enabled": true, "status.hibernated": true}),
    );
    assert!(passes(&update(
        &asleep,
        json!({"spec.hibernation.enabled": false}),
        &frozen()
    )));
    let for_drift = json!({BUDGETS: [{"nodes": "0", "reasons": ["Drifted"]}]});
    let pool = object("karpenter-pool", for_drift);
    assert!(passes(&update(
        &pool,
        json!({BUDGETS: [{"nodes": "0"}]}),
        &frozen()
    )));
}

#[test]
fn an_earlier_scope_hides_no_freeze_unless_it_lifts_it() {
    let pool = object("machine-deployment", json!({}));
    let behind = |first: Value| {
        let settings = json!({"scopes": [first, {"namespaces": ["*"], "freeze": true}]});
        passes(&update(&pool, json!({"spec.replicas": 11}), &settings))
    };
    assert!(!behind(json!({"namespaces": ["fleet"], "approval": {}})));
    assert!(behind(json!({"namespaces": ["fleet"], "freeze": false})));
}
