//! `settings.schema.json`, for editors and linters.

use poolwarden::lookup::Resource;
use poolwarden::{Action, Rule};
use serde_json::{Value, json};

use super::files::NOTICE;

pub const MIN_AFFECTED: &str = "An update that replaces, updates in place or removes at least this many runners or nodes needs approval. Unset, forecasts only warn.";
pub const EXEMPT_USERS: &str = "Usernames that are never denied. A trailing * matches any rest.";

pub fn lookups_description() -> String {
    let names = lookup_names().join(", ");
    format!("What the policy may read from the cluster: any of {names}.")
}

fn lookup_names() -> Vec<&'static str> {
    Resource::ALL.iter().map(|kind| kind.plural()).collect()
}

pub fn action_names(rule: Rule) -> Vec<&'static str> {
    rule.actions().iter().map(|it| it.as_str()).collect()
}

pub fn schema() -> Value {
    let rules = Rule::ALL
        .iter()
        .map(|&r| (r.id().to_owned(), action_schema(r)));
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "$comment": NOTICE,
        "title": "poolwarden settings",
        "type": "object",
        "additionalProperties": false,
        "properties": {
            "rules": {
                "description": "What each rule does about its findings.",
                "type": "object",
                "additionalProperties": false,
                "properties": Value::Object(rules.collect()),
            },
            "approval": {
                "type": "object",
                "additionalProperties": false,
                "required": ["minAffected"],
                "properties": {
                    "minAffected": {"description": MIN_AFFECTED, "type": "integer", "minimum": 1},
                },
            },
            "lookups": {
                "description": lookups_description(),
                "type": "array",
                "items": {"enum": lookup_names()},
            },
            "exemptUsers": {
                "description": EXEMPT_USERS,
                "type": "array",
                "items": {"type": "string", "pattern": "^([^*]+\\*?|\\*)$"},
            },
        },
    })
}

fn action_schema(rule: Rule) -> Value {
    let mut spellings = Vec::from_iter(action_names(rule).into_iter().map(Value::from));
    // YAML 1.1 reads a bare `off` as false.
    spellings.extend(
        rule.actions()
            .contains(&Action::Off)
            .then_some(json!(false)),
    );
    json!({
        "description": rule.summary(),
        "enum": spellings,
        "default": rule.default_action().as_str(),
    })
}

#[cfg(test)]
mod tests {
    use poolwarden::Settings;

    use super::*;

    fn is_valid(settings: Value) -> bool {
        Settings::parse(&settings.to_string()).is_ok()
    }

    #[test]
    fn the_schema_and_the_policy_allow_the_same_actions() {
        let candidates = json!(["off", "warn", "deny", "fix", false, true]);
        let schema = schema();
        for (id, rule) in schema["properties"]["rules"]["properties"]
            .as_object()
            .unwrap()
        {
            for action in candidates.as_array().unwrap() {
                let listed = rule["enum"].as_array().unwrap().contains(action);
                assert_eq!(
                    is_valid(json!({"rules": {id: action}})),
                    listed,
                    "{id}: {action}"
                );
            }
        }
    }

    #[test]
    fn the_schema_and_the_policy_have_the_same_bounds() {
        let properties = &schema()["properties"];
        let minimum = &properties["approval"]["properties"]["minAffected"]["minimum"];
        let minimum = minimum.as_i64().unwrap();
        assert!(is_valid(json!({
            "approval": {"minAffected": minimum},
            "lookups": properties["lookups"]["items"]["enum"],
            "exemptUsers": ["a", "a*", "*"],
        })));
        assert!(!is_valid(json!({"approval": {"minAffected": minimum - 1}})));
        assert!(!is_valid(json!({"approval": {}})));
        assert!(!is_valid(json!({"exemptUsers": [""]})));
        assert!(!is_valid(json!({"exemptUsers": ["a*b"]})));
    }
}
