//! A raw manifest against a copy from the server.

use poolwarden_cli::{Caveat, Inputs, Report};
use serde_json::json;

use crate::support::{RUNNERS, check, edited, forecast, inputs, source, value};

const SHOOT: &str = include_str!("manifests/shoot.yaml");
const LIVE_SHOOT: &str = include_str!("manifests/live-shoot.yaml");
const POOL: &str = include_str!("manifests/pool.yaml");
const LIVE_POOL: &str = include_str!("manifests/live-pool.yaml");

fn live(manifest: &str) -> String {
    edited(manifest, "metadata:\n", "metadata:\n  uid: u\n")
}

fn with_record(live: &str, applied: &str) -> String {
    let mut object = value(live);
    object["metadata"]["annotations"]["kubectl.kubernetes.io/last-applied-configuration"] =
        json!(value(applied).to_string());
    object.to_string()
}

#[track_caller]
fn assert_quiet(report: &Report) {
    let findings = report.objects[0]
        .findings
        .iter()
        .map(|placed| &placed.finding);
    let said: Vec<_> = findings
        .filter(|finding| finding.action != poolwarden::Action::Fix)
        .collect();
    assert!(said.is_empty() && forecast(report).is_empty(), "{said:#?}");
}

#[test]
fn an_unchanged_manifest_forecasts_nothing_and_has_the_stored_hash() {
    for (manifest, stored) in [(SHOOT, LIVE_SHOOT), (POOL, LIVE_POOL)] {
        for old in [stored.to_owned(), with_record(stored, manifest)] {
            let report = check(manifest, &old);
            assert_quiet(&report);
            assert_eq!(
                report.objects[0].rollout_hash,
                check(stored, stored).objects[0].rollout_hash
            );
            assert!(report.objects[0].caveats.contains(&Caveat::Kept));
        }
    }
}

#[test]
fn a_real_change_has_the_forecast_and_token_of_the_same_edit_on_the_server() {
    let gated = |new: &str| {
        let settings = Some(source("settings.yaml", "approval: {minAffected: 1}"));
        Inputs {
            settings,
            ..inputs(&edited(new, "m5.large", "m6i.large"), Some(LIVE_SHOOT))
        }
        .assess()
        .unwrap()
    };
    let (offline, on_server) = (gated(SHOOT), gated(LIVE_SHOOT));
    assert_eq!(
        forecast(&offline),
        ["cpu replace: spec.provider.workers[cpu].machine.type"]
    );
    assert_eq!(offline.objects[0].forecast, on_server.objects[0].forecast);
    assert_eq!(
        offline.objects[0].approval_token.as_ref().unwrap(),
        on_server.objects[0].approval_token.as_ref().unwrap()
    );
    assert_eq!(
        offline.objects[0].caveats,
        [Caveat::Defaults, Caveat::Kept, Caveat::CloudProfile]
    );
    assert_eq!(on_server.objects[0].caveats, []);
}

#[test]
fn removing_a_value_that_is_not_the_default_is_forecast() {
    let shoot = edited(SHOOT, ", kubeReserved: {memory: 2048Mi}", "");
    for old in [
        LIVE_SHOOT.to_owned(),
        with_record(LIVE_SHOOT, SHOOT),
        SHOOT.to_owned(),
    ] {
        assert_eq!(
            forecast(&check(&shoot, &old)),
            ["cpu replace: spec.kubernetes.kubelet.kubeReserved.memory"]
        );
    }
    let old = edited(LIVE_POOL, "memory: 8Gi", "memory: 16Gi");
    assert_eq!(
        forecast(&check(POOL, &old)),
        ["nodes replace: spec.platform.kubevirt.compute.memory"]
    );
}

