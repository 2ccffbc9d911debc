//! Against upstream's own CRDs and manifests.

use std::fs;
use std::path::PathBuf;

use poolwarden_cli::Report;
use serde_json::{Value, json};

use crate::support::{check, forecast, inputs, value, values};

fn files(folder: &str) -> Vec<String> {
    let root = PathBuf::from(
        std::env::var_os("POOLWARDEN_UPSTREAM").expect("POOLWARDEN_UPSTREAM is not set"),
    );
    // Cargo runs this in cli/, and the variable may be relative to the repository.
    let root = PathBuf::from(env!("CARGO_MANIFEST_DIR"))
        .join("..")
        .join(root);
    let systems = fs::read_dir(root.join(folder))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_dir());
    systems
        .flat_map(|system| fs::read_dir(system).unwrap())
        .map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap())
        .collect()
}

/// What the API server does with a structural schema's defaults.
fn apply_defaults(object: &mut Value, schema: &Value) {
    match object {
        Value::Array(items) => items
            .iter_mut()
            .for_each(|item| apply_defaults(item, &schema["items"])),
        Value::Object(fields) => {
            for (key, property) in schema["properties"].as_object().into_iter().flatten() {
                if let Some(default) = property
                    .get("default")
                    .filter(|_| fields.get(key).is_none_or(Value::is_null))
                {
                    fields.insert(key.clone(), default.clone());
                }
                fields
                    .get_mut(key)
                    .into_iter()
                    .for_each(|child| apply_defaults(child, property));
            }
        }
        _ => {}
    }
}

#[test]
#[ignore = "needs POOLWARDEN_UPSTREAM"]
fn a_manifest_has_the_hash_of_its_stored_form_and_no_forecast_against_it() {
    let crds: Vec<Value> = files("crds").iter().map(|text| value(text)).collect();
    let hash = |report: &Report| {
        report
            .objects
            .first()
            .and_then(|object| object.rollout_hash.clone())
    };
    let mut compared = 0;
    for manifest in files("manifests").iter().flat_map(|text| values(text)) {
        let Some(crd) = crds
            .iter()
            .find(|crd| crd["spec"]["names"]["kind"] == manifest["kind"])
        else {
            continue;
        };
        let mut stored = manifest.clone();
        apply_defaults(
            &mut stored,
            &crd["spec"]["versions"].as_array().unwrap().last().unwrap()["schema"]["openAPIV3Schema"],
        );
        stored["metadata"]["uid"] = json!("u");
        let (manifest, stored) = (manifest.to_string(), stored.to_string());
        assert_eq!(forecast(&check(&manifest, &stored)), [""; 0], "{manifest}");
        assert_eq!(
            hash(&check(&manifest, "")),
            hash(&check(&stored, &stored)),
            "{manifest}"
        );
        compared += 1;
    }
    assert!(compared > 40, "{compared}");
}

#[test]
#[ignore = "needs POOLWARDEN_UPSTREAM"]
fn fix_keeps_every_line_of_rendered_charts_and_then_changes_nothing() {
    for text in files("manifests") {
        let fixed = inputs(&text, None).fix().unwrap().1;
        let mut lines = fixed.lines();
        let lost = text.lines().find(|line| !lines.any(|kept| kept == *line));
        assert_eq!(lost, None, "{fixed}");
        assert_eq!(inputs(&fixed, None).fix().unwrap().1, fixed);
    }
}
