//! Any payload for `validate_settings`.

#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use poolwarden::lookup::Resource;
use poolwarden::{Action, Rule, Settings, protocol};
use poolwarden_fuzz::{canary, is_json, is_misleading, mutate, seed};
use poolwarden_testkit::{Case, cases, examples};
use serde::Deserialize;
use serde_json::{Value, json};

static EXAMPLES: LazyLock<Vec<Case>> = LazyLock::new(examples);
static SCHEMA: LazyLock<Value> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../settings.schema.json")).expect("JSON")
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Reply {
    valid: bool,
    message: Option<String>,
}

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate::json_lines(data, size, max_size, seed)
});

fuzz_target!(init: seed("validate_settings", seeds()), |bytes: &[u8]| {
    if is_misleading(bytes) {
        return;
    }
    let refusal = refusal_of(bytes);
    let marked = canary::in_every_word(bytes);
    if !is_json(&marked) {
        canary::assert_absent(&refusal_of(&marked).expect("what is no JSON is refused"));
    }
    if refusal.is_none() {
        let written: Value = serde_json::from_slice(bytes).expect("valid settings are JSON");
        mean_what_they_say(&written);
        // An input picks its own example, so that a finding can be replayed.
        let example = EXAMPLES[bytes.len() % EXAMPLES.len()].clone();
        example.with_settings(written).review();
    }
});

fn seeds() -> impl Iterator<Item = String> {
    let each_action = Rule::ALL.iter().flat_map(|rule| {
        let actions = rule.actions().iter();
        actions.map(|action| json!({"rules": {rule.id(): action.as_str()}}))
    });
    let everything = json!({
        "rules": {"rollout": false},
        "approval": {"minAffected": 10},
        "lookups": Resource::ALL.iter().map(|resource| resource.word()).collect::<Vec<_>>(),
        "exemptUsers": ["system:serviceaccount:ops:*"],
    });
    let of_cases = cases().into_iter().map(|case| case.settings);
    let all = of_cases.chain(each_action).chain([everything]);
    all.map(|settings| settings.to_string())
}

fn refusal_of(bytes: &[u8]) -> Option<String> {
    let reply = protocol::validate_settings(bytes);
    let reply: Reply = serde_json::from_slice(&reply).expect("a well-formed reply");
    assert_eq!(reply.valid, reply.message.is_none());
    let message = reply.message?;
    assert!(!message.is_empty(), "a refusal without a reason");
    assert!(!message.contains(char::is_control), "{message:?}");
    Some(message)
}

/// Nothing that was accepted is ignored.
fn mean_what_they_say(written: &Value) {
    let settings = Settings::parse(&written.to_string()).expect("valid in any spelling");
    let members = |value: &Value| {
        assert!(value.is_object() || value.is_null(), "{value} is no map");
        value.as_object().cloned().unwrap_or_default()
    };
    for key in members(written).keys() {
        assert!(SCHEMA["properties"].get(key).is_some(), "{key} is ignored");
    }
    for (id, word) in members(&written["rules"]) {
        if let Some(check) = poolwarden::ConfigCheck::from_id(&id) {
            check.expect("a known check");
            continue;
        }
        let rule = Rule::from_id(&id).expect("a known rule");
        let action = settings.action(rule);
        assert!(rule.actions().contains(&action));
        assert!(word == action.as_str() || (word == false && action == Action::Off));
    }
    let approval = &written["approval"];
    let known = &SCHEMA["$defs"]["ApprovalSpec"]["properties"];
    assert!(members(approval).keys().all(|key| known.get(key).is_some()));
    if !approval.is_null() && settings.action(Rule::RolloutApproval) != Action::Off {
        let threshold = settings.min_affected().expect("approval is ignored");
        assert!(threshold > 0);
        assert_eq!(
            approval["minAffected"].as_f64().unwrap_or(10.0),
            threshold as f64
        );
    }
    let lookups = settings.lookups().iter().map(|resource| resource.word());
    // The other words name declared kinds.
    let has_kinds = written["kinds"].is_array();
    assert!(has_kinds || lookups.eq(written["lookups"].as_array().into_iter().flatten()));
}
