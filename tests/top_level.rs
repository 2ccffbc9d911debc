//! A kind whose configuration is at the top level, with no `spec`.

use poolwarden::limits;
use poolwarden_testkit::path::edited;
use poolwarden_testkit::{Case, summary};
use serde_json::{Value, json};

fn machine() -> Value {
    json!({
        "apiVersion": "example.com/v1", "kind": "Machine",
        "metadata": {"name": "a", "namespace": "b"}, "size": "small",
    })
}

fn update(old: &Value, change: Value) -> Case {
    let kind = json!({
        "group": "example.com", "kind": "Machine", "plural": "machines", "versions": ["v1"],
        "pools": [{"name": "nodes", "inputs": [{"path": "*", "effect": "replace"}]}],
    });
    Case::update(old, &edited(old, &change))
        .with_settings(json!({"kinds": [kind], "approval": {"minAffected": 1}}))
}

#[test]
fn every_top_level_field_is_an_input() {
    let verdict = update(&machine(), json!({"size": null, "disk.type": "ssd"})).review();
    assert_eq!(summary(&verdict.forecast), "nodes replace will");
    assert_eq!(verdict.forecast[0].fields, ["disk.type", "size"]);
    assert!(!verdict.allowed());

    let neutral = json!({"metadata.labels.a": "b", "status.ready": true, "zone": ""});
    assert_eq!(update(&machine(), neutral).review().warnings(), [""; 0]);
}

#[test]
fn the_token_of_an_unreadable_object_holds_its_top_level_fields() {
    let half = vec![0; limits::SECTION_VALUES / 2];
    let unreadable = edited(&machine(), &json!({"one": half, "other": half}));
    let verdict = |change| update(&unreadable, change).review();
    let [large, huge] = ["large", "huge"].map(|size| verdict(json!({"size": size})));
    assert!(large.denial().unwrap().contains("cannot be sized"));
    assert_ne!(large.approval_token, huge.approval_token);
    assert!(verdict(json!({"metadata.labels.a": "b"})).allowed());
}
