//! Edges that no fixture tells apart. Each test kills mutants that the others let live.

use poolwarden::{keys, limits};
use poolwarden_testkit::path::edited;
use poolwarden_testkit::{Case, object, summary};
use serde_json::{Value, json};

fn update(base: &str, change: Value) -> Case {
    let old = object(base, json!({}));
    Case::update(&old, &edited(&old, &change))
}

fn annotation(key: &str) -> String {
    format!("metadata.annotations[\"{key}\"]")
}

#[test]
fn only_a_sure_and_strong_enough_rollout_delivers_credentials() {
    let secret = |data: &str| object("github-secret", json!({"data.github_token": data}));
    let tracking = |case: Case, data| {
        case.with_settings(json!({"lookups": ["secrets"]}))
            .with_context(&[secret(data)])
    };
    let as_proxy = json!({
        "spec.githubConfigSecret": "other",
        "spec.proxy.https.credentialSecretRef": "github-auth",
    });
    for (given, change, forecast) in [
        (
            json!({}),
            json!({"spec.template.spec.volumes": []}),
            "listener restart may 1, runners replace may 20",
        ),
        (
            as_proxy,
            json!({"spec.ephemeralRunnerMetadata.labels.a": "b"}),
            "listener restart will 1, runners new-only will 20",
        ),
    ] {
        let consent = json!({annotation(keys::TRACK_CREDENTIALS): "warn"});
        let set = edited(&object("scale-set", given), &consent);
        let old = tracking(Case::create(&set), "b25l").stored();
        let case = tracking(Case::update(&old, &edited(&old, &change)), "dHdv");
        assert_eq!(summary(&case.review().forecast), forecast);
        let baseline = |set: &Value| set["metadata"]["annotations"][keys::CREDENTIALS_HASH].clone();
        assert!(baseline(&old).is_string());
        assert_eq!(baseline(&case.stored()), baseline(&old), "{forecast}");
    }
}

#[test]
fn an_empty_value_is_shown_in_words() {
    let change = json!({"spec.template.spec.containers[runner].image": ""});
    let warnings = update("runner-set", change).review().warnings();
    let says = |warning: &String| warning.ends_with("example.com/runner:1 -> (empty)");
    assert!(warnings.iter().any(says), "{warnings:#?}");
}

/// The first warning about adding these annotations to a deployment's template.
fn forecast_line(annotations: Value) -> String {
    let change = json!({"spec.template.metadata.annotations": annotations});
    update("deployment", change).review().warnings().remove(0)
}

#[test]
fn fields_fill_a_warning_up_to_the_room_for_their_count() {
    let lines = (80..110).map(|length| forecast_line(json!({"a": "1", "b".repeat(length): "1"})));
    let (counted, whole): (Vec<_>, Vec<_>) = lines.partition(|line| line.ends_with(" and 1 more"));
    assert!(!counted.is_empty());
    assert_eq!(
        whole.iter().map(String::len).max(),
        Some(limits::WARNING_CHARS - " and 1000 more".len())
    );
}

#[test]
fn the_first_field_is_named_however_long_it_is() {
    let line = forecast_line(json!({"a".repeat(200): "1"}));
    assert!(line.contains("annotations.aaa"), "{line}");
}
