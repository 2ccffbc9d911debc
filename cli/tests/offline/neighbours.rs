//! Lookups see the other objects of the input.

use poolwarden_cli::{Caveat, Inputs, Report};

use crate::support::{check, edited, inputs, node_class, node_pool, source};

const LOOKUP: &str = "lookups: [nodepools.karpenter.sh]";

fn sizes(report: &Report) -> Vec<(&str, Option<u64>)> {
    let entries = report.objects.iter().flat_map(|object| &object.forecast);
    entries.map(|entry| (&*entry.pool, entry.count)).collect()
}

/// The class `standard` gets another role, beside pools that stay as they are.
fn class_edit(pools: &str) -> Inputs {
    let side = |role| node_class("standard", role) + pools;
    inputs(&side("two"), Some(&side("one")))
}

fn with(settings: &str, context: Option<&str>, inputs: Inputs) -> Report {
    let inputs = Inputs {
        settings: Some(source("settings.yaml", settings)),
        context: context.map(|text| vec![source("context.yaml", text)]),
        ..inputs
    };
    inputs.assess().unwrap()
}

#[test]
fn an_edited_class_names_the_pools_that_use_it() {
    let pools = node_pool("web", "standard", 4) + &node_pool("gpu", "other", 9);
    for report in [
        class_edit(&pools).assess().unwrap(),
        with(LOOKUP, None, class_edit(&pools)),
    ] {
        assert_eq!(sizes(&report), [("web", Some(4))]);
        assert!(
            report.objects[0].findings[0]
                .finding
                .message
                .contains("\"web\"")
        );
        assert!(report.objects[0].caveats.contains(&Caveat::PoolsOfTheInput));
    }
}

#[test]
fn an_edited_hosted_cluster_and_machine_config_name_their_pools() {
    let hosted = "{apiVersion: hypershift.openshift.io/v1beta1, kind: HostedCluster, metadata: {name: shop}, spec: {pullSecret: {name: one}}}
---
{apiVersion: hypershift.openshift.io/v1beta1, kind: NodePool, metadata: {name: web}, spec: {clusterName: shop, replicas: 7}}";
    let rancher = "---
{apiVersion: rke-machine-config.cattle.io/v1, kind: Amazonec2Config, metadata: {name: large}, instanceType: one}
---
{apiVersion: provisioning.cattle.io/v1, kind: Cluster, metadata: {name: shop}, spec: {rkeConfig: {machinePools: [
  {name: web, quantity: 5, workerRole: true, machineConfigRef: {kind: Amazonec2Config, name: large}}]}}}";
    for (old, expected) in [
        (&*format!("---\n{hosted}"), ("web", Some(7))),
        (rancher, ("shop/web", Some(5))),
    ] {
        assert_eq!(
            sizes(&check(&edited(old, ": one", ": two"), old)),
            [expected]
        );
    }
}

#[test]
fn pools_in_sight_never_lift_a_denial_that_the_cluster_would_give() {
    let (gate, pools) = (
        "approval: {minAffected: 10}",
        node_pool("web", "standard", 4),
    );
    let blind = with(gate, None, class_edit(&pools));
    assert!(!blind.allowed());
    assert_eq!(sizes(&blind), [("web", Some(4))]);
    assert!(with(&format!("{gate}\n{LOOKUP}"), None, class_edit(&pools)).allowed());
}

#[test]
fn an_input_without_users_does_not_show_that_a_class_has_none() {
    let report = with(LOOKUP, None, class_edit(&node_pool("gpu", "other", 9)));
    assert!(matches!(sizes(&report)[..], [(_, None)]), "{report:?}");
}

#[test]
fn the_input_is_laid_over_the_context() {
    let pool = |name, class| node_pool(name, class, 4);
    let stored = ["stays", "moves", "elsewhere"].map(|name| pool(name, "standard"));
    let old = node_class("standard", "one") + &stored[0] + &stored[1];
    let new = node_class("standard", "two")
        + &stored[0]
        + &pool("moves", "other")
        + &pool("fresh", "standard");
    let report = with(LOOKUP, Some(&stored.concat()), inputs(&new, Some(&old)));
    let reached = report.objects[0].forecast.iter().map(|entry| &entry.pool);
    assert_eq!(Vec::from_iter(reached), ["elsewhere", "stays"]);
}

#[test]
fn a_listener_is_no_second_pool() {
    let set = "{apiVersion: actions.github.com/v1alpha1, kind: AutoscalingRunnerSet, metadata: {name: ci}, spec: {maxRunners: 5, template: {spec: {containers: [{name: runner, image: one}]}}}}";
    let report = check(&edited(set, "one", "two"), set);
    assert_eq!(
        (sizes(&report).len(), report.totals().pools_affected),
        (2, 1)
    );
}
