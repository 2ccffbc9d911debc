//! Plans for Cluster API: the strategies, the holds and the drain.

use serde_json::{Value, json};

use crate::support::{Fleet, folder, outline, run_in, words};

const NEW_TEMPLATE: &str = "{spec: {template: {spec: {infrastructureRef: {name: large}}}}}";

/// The MachineDeployment `workers`, with the nodes `a` to `e`.
pub fn fleet() -> Fleet {
    let template = "{spec: {clusterName: shop, version: v1.33.0,
        bootstrap: {configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: KubeadmConfigTemplate, name: workers}},
        infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: DevMachineTemplate, name: small}}}";
    let fleet = (Fleet::default().with_bystanders())
        .with(
            "{apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, metadata: {name: shop, namespace: fleet},
              spec: {controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: KubeadmControlPlane, name: plane}}}",
        )
        .with(&format!(
            "{{apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineDeployment,
              metadata: {{name: workers, namespace: fleet, generation: 1, labels: {{cluster.x-k8s.io/cluster-name: shop}}}},
              spec: {{clusterName: shop, replicas: 5, template: {template}}},
              status: {{observedGeneration: 1, replicas: 5, upToDateReplicas: 5, availableReplicas: 5}}}}"
        ))
        .with(&format!(
            "{{apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineSet, spec: {{clusterName: shop, template: {template}}},
              metadata: {{name: workers-1, namespace: fleet, ownerReferences: [{{kind: MachineDeployment, name: workers, controller: true}}]}}}}"
        ));
    machines(
        fleet,
        "a b c d e",
        "{metadata: {labels: {cluster.x-k8s.io/deployment-name: workers}, ownerReferences: [{kind: MachineSet, name: workers-1}]}}",
    )
}

/// A Machine and its Node for each name.
pub fn machines(fleet: Fleet, names: &str, patch: &str) -> Fleet {
    names.split(' ').fold(fleet, |fleet, name| {
        let machine = format!(
            "{{apiVersion: cluster.x-k8s.io/v1beta2, kind: Machine,
              metadata: {{name: m-{name}, namespace: fleet, labels: {{cluster.x-k8s.io/cluster-name: shop}}}},
              spec: {{clusterName: shop, version: v1.33.0, providerID: 'cloud://{name}'}}, status: {{nodeRef: {{name: {name}}}}}}}"
        );
        fleet.node(name).with(&machine).patch(&format!("Machine/m-{name}"), patch)
    })
}

fn with_control_plane(fleet: Fleet) -> Fleet {
    let fleet = fleet.with(
        "{apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlane,
          metadata: {name: plane, namespace: fleet, labels: {cluster.x-k8s.io/cluster-name: shop}},
          spec: {replicas: 3, version: v1.33.0}, status: {replicas: 3, version: v1.33.0}}",
    );
    machines(
        fleet,
        "p q r",
        "{metadata: {labels: {cluster.x-k8s.io/control-plane-name: plane}}}",
    )
}

fn strategy(text: &str) -> Fleet {
    fleet().patch(
        "MachineDeployment",
        &format!("{{spec: {{rollout: {{strategy: {text}}}}}}}"),
    )
}

fn roll(fleet: &Fleet) -> Value {
    fleet.plan("MachineDeployment", NEW_TEMPLATE)
}

#[test]
fn surge_rounds_up_and_unavailable_down() {
    assert_eq!(outline(&roll(&fleet())), "a b c d e / 1 /");
    for (surge, unavailable, expected) in [
        ("2", "1", 3),
        ("25%", "25%", 3),
        ("0", "10%", 1),
        ("9", "9", 5),
    ] {
        let fleet = strategy(&format!(
            "{{type: RollingUpdate, rollingUpdate: {{maxSurge: {surge}, maxUnavailable: {unavailable}}}}}"
        ));
        assert_eq!(
            roll(&fleet)["pools"][0]["atOnce"],
            expected,
            "{surge} {unavailable}"
        );
    }
}

