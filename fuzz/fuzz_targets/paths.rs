//! Any text as the path of a declared row, and the same text's lines as the keys of one.

#![no_main]

use libfuzzer_sys::fuzz_target;
use poolwarden::Settings;
use poolwarden_fuzz::{is_misleading, seed};
use poolwarden_testkit::Case;
use serde_json::{Value, json};

/// The format's limits.
const MOST_STEPS: usize = 16;
const MOST_CHARACTERS: usize = 200;

fuzz_target!(init: seed("paths", seeds()), |text: &str| {
    if !is_misleading(text.as_bytes()) {
        reads_safely(text);
        reads_only_its_keys(&Vec::from_iter(text.lines()));
    }
});

fn seeds() -> impl Iterator<Item = String> {
    let texts = [
        "spec.pods[runner].image",
        "spec.pods[0]",
        r#"metadata.labels["example.com/key"]"#,
        "template\nexample.com/key\n0",
    ];
    texts.into_iter().map(str::to_owned)
}

fn reads_safely(path: &str) {
    let settings = declaring(path);
    if let Err(refusal) = Settings::parse(&settings.to_string()) {
        let message = refusal.to_string();
        assert!(message.starts_with("kinds[0]"), "no place in {message:?}");
        assert!(!message.contains(char::is_control), "{message:?}");
        return;
    }
    let spec = |image| json!({"pods": [{"name": "runner", "image": image}]});
    rolls(&settings, spec("old"), spec("new"));
}

/// Any key can be written in quotes, unless it holds the closing mark.
fn reads_only_its_keys(keys: &[&str]) {
    let steps = keys.iter().map(|key| format!("[\"{key}\"]"));
    let path = format!("spec{}", String::from_iter(steps));
    let is_writable = |key: &&str| !key.contains("\"]") && !key.contains(char::is_control);
    let is_in_limits = keys.len() < MOST_STEPS && path.chars().count() <= MOST_CHARACTERS;
    let Some((last, parents)) = keys.split_last() else {
        return;
    };
    if !is_in_limits || !keys.iter().all(is_writable) {
        return;
    }
    let spec = |own: &str, neighbours: &str| {
        let leaf = json!({*last: own, format!("{last}x"): neighbours});
        parents
            .iter()
            .rfold(leaf, |inner, key| json!({*key: inner}))
    };
    let settings = &declaring(&path);
    let misses = !rolls(settings, spec("old", "same"), spec("new", "same"));
    assert!(!misses, "{path} does not read its value");
    let strays = rolls(settings, spec("same", "old"), spec("same", "new"));
    assert!(!strays, "{path} reads a neighbour");
}

fn declaring(path: &str) -> Value {
    json!({"kinds": [{
        "group": "example.com", "kind": "Fleet", "plural": "fleets", "versions": ["v1"],
        "pools": [{"name": "nodes", "inputs": [{"path": path, "effect": "replace", "print": true}]}],
    }]})
}

fn rolls(settings: &Value, old: Value, new: Value) -> bool {
    let [old, new] = [old, new].map(|spec| {
        let metadata = json!({"name": "shop", "labels": {"example.com/key": "value"}});
        json!({"apiVersion": "example.com/v1", "kind": "Fleet", "metadata": metadata, "spec": spec})
    });
    let case = Case::update(&old, &new).with_settings(settings.clone());
    !case.review().forecast.is_empty()
}
