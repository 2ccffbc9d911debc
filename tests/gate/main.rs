//! No pool is lost past the gate by accident: not by scaling, by deleting an owner, in a freeze,
//! or on an old token.

mod brakes;
mod freeze;
mod history;
mod owners;
mod record;
mod scale;

use poolwarden::lookup::Resource;
use poolwarden_testkit::Case;
use poolwarden_testkit::path::edited;
use serde_json::{Value, json};

const TOKENS: &str = r#"metadata.annotations["poolwarden.io/approve-rollout"]"#;
const PROTECT: &str = r#"metadata.annotations["poolwarden.io/protect"]"#;
const VERSION: &str = "spec.template.spec.version";

fn approval() -> Value {
    json!({"approval": {}})
}

/// With the lookups that the approval add-on turns on.
fn seeing(settings: Value) -> Value {
    let pools = Resource::ALL.iter().filter(|it| **it != Resource::Secrets);
    edited(
        &settings,
        &json!({"lookups": Vec::from_iter(pools.map(|it| it.word()))}),
    )
}

fn update(old: &Value, change: Value, settings: &Value) -> Case {
    Case::update(old, &edited(old, &change)).with_settings(settings.clone())
}

#[track_caller]
fn passes(case: &Case) -> bool {
    case.review().allowed()
}

#[track_caller]
fn denial(case: &Case) -> String {
    case.review().denial().expect("a denial")
}

/// The value that the denial asks for.
#[track_caller]
fn printed(case: &Case) -> String {
    let value = case.review().approval_annotation.expect("a value");
    assert!(denial(case).contains(&value));
    value
}

#[track_caller]
fn says(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in {text}");
}
