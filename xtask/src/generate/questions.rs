//! `questions-ui.yml`, the settings form of Kubewarden's UI.

use poolwarden::Rule;
use serde_json::{Value, json};

use super::settings_schema::{EXEMPT_USERS, MIN_AFFECTED, action_names, lookups_description};

pub fn questions() -> Value {
    let general = [
        json!({
            "variable": "approval.minAffected", "label": "Approval threshold", "type": "int",
            "group": "Settings", "description": MIN_AFFECTED,
        }),
        json!({
            "variable": "lookups", "label": "Lookups", "type": "array[", "default": [],
            "group": "Settings", "description": lookups_description(),
        }),
        json!({
            "variable": "exemptUsers", "label": "Exempt users", "type": "array[", "default": [],
            "group": "Settings", "description": EXEMPT_USERS,
        }),
    ];
    let rules = Rule::ALL.iter().map(|&rule| {
        json!({
            "variable": format!("rules.{}", rule.id()), "label": rule.id(), "type": "enum",
            "options": action_names(rule), "default": rule.default_action().as_str(),
            "group": "Rules", "description": rule.summary(),
        })
    });
    json!({"questions": Vec::from_iter(general.into_iter().chain(rules))})
}
