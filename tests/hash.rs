//! `v1` is a stored format. If a test here fails, the code is wrong or needs a new prefix.

use std::collections::BTreeMap;

use poolwarden::Request;
use poolwarden::lookup::Snapshot;
use poolwarden_testkit::{Case, fixtures, object};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

fn sha(text: &str) -> String {
    format!("{:x}", Sha256::digest(text))
}

fn hash_of(object: &Value) -> String {
    Case::create(object).review().rollout_hash.unwrap()
}

/// The annotation for canonical forms that are written out as in `docs/reference/hash.md`.
fn annotation(pools: &[(&str, &[String])]) -> String {
    let hash = |(name, lines): &(&str, &[String])| {
        format!("{name}={}", &sha(&(lines.join("\n") + "\n"))[..16])
    };
    format!(
        "v1:{}",
        pools.iter().map(hash).collect::<Vec<_>>().join(",")
    )
}

fn scalar(path: &str, value: impl Into<Value>) -> String {
    format!("{path}={}", value.into())
}

fn block(path: &str, json: &str) -> String {
    format!("{path}={}", sha(json))
}

#[test]
fn a_runner_deployment_is_hashed_as_documented() {
    let template = r#"{"metadata":{"labels":{"team":"web"}},"spec":{"env":[{"name":"CACHE","value":"on"}],"image":"example.com/runner:1","organization":"example-org","resources":{"limits":{"cpu":"1000000000n","memory":"1073741824000000000n"}}}}"#;
    let expected = annotation(&[("runners", &[block("spec.template", template)])]);
    assert_eq!(hash_of(&object("deployment", json!({}))), expected);
}

#[test]
fn a_scale_set_is_hashed_as_documented() {
    let template = r#"{"spec":{"containers":[{"image":"example.com/runner:1","name":"runner"}],"restartPolicy":"Never","serviceAccountName":"linux-gha-rs-no-permission"}}"#;
    let runners = [
        scalar("spec.githubConfigSecret", "linux-gha-rs-github-secret"),
        scalar(
            "spec.githubConfigUrl",
            "https://github.example.com/example-org",
        ),
        block("spec.template", template),
    ];
    let mut listener = vec![
        scalar(
            r#"metadata.annotations["actions.github.com/values-hash"]"#,
            "aaaa",
        ),
        scalar("spec.maxRunners", 20),
    ];
    listener.extend(runners.clone());
    listener.sort();
    assert_eq!(
        hash_of(&object("chart-set", json!({}))),
        annotation(&[("listener", &listener), ("runners", &runners)])
    );
}

#[test]
fn a_shoot_is_hashed_as_documented() {
    let reserved = block(
        "kubernetes.kubelet.kubeReserved",
        r#"{"cpu":"80m","memory":"1Gi","pid":"20k"}"#,
    );
    let (version, image) = (
        scalar("kubernetes.version", "1.32"),
        scalar("machine.image.version", "1877.3.0"),
    );
    let rolling = [
        scalar("cri.name", "containerd"),
        reserved.clone(),
        version.clone(),
        scalar("machine.image.name", "gardenlinux"),
        image.clone(),
        scalar("machine.type", "m5.large"),
        scalar("volume.size", "50Gi"),
        scalar("volume.type", "gp3"),
    ];
    let in_place = [
        reserved,
        version,
        image,
        scalar("updateStrategy", "in-place"),
    ];
    assert_eq!(
        hash_of(&object("shoot", json!({}))),
        annotation(&[("cpu", &rolling), ("db", &in_place)])
    );
}

#[test]
fn a_node_pool_is_hashed_as_documented() {
    let lines = [
        block("spec.config", r#"[{"name":"kernel"},{"name":"mirrors"}]"#),
        scalar("spec.platform.aws.instanceType", "m5.large"),
        block("spec.platform.aws.subnet", r#"{"id":"subnet-1"}"#),
        scalar("spec.release.image", "example.com/ocp-release:4.20.1-multi"),
    ];
    assert_eq!(
        hash_of(&object("node-pool", json!({}))),
        annotation(&[("nodes", &lines)])
    );
}

#[test]
fn key_order_does_not_count() {
    let hash = |spec: &str| {
        let text = format!(
            r#"{{"operation":"CREATE","kind":{{"kind":"RunnerDeployment","group":"actions.summerwind.dev"}},"object":{{"spec":{{"template":{{"spec":{spec}}}}}}}}}"#
        );
        let request = Request::parse(&text).unwrap();
        poolwarden::review(&request, &Default::default(), &mut Snapshot::default())
            .rollout_hash
            .unwrap()
    };
    assert_eq!(
        hash(r#"{"image":"a","group":"b"}"#),
        hash(r#"{ "group": "\u0062", "image": "a" }"#)
    );
    assert_ne!(
        hash(r#"{"image":"a","group":"b"}"#),
        hash(r#"{"image":"b","group":"a"}"#)
    );
}

#[test]
fn pool_order_counts_for_neither_hash_nor_forecast() {
    let shoot = object("shoot", json!({}));
    let mut reordered = shoot.clone();
    let pools = reordered["spec"]["provider"]["workers"].as_array_mut();
    pools.unwrap().reverse();
    assert_eq!(hash_of(&shoot), hash_of(&reordered));
    assert_eq!(Case::update(&shoot, &reordered).review().forecast, []);
}

/// Vectors from the rows of the forecast tables, which between them set every input.
#[test]
fn golden_vectors() {
    let golden: BTreeMap<String, String> =
        serde_json::from_str(include_str!("hash-v1.json")).unwrap();
    let hash = |case: Case| Some((case.name.clone(), case.review().rollout_hash?));
    let computed: BTreeMap<_, _> = fixtures()
        .into_iter()
        .filter_map(|fixture| hash(fixture.case))
        .collect();
    assert!(golden.len() > 250);
    for (name, expected) in &golden {
        assert_eq!(computed.get(name), Some(expected), "{name}");
    }
}

#[test]
fn a_control_plane_has_one_hash_in_both_versions_and_any_order_of_arguments() {
    let hash = |object| Case::create(&object).review().rollout_hash.unwrap();
    let path = "spec.kubeadmConfigSpec.clusterConfiguration.apiServer.extraArgs";
    let reversed = json!({path: [
        {"name": "profiling", "value": "false"},
        {"name": "audit-log-maxage", "value": "14"},
    ]});
    let usual = hash(object("control-plane", json!({})));
    assert_eq!(hash(object("control-plane-v1beta1", json!({}))), usual);
    assert_eq!(hash(object("control-plane", reversed)), usual);
    assert_ne!(hash(object("control-plane", json!({path: null}))), usual);
}