#[test]
fn the_record_of_the_last_apply_tells_whose_field_it_is() {
    let manifest = edited(RUNNERS, "      image: example.com/runner:1\n", "");
    let removed = ["runners replace: spec.template.spec.image"];

    let applied = check(&manifest, &with_record(&live(RUNNERS), RUNNERS));
    assert_eq!(forecast(&applied), removed);
    assert!(!applied.objects[0].caveats.contains(&Caveat::UnknownAuthor));

    assert_quiet(&check(&manifest, &with_record(&live(RUNNERS), &manifest)));

    let unknown = check(&manifest, &live(RUNNERS));
    assert_eq!(forecast(&unknown), removed);
    assert!(unknown.objects[0].caveats.contains(&Caveat::UnknownAuthor));
}

#[test]
fn a_removed_annotation_that_no_controller_writes_is_forecast() {
    let old = edited(
        LIVE_POOL,
        "  annotations:\n",
        "  annotations:\n    hypershift.openshift.io/haproxy-image: example.com/haproxy:2\n",
    );
    assert_eq!(
        forecast(&check(POOL, &old)),
        ["nodes replace: metadata.annotations[\"hypershift.openshift.io/haproxy-image\"]"]
    );
}

#[test]
fn a_finalizer_counts_as_removed_only_when_that_was_meant() {
    let removes = |new: &str| {
        check(new, LIVE_SHOOT).objects[0]
            .findings
            .iter()
            .any(|placed| placed.finding.rule.id() == "finalizer-removed")
    };
    assert!(!removes(SHOOT));
    assert!(removes(&edited(
        SHOOT,
        "garden-dev}",
        "garden-dev, finalizers: []}"
    )));
    assert!(removes(&edited(LIVE_SHOOT, ", finalizers: [gardener]", "")));
}

#[test]
fn a_default_inside_a_list_is_no_change_on_either_side() {
    let bare = format!(
        "{RUNNERS}      sidecarContainers:\n      - {{name: proxy, image: p, ports: [{{containerPort: 80}}]}}\n"
    );
    let spelled = edited(&bare, "80}", "80, protocol: TCP}");
    assert_quiet(&check(&bare, &live(&spelled)));
    assert_quiet(&check(&spelled, &bare));
    assert_eq!(
        forecast(&check(&bare, &live(&edited(&spelled, "TCP", "UDP")))).len(),
        1
    );
}

#[test]
fn a_default_that_this_server_lacks_is_not_added() {
    assert_quiet(&check(
        POOL,
        &edited(LIVE_POOL, "      networkInterfaceMultiqueue: Enable\n", ""),
    ));
}

#[test]
fn the_servers_spelling_of_a_quantity_is_no_change() {
    let with_cpu = |cpu: &str| format!("{RUNNERS}      resources: {{limits: {{cpu: {cpu}}}}}\n");
    assert_quiet(&check(&with_cpu("0.5"), &live(&with_cpu("500m"))));
    assert_eq!(
        forecast(&check(&with_cpu("0.6"), &live(&with_cpu("500m")))).len(),
        1
    );
}

#[test]
fn a_pools_own_kubelet_block_loses_the_default_reservation() {
    let old = edited(
        SHOOT,
        "    kubelet: {imageMinimumGCAge: 120s, kubeReserved: {memory: 2048Mi}}\n",
        "",
    );
    let new = edited(
        &old,
        "name: cpu,",
        "name: cpu, kubernetes: {kubelet: {maxPods: 64}},",
    );
    assert_eq!(
        check(&new, &old).objects[0].forecast[0].effect.as_str(),
        "replace"
    );
}

#[test]
fn reservations_sized_by_machine_type_are_kept() {
    let manifest = edited(SHOOT, ", kubeReserved: {memory: 2048Mi}", "");
    let stored = edited(
        LIVE_SHOOT,
        "      kubeReserved: {cpu: 80m, memory: 2Gi, pid: 20k}\n",
        "",
    );
    let own_block = "      kubernetes: {kubelet: {failSwapOn: true, kubeReserved: {cpu: 70m, memory: 1843Mi, pid: 20k}}}\n      minimum:";
    assert_quiet(&check(
        &manifest,
        &edited(&stored, "      minimum:", own_block),
    ));
}

