//! Requests to `/scale`.

use poolwarden_testkit::path::edited;
use poolwarden_testkit::{Case, object, summary};
use serde_json::{Value, json};

use crate::{TOKENS, approval, denial, passes, printed, says, seeing, update};

fn pools() -> [Value; 5] {
    [
        "machine-deployment",
        "machine-pool",
        "node-pool",
        "karpenter-pool",
        "fleet",
    ]
    .map(|base| object(base, json!({"spec.replicas": 30})))
}

fn in_sight(parent: &Value, size: u64) -> Case {
    let mut settings = seeing(approval());
    if parent["kind"] == "Fleet" {
        settings["lookups"] = json!(["fleets.fleets.example.org"]);
    }
    let case = Case::scale(parent, size).with_settings(settings);
    case.with_context(std::slice::from_ref(parent))
}

#[test]
fn with_its_parent_it_is_judged_as_the_same_change_to_the_object() {
    for pool in pools() {
        for size in [0, 20, 21, 40] {
            let direct = update(&pool, json!({"spec.replicas": size}), &approval()).review();
            let scaled = in_sight(&pool, size).review();
            assert_eq!(scaled.allowed(), size > 20, "{} to {size}", pool["kind"]);
            assert_eq!(scaled.forecast, direct.forecast);
            assert_eq!(scaled.approval_annotation, direct.approval_annotation);
        }
        says(&denial(&in_sight(&pool, 0)), "run this and scale again");
        let approved = edited(&pool, &json!({TOKENS: printed(&in_sight(&pool, 5))}));
        assert!(passes(&in_sight(&approved, 5)) && !passes(&in_sight(&approved, 4)));
    }
}

#[test]
fn without_its_parent_a_large_scale_down_is_sent_to_the_object() {
    for pool in pools() {
        let scale = |size| Case::scale(&pool, size).with_settings(approval());
        let patch = r#"--type merge -p '{"spec":{"replicas":0}}'"#;
        says(&denial(&scale(0)), patch);
        assert!(passes(&scale(21)) && passes(&scale(99)));
    }
    let [pool, ..] = pools();
    let verdict = Case::scale(&pool, 0).review();
    assert_eq!(summary(&verdict.forecast), "machines remove will 30");
    let unseen = in_sight(&pool, 0).with_context(&[]);
    says(&denial(&unseen), "kubectl patch");
}

#[test]
fn a_scope_that_the_hidden_labels_could_match_holds() {
    let [pool, ..] = pools();
    let frozen = json!({"selector": {"matchLabels": {"tier": "db"}}, "freeze": true});
    let settings = json!({"scopes": [frozen]});
    let case = Case::scale(&pool, 29).with_context(std::slice::from_ref(&pool));
    assert!(!passes(&case.clone().with_settings(settings.clone())));
    assert!(passes(&case.with_settings(seeing(settings))));
}

#[test]
fn a_control_plane_reaches_any_threshold() {
    let servers = object("control-plane", json!({}));
    let fewer = |base, path: &str| update(&object(base, json!({})), json!({path: 1}), &approval());
    let rancher = object("rancher-cluster", json!({}));
    let etcd = "spec.rkeConfig.machinePools[etcd]";
    for case in [
        Case::scale(&servers, 1).with_settings(approval()),
        Case::delete(&servers).with_settings(approval()),
        fewer("control-plane", "spec.replicas"),
        fewer("topology", "spec.topology.controlPlane.replicas"),
        fewer("rancher-cluster", &format!("{etcd}.quantity")),
        update(&rancher, json!({etcd: null}), &approval()),
    ] {
        says(&denial(&case), "control plane");
    }
    for change in [
        json!({"spec.replicas": 5}),
        json!({"spec.version": "v1.33.5"}),
    ] {
        assert!(passes(&update(&servers, change, &approval())));
    }
}

#[test]
fn a_scale_that_cannot_be_read_is_named_and_held_only_by_a_gate() {
    let [pool, ..] = pools();
    for object in [
        json!({"spec": {"replicas": "0"}}),
        json!({"spec": {"replicas": -1}}),
        json!({"spec": 1}),
        json!(null),
    ] {
        let mut case = Case::scale(&pool, 0);
        case.request["object"] = object;
        says(
            &case.review().warnings().join(" "),
            "spec.replicas is no number",
        );
        assert!(passes(&case));
        says(&denial(&case.with_settings(approval())), "cannot be sized");
    }
}