#[test]
fn a_deleting_machine_is_no_member_and_keeps_its_slot() {
    let fleet = strategy("{type: RollingUpdate, rollingUpdate: {maxSurge: 2, maxUnavailable: 1}}");
    let fleet = fleet.patch(
        "Machine/m-a",
        "{metadata: {deletionTimestamp: '2026-09-01T11:59:00Z'}}",
    );
    assert_eq!(outline(&roll(&fleet)), "b c d e / 2 /");
}

#[test]
fn a_blocked_drain_is_said_to_hold_up_the_rest() {
    let notes = |fleet: &Fleet| roll(fleet)["pools"][0]["notes"].to_string();
    assert!(notes(&fleet().pod("db-0", "a").pdb("db", 0)).contains("can hold up the rest"));
    assert_eq!(notes(&fleet().pod("db-0", "a").pdb("db", 1)), "[]");
}

#[test]
fn a_hold_blocks_each_member() {
    let dated = "{metadata: {annotations: {cluster.x-k8s.io/paused: '2020-01-01T00:00:00Z'}}}";
    for (fleet, by) in [
        (
            fleet().patch("MachineDeployment", "{spec: {paused: true}}"),
            "fleet/workers",
        ),
        (fleet().patch("MachineDeployment", dated), "fleet/workers"),
        (
            fleet().patch("Cluster", "{spec: {paused: true}}"),
            "fleet/shop",
        ),
        (strategy("{type: OnDelete}"), "fleet/workers"),
    ] {
        let pool = &roll(&fleet)["pools"][0];
        assert_eq!(
            (&pool["atOnce"], words(&pool["blocked"], "by")),
            (&json!(0), [by; 5].join(" "))
        );
    }
}

#[test]
fn the_drain_follows_the_api_server_and_the_drain_labels() {
    for (of_pod, expected) in [
        ("{}", " a:shop/db"),
        (
            "{metadata: {annotations: {karpenter.sh/do-not-disrupt: 'true'}, labels: {app: web}}}",
            "",
        ),
        (
            "{metadata: {ownerReferences: [{kind: DaemonSet, name: db}]}}",
            "",
        ),
        ("{metadata: {labels: {cluster.x-k8s.io/drain: skip}}}", ""),
        (
            "{metadata: {labels: {cluster.x-k8s.io/drain: wait-completed}}}",
            " a:shop/db-0",
        ),
        ("{status: {phase: Pending}}", ""),
        (
            "{status: {conditions: [{type: Ready, status: 'False'}]}}",
            "",
        ),
    ] {
        let fleet = fleet()
            .pod("db-0", "a")
            .pdb("db", 0)
            .patch("Pod/db-0", of_pod);
        assert_eq!(
            outline(&roll(&fleet)),
            format!("a b c d e / 1 /{expected}"),
            "{of_pod}"
        );
    }
}

#[test]
fn the_first_drain_rule_by_name_decides() {
    let rule = |name: &str, behavior: &str| {
        format!(
            "{{apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineDrainRule, metadata: {{name: {name}, namespace: fleet}},
              spec: {{drain: {{behavior: {behavior}}}, pods: [{{selector: {{matchLabels: {{app: db}}}}}}]}}}}"
        )
    };
    let fleet = fleet()
        .pod("db-0", "a")
        .pdb("db", 0)
        .with(&rule("second", "Skip"));
    assert_eq!(outline(&roll(&fleet)), "a b c d e / 1 /");
    let fleet = fleet.with(&rule("first", "WaitCompleted"));
    assert_eq!(outline(&roll(&fleet)), "a b c d e / 1 / a:fleet/first");
}

#[test]
fn a_drain_timeout_overrides_a_pdb_but_no_hook() {
    let hook =
        "{metadata: {annotations: {pre-drain.delete.hook.machine.cluster.x-k8s.io/backup: ''}}}";
    let timeout = "{spec: {template: {spec: {deletion: {nodeDrainTimeoutSeconds: 600}}}}}";
    let fleet = fleet()
        .pod("db-0", "a")
        .pdb("db", 0)
        .patch("Machine/m-b", hook);
    let plan = roll(&fleet.patch("MachineDeployment", timeout));
    assert_eq!(outline(&plan), "a b c d e / 1 / b:fleet/m-b");
    assert_eq!(words(&plan["pools"][0]["overridden"], "by"), "shop/db");
}

