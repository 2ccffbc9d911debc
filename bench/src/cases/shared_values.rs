//! Updates of one long value that every pool reads through `else`.

use poolwarden_testkit::Case;
use serde_json::json;

use super::subject::{Subject, list, name};

/// A Cluster whose class is named as in v1beta1. The two names differ only at their ends.
pub fn class(pools: usize, bytes: usize) -> Case {
    let pool = |index| json!({"name": name(index), "class": "general", "replicas": 3});
    let [old, new] = [1, 2].map(|side| {
        let topology = json!({
            "class": format!("{}{side}", "x".repeat(bytes)),
            "version": "v1.33.4",
            "workers": {"machineDeployments": list(pools, pool)},
        });
        Subject::cluster().with("/spec/topology", topology)
    });
    old.update_to(&new)
}

/// A declared kind whose pools hash a shared script, and one of `images` images each.
pub fn script(pools: usize, images: usize, bytes: usize) -> Case {
    let pool = |index| json!({"name": name(index), "image": name(index % images), "size": 3});
    let [old, new] = [1, 2].map(|side| {
        json!({
            "apiVersion": "example.com/v1",
            "kind": "Fleet",
            "metadata": {"name": "shop", "namespace": "retail"},
            "spec": {"groups": list(pools, pool), "script": format!("{}{side}", "x".repeat(bytes))},
        })
    });
    Case::update(&old, &new).with_settings(json!({"kinds": [{
        "group": "example.com",
        "kind": "Fleet",
        "plural": "fleets",
        "versions": ["v1"],
        "pools": [{
            "each": "spec.groups",
            "count": [".size"],
            "inputs": [
                {"path": ".image", "effect": "replace"},
                {"path": ".script", "else": "spec.script", "effect": "replace", "print": true},
            ],
        }],
    }]}))
}
