//! What upstream's charts, CLIs and examples produce.

use poolwarden::keys::ROLLOUT_HASH;
use poolwarden_testkit::path::edited;
use poolwarden_testkit::{Case, documents, entries, upstream};
use serde_json::{Value, json};

use crate::{patched, run};

const PROTECTION: &str = "actions.github.com/cleanup-protection";
const FAULTY_SETS: [&str; 2] = ["listener-metadata-labels-only", "long-name-kubernetes"];
const CLUSTER_API_POOLS: [&str; 3] = ["KubeadmControlPlane", "MachineDeployment", "MachinePool"];

fn files(system: &str) -> Vec<(String, Vec<Value>)> {
    let files = entries(&upstream().join("manifests").join(system));
    assert!(files.len() >= 5, "{system} has only {} files", files.len());
    let read = |file: &std::path::PathBuf| {
        (
            file.file_name().unwrap().to_string_lossy().into_owned(),
            documents(file),
        )
    };
    files.iter().map(read).collect()
}

fn stored(case: &Case) -> Value {
    patched(case, &run(case))
}

fn cleanup_list(set: &Value) -> Vec<(String, String)> {
    let annotations = set["metadata"]["annotations"].as_object().unwrap().iter();
    let kind = |key: &str| {
        let kinds = [
            ("binding", "RoleBinding"),
            ("role", "Role"),
            ("account", "ServiceAccount"),
            ("secret", "Secret"),
        ];
        kinds
            .into_iter()
            .find(|(word, _)| key.contains(word))
            .unwrap()
            .1
            .to_owned()
    };
    let listed = annotations.filter(|(key, _)| key.starts_with("actions.github.com/cleanup-"));
    let mut list: Vec<_> = listed
        .map(|(key, name)| (kind(key), name.as_str().unwrap().to_owned()))
        .collect();
    list.sort();
    list
}

#[test]
#[ignore = "needs POOLWARDEN_UPSTREAM"]
fn every_manifest_is_admitted_quietly_with_its_spec_untouched() {
    for (file, objects) in [
        "arc-scale-sets",
        "cluster-api",
        "gardener",
        "hypershift",
        "karpenter",
        "rancher",
    ]
    .into_iter()
    .flat_map(files)
    {
        for object in objects {
            let case = Case::create(&object);
            let outcome = run(&case);
            let result = patched(&case, &outcome);
            let without_metadata = |object| edited(object, &json!({"metadata": null}));
            assert_eq!(
                without_metadata(&result),
                without_metadata(&object),
                "{file}"
            );

            let is_set = object["kind"] == "AutoscalingRunnerSet";
            let is_faulty = is_set && FAULTY_SETS.iter().any(|name| file.contains(name));
            assert_eq!(
                outcome.warnings.len(),
                usize::from(is_faulty),
                "{file}: {:?}",
                outcome.warnings
            );
            let has_pools = if file.starts_with("v1beta") {
                CLUSTER_API_POOLS.iter().any(|kind| object["kind"] == *kind)
            } else if object["apiVersion"] == "rke-machine-config.cattle.io/v1" {
                true
            } else {
                object["spec"].is_object() && !file.contains("workerless")
            };
            assert_eq!(
                result["metadata"]["annotations"][ROLLOUT_HASH].is_string(),
                has_pools,
                "{file}"
            );
            assert_eq!(stored(&Case::update(&result, &result)), result, "{file}");
        }
    }
}

#[test]
#[ignore = "needs POOLWARDEN_UPSTREAM"]
fn the_cleanup_list_names_exactly_the_protected_objects() {
    for (file, objects) in files("arc-scale-sets") {
        let is_protected =
            |object: &&Value| object["metadata"]["finalizers"] == json!([PROTECTION]);
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let mut protected: Vec<_> = objects
            .iter()
            .filter(is_protected)
            .map(|object| (text(&object["kind"]), text(&object["metadata"]["name"])))
            .collect();
        protected.sort();

        let set = objects
            .iter()
            .find(|object| object["kind"] == "AutoscalingRunnerSet")
            .unwrap();
        assert_eq!(
            cleanup_list(&stored(&Case::create(set))),
            protected,
            "{file}"
        );
        let stripped = edited(set, &json!({"metadata.annotations": null}));
        assert_eq!(
            cleanup_list(&stored(&Case::create(&stripped))),
            protected,
            "{file}, stripped"
        );
    }
}

#[test]
#[ignore = "needs POOLWARDEN_UPSTREAM"]
fn stripped_finalizers_are_added_on_create_and_never_on_update() {
    for (file, objects) in files("arc-scale-sets") {
        for object in objects {
            let expected = match object["kind"].as_str() {
                Some("AutoscalingRunnerSet") => {
                    json!(["autoscalingrunnerset.actions.github.com/finalizer"])
                }
                // Before 0.11.0 two objects have no labels, so no webhook could select them.
                _ if object["metadata"]["labels"].is_null() => Value::Null,
                _ => object["metadata"]["finalizers"].clone(),
            };
            let stripped = edited(&object, &json!({"metadata.finalizers": null}));
            assert_eq!(
                stored(&Case::create(&stripped))["metadata"]["finalizers"],
                expected,
                "{file}"
            );
            for old in [&object, &stripped] {
                assert_eq!(
                    stored(&Case::update(old, &stripped))["metadata"]["finalizers"],
                    Value::Null,
                    "{file}"
                );
            }
        }
    }
}