#[test]
fn a_scale_down_takes_marked_machines_first_and_then_goes_by_name() {
    let marked = "{metadata: {annotations: {cluster.x-k8s.io/delete-machine: 'yes'}}}";
    let plan =
        (fleet().patch("Machine/m-d", marked)).plan("MachineDeployment", "{spec: {replicas: 3}}");
    assert_eq!(
        (&*outline(&plan), &plan["pools"][0]["effect"]),
        ("a d / 2 /", &json!("remove"))
    );
}

#[test]
fn a_rollout_keeps_its_pace_when_the_pool_also_shrinks() {
    let both = NEW_TEMPLATE.replacen("{template", "{replicas: 4, template", 1);
    assert_eq!(
        outline(&fleet().plan("MachineDeployment", &both)),
        "a b c d e / 1 /"
    );
}

#[test]
fn deleting_a_cluster_takes_the_nodes_of_all_its_pools() {
    let fleet = with_control_plane(fleet());
    let old = fleet.edit("Cluster", "{}").to_string();
    let folder = folder(&[
        ("dump.json", &fleet.list()),
        ("old.json", &old),
        ("new.yaml", ""),
    ]);
    let plan = run_in(
        folder.path(),
        "plan new.yaml --old old.json --dump dump.json -o json",
    )
    .json();
    assert_eq!(outline(&plan), "p q r / 3 /; a b c d e / 5 /");
}

#[test]
fn workers_cannot_pass_their_control_plane() {
    let plan = with_control_plane(fleet()).plan(
        "MachineDeployment",
        "{spec: {template: {spec: {version: v1.34.0}}}}",
    );
    assert_eq!(
        words(&plan["pools"][0]["blocked"], "by"),
        ["fleet/plane"; 5].join(" ")
    );
}

#[test]
fn a_control_plane_goes_one_at_a_time_while_its_others_are_healthy() {
    let upgrade =
        |fleet: &Fleet| outline(&fleet.plan("KubeadmControlPlane", "{spec: {version: v1.34.0}}"));
    let fleet = with_control_plane(fleet());
    assert_eq!(upgrade(&fleet), "p q r / 1 /");
    let sick = "{status: {conditions: [{type: EtcdMemberHealthy, status: 'False'}]}}";
    assert_eq!(
        upgrade(&fleet.patch("Machine/m-q", sick)),
        "p q r / 1 / p:fleet/m-q r:fleet/m-q"
    );
}

#[test]
fn a_topology_is_planned_under_its_control_plane_and_deployments() {
    let topology =
        "{spec: {topology: {classRef: {name: quick}, version: v1.33.0, controlPlane: {replicas: 3},
        workers: {machineDeployments: [{class: default, name: pool-a, replicas: 5}]}}}}";
    let fleet = (with_control_plane(fleet()).patch("Cluster", topology)).patch(
        "MachineDeployment",
        "{metadata: {labels: {topology.cluster.x-k8s.io/deployment-name: pool-a}}}",
    );
    let plan = fleet.plan("Cluster", "{spec: {topology: {version: v1.34.0}}}");
    let behind = "{metadata: {generation: 2}, status: {observedGeneration: 2,
        conditions: [{type: TopologyReconciled, status: 'True', observedGeneration: 1}]}}";
    let status = fleet.patch("Cluster", behind).status("Cluster");
    assert!(words(&status["states"], "").contains("unknown"));
    assert_eq!(words(&plan["pools"], "name"), "plane workers");
    assert_eq!(outline(&plan), "p q r / 1 /; a b c d e / 1 /");
}

#[test]
fn nodes_of_another_cluster_are_never_taken_for_unblocked() {
    let management = fleet().without("Node").node("management");
    let run = management.run(
        "plan change.json --fail-on blocked",
        &management.edit("MachineDeployment", NEW_TEMPLATE),
    );
    run.says(1, "--workload-context");
}
