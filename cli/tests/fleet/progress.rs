//! What `status` makes of a rollout's members.

use serde_json::{Value, json};

use crate::support::{Fleet, words};
use crate::{cluster_api, karpenter, other_systems};

pub fn drifted_at(time: &str) -> String {
    format!(
        "{{status: {{conditions: [{{type: Initialized, status: 'True'}}, {{type: Drifted, status: 'True', lastTransitionTime: '2026-09-01T{time}:00Z'}}]}}}}"
    )
}

fn states(fleet: &Fleet, kind: &str) -> String {
    words(&fleet.status(kind)["states"], "")
}

#[test]
fn a_rollout_shows_its_progress_its_age_and_its_blockers() {
    let fleet = karpenter::fleet().pod("db-0", "a").pdb("db", 0);
    assert_eq!(states(&fleet, "NodePool"), "");
    let fleet = fleet
        .patch("NodeClaim/a", &drifted_at("11:55"))
        .patch("NodeClaim/b", &drifted_at("11:55"));
    let run = fleet.run("status", &Value::Null);
    for text in [
        "rolling (2 of 4)",
        "began 5m ago",
        "blocked: PodDisruptionBudget shop/db",
    ] {
        run.says(0, text);
    }
    assert_eq!(states(&fleet, "NodePool"), "rolling");
    assert_eq!(
        states(&fleet.without("NodeClaim/b"), "NodePool"),
        "rolling stuck"
    );
}

#[test]
fn a_replacement_does_not_add_to_the_total() {
    let fleet = (karpenter::fleet().patch("NodeClaim", &drifted_at("11:55"))).patch(
        "NodeClaim/a",
        "{metadata: {deletionTimestamp: '2026-09-01T11:59:00Z'}}",
    );
    let progress = &karpenter::node(fleet, "new").status("NodePool")["progress"];
    assert_eq!(
        json!([progress["done"], progress["total"], progress["underWay"]]),
        json!([1, 4, 1])
    );
}

#[test]
fn a_pool_that_cannot_launch_or_does_not_move_is_stuck() {
    let unready = "{status: {conditions: [{type: Ready, status: 'False', message: no subnet}]}}";
    let fleet = karpenter::fleet().patch("NodeClaim", &drifted_at("11:59"));
    fleet
        .patch("NodePool", unready)
        .run("status", &Value::Null)
        .says(0, "no subnet");
    let still = karpenter::fleet().patch("NodeClaim", &drifted_at("09:00"));
    still
        .run("status", &Value::Null)
        .says(0, "stuck: nothing has moved for 3h");
    let closed =
        "{spec: {disruption: {budgets: [{nodes: '0', schedule: '0 9 * * *', duration: 8h}]}}}";
    assert_eq!(
        states(&still.patch("NodePool", closed), "NodePool"),
        "rolling held"
    );
}

#[test]
fn an_edit_that_the_controller_has_not_acted_on_is_not_calm() {
    let (karpenter, machines) = (karpenter::fleet, cluster_api::fleet);
    let ahead = "{metadata: {generation: 2}}";
    assert_eq!(
        states(&karpenter().patch("NodePool", ahead), "NodePool"),
        "unknown"
    );
    let rehashed = "{metadata: {annotations: {karpenter.sh/nodepool-hash: '2'}}}";
    assert_eq!(
        states(&karpenter().patch("NodePool", rehashed), "NodePool"),
        "rolling"
    );
    assert_eq!(
        states(
            &karpenter().patch("EC2NodeClass", karpenter::NEW_IMAGE),
            "NodePool"
        ),
        "rolling"
    );

    let kind = "MachineDeployment";
    assert_eq!(states(&machines(), kind), "");
    assert_eq!(states(&machines().patch(kind, ahead), kind), "unknown");
    let renamed = "{spec: {template: {spec: {infrastructureRef: {name: large}}}}}";
    assert_eq!(states(&machines().patch(kind, renamed), kind), "rolling");
}

#[test]
fn a_pool_whose_members_are_out_of_sight_is_unknown() {
    assert_eq!(
        states(&karpenter::fleet().without("NodeClaim"), "NodePool"),
        "unknown"
    );
}

#[test]
fn a_machine_that_cannot_drain_makes_its_pool_stuck() {
    let outdated = "{status: {conditions: [{type: UpToDate, status: 'False', lastTransitionTime: '2026-09-01T11:58:00Z'}]}}";
    let fleet = (cluster_api::fleet()
        .patch("Machine", outdated)
        .pod("db-0", "a")
        .pdb("db", 0))
    .patch(
        "Machine/m-a",
        "{metadata: {deletionTimestamp: '2026-09-01T11:59:00Z'}}",
    );
    let pool = fleet.status("MachineDeployment");
    assert_eq!(pool["states"], json!(["rolling", "stuck"]));
    assert_eq!(words(&pool["progress"]["blocked"], "by"), "shop/db");

    for (surge, expected) in [(2, "rolling stuck"), (3, "rolling")] {
        let strategy = format!("{{rollingUpdate: {{maxSurge: {surge}}}}}");
        let fleet = (fleet.clone()).patch(
            "MachineDeployment",
            &format!("{{spec: {{rollout: {{strategy: {strategy}}}}}}}"),
        );
        assert_eq!(states(&fleet, "MachineDeployment"), expected, "{surge}");
    }
}

#[test]
fn cluster_apis_annotation_pauses_whatever_its_value() {
    let dated = "{metadata: {annotations: {cluster.x-k8s.io/paused: '2020-01-01T00:00:00Z'}}}";
    let fleet = cluster_api::fleet().patch("MachineDeployment", dated);
    assert_eq!(states(&fleet, "MachineDeployment"), "held");
}

#[test]
fn ranchers_machine_configs_are_surveyed() {
    let deleted =
        "{metadata: {deletionTimestamp: '2026-09-01T11:59:00Z', finalizers: [example.com/hold]}}";
    let fleet = other_systems::rancher("").patch("Amazonec2Config", deleted);
    let run = fleet.run("status", &Value::Null);
    run.says(
        0,
        "kubectl describe amazonec2configs.rke-machine-config.cattle.io small",
    );
}

#[test]
fn a_freeze_is_shown_where_it_is_enforced() {
    let fleet = karpenter::fleet().with(
        "{apiVersion: policies.kubewarden.io/v1, kind: ClusterAdmissionPolicy, metadata: {name: poolwarden},
          spec: {module: 'registry://example.com/poolwarden:v1', settings: {freeze: {message: until Monday}}}}",
    );
    assert_eq!(fleet.status("NodePool")["freeze"], "until Monday");
    fleet
        .run("status", &Value::Null)
        .says(0, "A freeze holds for");
    let monitoring = fleet.patch("ClusterAdmissionPolicy", "{spec: {mode: monitor}}");
    assert_eq!(monitoring.status("NodePool")["freeze"], Value::Null);
}
