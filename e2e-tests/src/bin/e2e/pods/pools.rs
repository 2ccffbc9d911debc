//! Pools with generated pods: each edit of `pod-edits.yaml` alone, and then a few together.

use std::collections::BTreeMap;

use fastrand::Rng;
use poolwarden_testkit::object;
use poolwarden_testkit::path::edited;
use serde_json::{Map, Value, json};

const EDITS: &str = include_str!("../../../../fixtures/pod-edits.yaml");
const COMBINATIONS: usize = 400;
const POD: &str = "spec.template.spec";
const SHARED_FIELDS: [&str; 4] = ["env", "envFrom", "resources", "volumeMounts"];

pub fn generate() -> Vec<Value> {
    let groups: BTreeMap<String, Vec<Value>> = serde_yaml::from_str(EDITS).expect("lists by name");
    let mut random = Rng::with_seed(1);
    let mut pools = Vec::new();
    for base in ["scale-set", "runner-set", "deployment"] {
        let start = object(
            base,
            json!({"spec.template.spec.volumes": [{"name": "cache", "emptyDir": {}}]}),
        );
        let edits = edits_of(base, &groups);
        pools.extend(edits.iter().map(|edit| edited(&start, edit)));
        for _ in 0..COMBINATIONS {
            let mut pool = start.clone();
            if base != "scale-set" {
                // What the controller adds depends on these, so each combination has one.
                let settings = random.choice(&groups["settings"]).expect("settings");
                pool = edited(&pool, &below(settings_path(base), settings));
            }
            for _ in 0..2 {
                pool = edited(&pool, &edits[random.usize(..edits.len())]);
            }
            pools.push(pool);
        }
    }
    pools
}

fn settings_path(base: &str) -> &'static str {
    if base == "deployment" { POD } else { "spec" }
}

fn edits_of(base: &str, groups: &BTreeMap<String, Vec<Value>>) -> Vec<Value> {
    let mut edits = Vec::new();
    let mut add =
        |group: &str, edit: &dyn Fn(&Value) -> Value| edits.extend(groups[group].iter().map(edit));
    let mut containers = vec!["containers[runner]", "initContainers[setup]"];
    containers.extend(match base {
        "scale-set" => ["containers[helper]"].as_slice(),
        "runner-set" => &["containers[docker]"],
        _ => &["containers[docker]", "sidecarContainers[helper]"],
    });
    for container in containers {
        let of_container = |edit: &Value| {
            let mut whole = json!({"image": "example.com/a:1"});
            for (key, value) in edit.as_object().into_iter().flatten() {
                whole[key] = value.clone();
            }
            below(&format!("{POD}.{container}"), &whole)
        };
        add("container", &of_container);
        for field in SHARED_FIELDS {
            add(field, &|value| of_container(&json!({field: value})));
        }
    }
    let volume = |volume: Value| below(POD, &json!({"volumes[9]": volume}));
    add("volumes", &|item| volume(item.clone()));
    add("claims", &|spec| {
        volume(json!({"name": "data", "ephemeral": {"volumeClaimTemplate": {"spec": spec}}}))
    });
    add("template", &|edit| below("spec.template", edit));
    if base == "deployment" {
        let of_docker = [
            ("env", "dockerEnv"),
            ("resources", "dockerdContainerResources"),
            ("volumeMounts", "dockerVolumeMounts"),
        ];
        for (group, field) in SHARED_FIELDS
            .map(|it| (it, it))
            .into_iter()
            .chain(of_docker)
        {
            add(group, &|value| below(POD, &json!({field: value})));
        }
    } else {
        add("podTemplate", &|edit| below("spec.template", edit));
    }
    if base == "runner-set" {
        add("claims", &|spec| {
            json!({
                "spec.volumeClaimTemplates": [{"metadata": {"name": "data"}, "spec": spec}],
                "spec.template.spec.containers[runner].volumeMounts": [{"name": "data", "mountPath": "/data"}],
            })
        });
    }
    if base != "scale-set" {
        add("settings", &|edit| below(settings_path(base), edit));
    }
    edits
}

fn below(path: &str, edit: &Value) -> Value {
    let members = edit.as_object().into_iter().flatten();
    Value::Object(Map::from_iter(
        members.map(|(key, value)| (format!("{path}.{key}"), value.clone())),
    ))
}