#[test]
fn a_token_against_a_manifest_or_without_a_namespace_has_a_caveat() {
    let old = edited(RUNNERS, "  namespace: build\n", "");
    let settings = Some(source("settings.yaml", "approval: {minAffected: 1}"));
    let report = Inputs {
        settings,
        ..inputs(&edited(&old, "runner:1", "runner:2"), Some(&old))
    }
    .assess()
    .unwrap();
    assert_eq!(
        report.objects[0].caveats,
        [Caveat::TokenFromManifest, Caveat::TokenNamespace]
    );
}

#[test]
fn fix_writes_only_the_hash_and_nothing_borrowed() {
    for (manifest, stored) in [(SHOOT, LIVE_SHOOT), (POOL, LIVE_POOL)] {
        let hash = check(stored, stored).objects[0]
            .rollout_hash
            .clone()
            .unwrap();
        let mut old = value(stored);
        old["metadata"]["annotations"][poolwarden::keys::ROLLOUT_HASH] = json!(hash);
        let mut expected = value(manifest);
        expected["metadata"]["annotations"] = json!({poolwarden::keys::ROLLOUT_HASH: hash});
        for old in [stored.to_owned(), old.to_string()] {
            assert_eq!(
                value(&inputs(manifest, Some(&old)).fix().unwrap().1),
                expected
            );
        }
    }
}

#[test]
fn values_of_the_wrong_type_reach_the_policy() {
    fn pointers(value: &serde_json::Value, at: String, found: &mut Vec<String>) {
        value
            .as_object()
            .into_iter()
            .flatten()
            .for_each(|(key, child)| {
                pointers(child, format!("{at}/{}", key.replace('/', "~1")), found)
            });
        value
            .as_array()
            .into_iter()
            .flatten()
            .enumerate()
            .for_each(|(index, child)| pointers(child, format!("{at}/{index}"), found));
        found.push(at);
    }
    for (manifest, stored) in [(SHOOT, LIVE_SHOOT), (POOL, LIVE_POOL)] {
        let mut paths = vec![
            "/metadata/annotations".into(),
            "/metadata/finalizers".into(),
            "/status".into(),
        ];
        pointers(&value(stored)["spec"], "/spec".into(), &mut paths);
        for (path, wrong) in paths.iter().flat_map(|path| {
            [json!(null), json!(1), json!("x"), json!([1])].map(|wrong| (path, wrong))
        }) {
            let broken = |text: &str| {
                let mut object = value(text);
                object
                    .pointer_mut(path)
                    .into_iter()
                    .for_each(|slot| *slot = wrong.clone());
                object.to_string()
            };
            for (new, old) in [
                (broken(manifest), stored.to_owned()),
                (manifest.to_owned(), broken(stored)),
            ] {
                assert_eq!(
                    inputs(&new, Some(&old)).fix().unwrap().0.objects.len(),
                    1,
                    "{path} = {wrong}"
                );
            }
        }
    }
}

#[test]
fn a_karpenter_manifest_gets_its_defaults_and_no_namespace() {
    let manifest = "{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: a, namespace: b}, spec: {template: {spec: {taints: []}}}}";
    let stored = "{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: a, uid: u}, spec: {template: {spec: {expireAfter: 720h, taints: []}}}}";
    assert_quiet(&check(manifest, stored));
    let without_taints = check(&edited(manifest, "taints: []", ""), stored);
    assert_eq!(forecast(&without_taints).len(), 1);
}

#[test]
fn a_machine_config_keeps_its_drivers_defaults_and_loses_what_was_applied() {
    let manifest = "apiVersion: rke-machine-config.cattle.io/v1\nkind: PodConfig\nmetadata:\n  name: a\nimage: b\n";
    let stored = with_record(&(live(manifest) + "sshUser: root\n"), manifest);
    assert_quiet(&check(manifest, &stored));
    let without_image = check(&edited(manifest, "image: b\n", ""), &stored);
    assert_eq!(without_image.objects[0].forecast[0].fields, ["image"]);
}
