//! Edges that no fixture tells apart. Each test kills mutants that the others let live.

use poolwarden::{Rule, keys, limits};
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

/// The warnings about adding these annotations to a deployment's template.
fn forecast_lines(annotations: Value) -> Vec<String> {
    let change = json!({"spec.template.metadata.annotations": annotations});
    update("deployment", change).review().warnings()
}

#[test]
fn fields_fill_a_warning_up_to_the_room_for_their_count() {
    let lines = (80..110)
        .map(|length| forecast_lines(json!({"a": "1", "b".repeat(length): "1"})).remove(0));
    let (counted, whole): (Vec<_>, Vec<_>) = lines.partition(|line| line.ends_with(" and 1 more"));
    assert!(!counted.is_empty());
    assert_eq!(
        whole.iter().map(String::len).max(),
        Some(limits::WARNING_CHARS - " and 1000 more".len())
    );
}

#[test]
fn the_first_field_is_named_however_long_it_is() {
    let lines = forecast_lines(json!({"a".repeat(200): "1"}));
    let path = format!("spec.template.metadata.annotations.{}", "a".repeat(200));
    let joined = lines.concat().replace("[rollout] ", "");
    assert!(joined.contains(&path), "{lines:#?}");
}

#[test]
fn a_chart_made_set_is_known_with_or_without_its_underscores() {
    let scale_set_name = r#"metadata.labels["actions.github.com/scale-set-name"]"#;
    for (name, is_chart_made) in [("big-linux", true), ("big_linux", true), ("other", false)] {
        let edits = json!({
            "metadata.name": name,
            "metadata.finalizers": null,
            scale_set_name: "big_linux",
        });
        let stored = Case::create(&object("chart-set", edits)).stored();
        let has_finalizer = stored["metadata"]["finalizers"].is_array();
        assert_eq!(has_finalizer, is_chart_made, "{name}");
    }
}

const ACCOUNT: &str = "spec.template.spec.serviceAccountName";

/// A chart-made set that has lost its cleanup list.
fn stripped_set(edits: &Value) -> Case {
    let set = object("chart-set", json!({"metadata.annotations": null}));
    Case::create(&edited(&set, edits))
}

fn cleanup_entry(case: &Case, what: &str) -> Value {
    case.stored()["metadata"]["annotations"][format!("actions.github.com/cleanup-{what}")].clone()
}

#[test]
fn any_one_sign_shows_the_experimental_chart() {
    let manager = annotation("actions.github.com/cleanup-manager-role-name");
    for (edits, binding) in [
        (json!({ACCOUNT: "mine"}), "linux-gha-rs-manager"),
        (
            json!({ACCOUNT: "mine", manager: "linux-manager-role"}),
            "linux-manager-role",
        ),
        (
            json!({ACCOUNT: "linux-no-permission"}),
            "linux-manager-role",
        ),
        (json!({ACCOUNT: "linux-kube-mode"}), "linux-manager-role"),
    ] {
        let entry = cleanup_entry(&stripped_set(&edits), "manager-role-binding");
        assert_eq!(entry, binding, "{edits}");
    }
}

#[test]
fn an_unused_account_is_listed_only_where_a_chart_renders_it() {
    let hooks = "spec.template.spec.containers[runner].env[ACTIONS_RUNNER_CONTAINER_HOOKS].value";
    let version = r#"metadata.labels["app.kubernetes.io/version"]"#;
    let standard = "linux-gha-rs-kube-mode";
    for (account, chart, script, has_volume, is_listed) in [
        (standard, "0.13.0", "k8s-novolume/index.js", true, true),
        (standard, "0.14.1", "k8s/index.js", false, true),
        (standard, "0.14.1", "k8s/index.js", true, false),
        (standard, "0.12.1", "k8s-novolume/index.js", false, false),
        (standard, "0.14.2", "k8s-novolume/index.js", false, false),
        ("mine", "0.14.1", "k8s-novolume/index.js", false, false),
    ] {
        let volumes = has_volume.then(|| json!([{"name": "work"}]));
        let edits = json!({
            ACCOUNT: account,
            version: chart,
            hooks: script,
            "spec.template.spec.volumes": volumes,
        });
        let entry = cleanup_entry(&stripped_set(&edits), "no-permission-service-account-name");
        assert_eq!(entry.is_string(), is_listed, "{edits}");
    }
    let experimental = stripped_set(&json!({ACCOUNT: "linux-kube-mode"}));
    assert!(cleanup_entry(&experimental, "no-permission-service-account-name").is_null());
}

#[test]
fn a_cleanup_finding_points_at_its_annotation() {
    let path = annotation("actions.github.com/cleanup-manager-role-name");
    let set = object("chart-set", json!({&path: null}));
    let mut findings = Case::create(&set).review().findings.into_iter();
    let finding = findings.find(|finding| finding.rule == Rule::CleanupList);
    assert_eq!(finding.expect("a finding").path, path);
}

#[test]
fn each_avoidable_change_keeps_its_advice() {
    let change = json!({
        "spec.kubernetes.kubelet.kubeReserved.memory": "1073741824",
        "spec.provider.workers[cpu].volume.size": "53687091200",
        "spec.kubernetes.kubelet.cpuManagerPolicy": "none",
    });
    let verdict = update("shoot", change).review();
    let help = verdict.findings[0].help.join("\n");
    assert!(help.contains("only its spelling differs"), "{help}");
    assert!(help.contains("only a default is spelled out"), "{help}");
}

#[test]
fn past_the_forecasts_budget_an_input_is_named_as_a_whole() {
    let pool = |index| json!({"name": format!("p{index:0>60}"), "minimum": 1, "maximum": 1});
    let shoot = |amount: &str| {
        let own = json!({"kubernetes.kubelet.kubeReserved": {"cpu": amount, "memory": amount, "pid": amount}});
        let pools: Vec<_> = (0..500).map(|index| edited(&pool(index), &own)).collect();
        object("shoot", json!({"spec.provider.workers": pools}))
    };
    let forecast = Case::update(&shoot("1"), &shoot("2")).review().forecast;
    assert_eq!(forecast[0].fields.len(), 3);
    assert!(matches!(&forecast[499].fields[..], [whole] if whole.ends_with(".kubeReserved")));
}
