//! Plans for HyperShift, Rancher, Gardener and ARC.

use serde_json::json;

use crate::cluster_api::machines;
use crate::support::{Fleet, outline, words};

#[test]
fn hypershift_rolls_the_machines_in_its_control_planes_namespace() {
    let fleet = Fleet::default().pod("db-0", "a").pdb("db", 0).with(
        "{apiVersion: hypershift.openshift.io/v1beta1, kind: NodePool, metadata: {name: workers, namespace: clusters},
          spec: {clusterName: shop, replicas: 3, release: {image: 'example.com/release:1'}, platform: {type: AWS},
            management: {upgradeType: Replace, replace: {strategy: RollingUpdate, rollingUpdate: {maxSurge: 2, maxUnavailable: 0}}}}}",
    );
    let of_pool = "{metadata: {namespace: clusters-shop, annotations: {hypershift.openshift.io/nodePool: clusters/workers}}}";
    let fleet = machines(
        machines(fleet, "a b c", of_pool),
        "z",
        &of_pool.replace("workers", "other"),
    );
    let upgrade = |fleet: &Fleet| {
        fleet.plan(
            "NodePool",
            "{spec: {release: {image: 'example.com/release:2'}}}",
        )
    };
    assert_eq!(outline(&upgrade(&fleet)), "a b c / 2 / a:shop/db");
    let fleet = fleet.patch("NodePool", "{spec: {nodeDrainTimeout: 10m}}");
    assert_eq!(outline(&upgrade(&fleet)), "a b c / 2 /");
    let paused = upgrade(&fleet.patch("NodePool", "{spec: {pausedUntil: '2026-09-02T00:00:00Z'}}"));
    let pool = &paused["pools"][0];
    assert_eq!(
        json!([pool["atOnce"], pool["nextWindow"]]),
        json!([0, "2026-09-02T00:00:00Z"])
    );
}

pub fn rancher(pool: &str) -> Fleet {
    let fleet = (Fleet::default().pod("db-0", "a").pdb("db", 0))
        .with(&format!(
            "{{apiVersion: provisioning.cattle.io/v1, kind: Cluster, metadata: {{name: shop, namespace: fleet}},
              spec: {{kubernetesVersion: v1.33.0+rke2r1, rkeConfig: {{upgradeStrategy: {{workerConcurrency: '2'}},
                machinePools: [{{name: workers, quantity: 3, workerRole: true, machineConfigRef: {{kind: Amazonec2Config, name: small}}, {pool}}}]}}}}}}"
        ))
        .with("{apiVersion: rke-machine-config.cattle.io/v1, kind: Amazonec2Config, metadata: {name: small, namespace: fleet}, instanceType: t3.large}");
    machines(
        fleet,
        "a b c",
        "{metadata: {labels: {rke.cattle.io/rke-machine-pool-name: workers}}}",
    )
}

#[test]
fn rancher_drains_only_where_the_pool_asks_for_it() {
    let resize = |fleet: Fleet| fleet.plan("Amazonec2Config", "{instanceType: t3.xlarge}");
    assert_eq!(
        outline(&resize(rancher("drainBeforeDelete: true"))),
        "a b c / 1 / a:shop/db"
    );
    let plan = resize(rancher("rollingUpdate: {maxSurge: 2}"));
    assert_eq!(outline(&plan), "a b c / 2 /");
    assert_eq!(words(&plan["pools"][0]["overridden"], "by"), "shop/db");
    let upgrade = rancher("").plan("Cluster", "{spec: {kubernetesVersion: v1.34.0+rke2r1}}");
    assert_eq!(
        (&*outline(&upgrade), &upgrade["pools"][0]["effect"]),
        ("a b c / 2 /", &json!("in-place"))
    );
}

