//! `questions-ui.yml`, the settings form of Kubewarden's UI.

use poolwarden::Rule;
use poolwarden::lookup::Resource;
use serde_json::{Value, json};

use super::rule_reference::action_names;
use super::settings_schema::schema;

pub fn questions() -> Value {
    let schema = schema();
    let lookups = Vec::from_iter(Resource::ALL.iter().map(|kind| kind.word())).join(", ");
    let general = [
        json!({
            "variable": "approval.minAffected", "label": "Approval threshold", "type": "int",
            "group": "Settings", "description": schema["$defs"]["ApprovalSpec"]["properties"]["minAffected"]["description"],
        }),
        json!({
            "variable": "lookups", "label": "Lookups", "type": "array[", "default": [],
            "group": "Settings", "description": format!("What the policy may read from the cluster: any of {lookups}."),
        }),
        json!({
            "variable": "exemptUsers", "label": "Exempt users", "type": "array[", "default": [],
            "group": "Settings", "description": schema["properties"]["exemptUsers"]["description"],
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
