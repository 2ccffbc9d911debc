//! What `validate_settings` accepts, and what it says otherwise.

use poolwarden::{Action, Rule, Settings, protocol};
use serde_json::{Value, json};

fn reply(payload: &[u8]) -> Value {
    serde_json::from_slice(&protocol::validate_settings(payload)).unwrap()
}

#[test]
fn valid_settings() {
    for settings in [
        "{}",
        "null",
        r#"{"rules": null, "approval": null, "lookups": [], "exemptUsers": []}"#,
        r#"{"rules": {"finalizer-removed": "deny"}, "approval": {"minAffected": 10}, "lookups": ["secrets"], "exemptUsers": ["a", "b:*"]}"#,
    ] {
        assert_eq!(
            reply(settings.as_bytes()),
            json!({"valid": true}),
            "{settings}"
        );
    }
}

#[test]
fn every_rule_takes_its_own_actions_and_no_other() {
    for &rule in Rule::ALL {
        let with =
            |action: Value| Settings::parse(&json!({"rules": {rule.id(): action}}).to_string());
        for action in [Action::Off, Action::Warn, Action::Deny, Action::Fix] {
            let chosen = with(action.as_str().into())
                .ok()
                .map(|settings| settings.action(rule));
            assert_eq!(chosen, rule.actions().contains(&action).then_some(action));
        }
        assert_eq!(with(false.into()).unwrap().action(rule), Action::Off);
    }
}

#[test]
fn invalid_settings_name_the_cause() {
    for (settings, message) in [
        (
            r#"{"lookup": []}"#,
            r#"unknown key "lookup"; did you mean "lookups"?"#,
        ),
        (
            r#"{"rules": {"finalizer-remove": "deny"}}"#,
            r#"rules: unknown rule "finalizer-remove"; did you mean "finalizer-removed"?"#,
        ),
        (
            r#"{"rules": {"scale-bounds": "denny"}}"#,
            r#"rules.scale-bounds must be one of deny, warn, off: unknown action "denny"; did you mean "deny"?"#,
        ),
        (
            r#"{"rules": {"suspect-config/restart-polcy": "off"}}"#,
            r#"rules: unknown check of suspect-config "restart-polcy"; did you mean "restart-policy"?"#,
        ),
        (
            r#"{"rules": {"suspect-config/restart-policy": "deny"}}"#,
            r#"rules["suspect-config/restart-policy"] must be one of warn, off"#,
        ),
        (
            r#"{"rules": {"rollout": "deny"}}"#,
            "rules.rollout must be one of warn, off",
        ),
        (
            r#"{"rules": {"rollout": true}}"#,
            "rules.rollout must be one of warn, off",
        ),
        (
            r#"{"approval": {"minAffected": 0}}"#,
            "approval.minAffected must be 1 or more",
        ),
        (
            r#"{"approval": {"minAffected": "hunter2"}}"#,
            "approval.minAffected must be an integer",
        ),
        (
            r#"{"approval": {"min": 3}}"#,
            r#"approval: unknown key "min"; did you mean "minAffected"?"#,
        ),
        (
            r#"{"lookups": ["Secret"]}"#,
            r#"lookups: unknown kind "Secret"; did you mean "secrets"?"#,
        ),
        (
            r#"{"lookups": ["secrets-of-hunter2"]}"#,
            r#"lookups: unknown kind; did you mean "secrets"?"#,
        ),
        (r#"{"lookups": "secrets"}"#, "lookups must be a list"),
        (
            r#"{"exemptUsers": ["a", "*:b"]}"#,
            "exemptUsers[1] must be a username, with * only at its end",
        ),
        (r#"["hunter2"]"#, "settings must be a map"),
        (
            r#"{"a": hunter2}"#,
            "settings are not valid JSON at line 1, column 7",
        ),
    ] {
        assert_eq!(
            reply(settings.as_bytes()),
            json!({"valid": false, "message": message})
        );
    }
    assert_eq!(reply(b"\xff")["message"], "settings are not UTF-8");
}
