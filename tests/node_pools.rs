//! What Karpenter's and Rancher's kinds need beyond their fixtures.

use poolwarden::{Certainty, Verdict};
use poolwarden_testkit::path::{edited, set};
use poolwarden_testkit::{Case, object};
use serde_json::{Value, json};

fn gated(old: &Value, change: Value) -> Case {
    Case::update(old, &edited(old, &change)).with_settings(json!({"approval": {"minAffected": 1}}))
}

fn command(verdict: &Verdict) -> String {
    let warnings = verdict.warnings();
    let command = warnings
        .iter()
        .find_map(|line| line.split_once("] kubectl "));
    command.expect("a command").1.to_owned()
}

#[test]
fn a_cluster_scoped_kind_has_no_namespace_in_token_or_command() {
    let verdict = |given| {
        gated(
            &object("karpenter-pool", given),
            json!({"spec.template.spec.taints": []}),
        )
        .review()
    };
    let (plain, placed) = (
        verdict(json!({})),
        verdict(json!({"metadata.namespace": "a"})),
    );
    assert_eq!(command(&plain), command(&placed));
    assert!(command(&plain).contains(" nodepools.karpenter.sh general "));
    assert!(!command(&plain).contains(" -n "));
}

#[test]
fn a_machine_config_is_named_by_its_own_kind_and_resource() {
    let case = |kind| {
        gated(
            &object("machine-config", json!({"kind": kind})),
            json!({"zone": "b"}),
        )
    };
    let [amazon, pod] = ["Amazonec2Config", "PodConfig"].map(|kind| case(kind).review());
    assert_ne!(amazon.approval_token, pod.approval_token);
    assert!(command(&pod).contains(" podconfigs.rke-machine-config.cattle.io small "));

    let mut odd = case("PodConfig");
    odd.request["resource"]["resource"] = "a; b".into();
    assert!(command(&odd.review()).contains(" podconfig.rke-machine-config.cattle.io small "));
    for other in ["PodMachine", "a; Config"] {
        assert_eq!(case(other).review(), Verdict::default(), "{other}");
    }
}

#[test]
fn a_declared_kind_takes_only_its_own_place_in_a_wildcard() {
    let declared = json!({
        "group": "rke-machine-config.cattle.io", "kind": "PodConfig", "plural": "podconfigs", "versions": ["v1"],
        "pools": [{"name": "pods", "inputs": [{"path": "zone", "effect": "restart"}]}],
    });
    for (kind, pool) in [("PodConfig", "pods"), ("Amazonec2Config", "nodes")] {
        let case = gated(
            &object("machine-config", json!({"kind": kind})),
            json!({"zone": "b"}),
        );
        let forecast = case
            .with_settings(json!({"kinds": [declared]}))
            .review()
            .forecast;
        assert_eq!(Vec::from_iter(forecast.iter().map(|it| &it.pool)), [pool]);
    }
}

/// The mutating policy can see a write before Rancher's webhook, and the gate sees it after.
#[test]
fn a_schema_that_rancher_restores_is_no_part_of_the_token() {
    const SCHEMA: &str = "spec.rkeConfig.machinePools[api].dynamicSchemaSpec";
    const CONFIG: &str = "spec.rkeConfig.machinePools[work].machineConfigRef.name";
    let old = object("rancher-cluster", json!({SCHEMA: "{}"}));
    let [before, after] = [json!({CONFIG: "b", SCHEMA: null}), json!({CONFIG: "b"})]
        .map(|change| gated(&old, change).review().approval_token);
    assert!(before.is_some());
    assert_eq!(before, after);
}

#[test]
fn a_configuration_too_large_to_work_out_for_each_pool_may_reach_all() {
    const KEY: &str = "spec.rkeConfig.machineGlobalConfig.etcd-arg";
    let mut old = object("rancher-cluster", json!({KEY: ["a".repeat(30_000)]}));
    let forecast = |old: &Value| {
        gated(old, json!({KEY: ["b".repeat(30_000)]}))
            .review()
            .forecast
    };
    assert_eq!(forecast(&old).len(), 2);
    for pool in 0..97 {
        set(
            &mut old,
            &format!("spec.rkeConfig.machinePools[p{pool}].workerRole"),
            true.into(),
        );
    }
    let entries = forecast(&old);
    assert_eq!(entries.len(), 100);
    assert!(entries.iter().all(|it| it.certainty == Certainty::May));
}
