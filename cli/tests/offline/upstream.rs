//! Against upstream's own CRDs and manifests.

use std::fs;

use poolwarden_cli::Report;
use poolwarden_testkit::upstream::{crd_schema, guarded_crds, upstream_files};
use serde_json::{Value, json};

use crate::support::{check, forecast, inputs, values};

fn manifests() -> Vec<String> {
    let files = upstream_files("manifests").into_iter();
    files
        .map(|file| fs::read_to_string(file).unwrap())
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
    let crds = guarded_crds();
    let hash = |report: &Report| {
        report
            .objects
            .first()
            .and_then(|object| object.rollout_hash.clone())
    };
    let mut compared = 0;
    for manifest in manifests().iter().flat_map(|text| values(text)) {
        let Some(schema) = crds.iter().find_map(|crd| crd_schema(crd, &manifest)) else {
            continue;
        };
        let mut stored = manifest.clone();
        apply_defaults(&mut stored, schema);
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
    for text in manifests() {
        let fixed = inputs(&text, None).fix().unwrap().1;
        let mut lines = fixed.lines();
        let lost = text.lines().find(|line| !lines.any(|kept| kept == *line));
        assert_eq!(lost, None, "{fixed}");
        assert_eq!(inputs(&fixed, None).fix().unwrap().1, fixed);
    }
}