#[test]
fn gardener_gives_the_pace_and_the_members_only_if_they_are_in_sight() {
    let workers = |machine: &str| {
        format!("{{spec: {{provider: {{workers: [{{name: cpu, minimum: 3, maximum: 6, maxSurge: 1, maxUnavailable: 0, zones: [one, two],
            machine: {{type: {machine}, image: {{name: gardenlinux, version: 1.0.0}}}}}}]}}}}}}")
    };
    let shoot = Fleet::default()
        .with("{apiVersion: core.gardener.cloud/v1beta1, kind: Shoot, metadata: {name: shop, namespace: garden}, spec: {kubernetes: {version: 1.33.0}}}")
        .patch("Shoot", &workers("small"));
    let plan = shoot.plan("Shoot", &workers("large"));
    assert_eq!(
        (&*outline(&plan), &plan["pools"][0]["complete"]),
        (" / 2 /", &json!(false))
    );
    assert!(words(&plan["unchecked"], "reason").contains("--workload-context"));

    let fleet = (shoot
        .node("a")
        .node("b")
        .node("c")
        .pod("db-0", "a")
        .pdb("db", 0))
    .patch(
        "Node",
        "{metadata: {labels: {worker.gardener.cloud/pool: cpu}}}",
    );
    let plan = fleet.plan("Shoot", &workers("large"));
    assert_eq!(outline(&plan), "a b c / 2 /");
    assert!(words(&plan["pools"][0]["overridden"], "reason").contains("machineDrainTimeout of 2h"));
}

#[test]
fn a_scale_sets_idle_runners_go_at_once_and_busy_ones_later() {
    let template = |tag: u8| {
        format!(
            "{{spec: {{template: {{spec: {{containers: [{{name: runner, image: 'runner:{tag}'}}]}}}}}}}}"
        )
    };
    let fleet = Fleet::default()
        .with("{apiVersion: actions.github.com/v1alpha1, kind: AutoscalingRunnerSet, metadata: {name: linux, namespace: ci},
            spec: {githubConfigUrl: 'https://github.com/example', githubConfigSecret: github, maxRunners: 9}}")
        .patch("AutoscalingRunnerSet", &template(1));
    let runner = |fleet: Fleet, name: &str| {
        fleet.with(&format!(
            "{{apiVersion: actions.github.com/v1alpha1, kind: EphemeralRunner, status: {{phase: Running}},
              metadata: {{name: {name}, namespace: ci, labels: {{actions.github.com/scale-set-name: linux}}}}}}"
        ))
    };
    let fleet = ["a", "b", "c"].into_iter().fold(fleet, runner);
    let plan = (fleet.patch("EphemeralRunner/b", "{status: {jobId: '7'}}"))
        .plan("AutoscalingRunnerSet", &template(2));
    assert_eq!(
        (&*outline(&plan), &plan["pools"][0]["busy"]),
        ("a b c / 2 /", &json!(["b"]))
    );
}

#[test]
fn a_runner_deployment_tells_busy_runners_too() {
    let runner = |name: &str, status: &str| {
        format!("{{apiVersion: actions.summerwind.dev/v1alpha1, kind: Runner, status: {status},
            metadata: {{name: {name}, namespace: ci, labels: {{runner-deployment-name: builders}}}}}}")
    };
    let fleet = Fleet::default()
        .with("{apiVersion: actions.summerwind.dev/v1alpha1, kind: RunnerDeployment, metadata: {name: builders, namespace: ci},
            spec: {replicas: 2, template: {spec: {repository: example/app, image: 'runner:1'}}}}")
        .with(&runner("a", "{phase: Idle}"))
        .with(&runner("b", "{phase: Running, workflow: {runID: '7'}}"));
    let plan = fleet.plan(
        "RunnerDeployment",
        "{spec: {template: {spec: {image: 'runner:2'}}}}",
    );
    assert_eq!(
        (&*outline(&plan), &plan["pools"][0]["busy"]),
        ("a b / 1 /", &json!(["b"]))
    );
}
