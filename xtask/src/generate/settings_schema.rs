//! `settings.schema.json`, for editors and linters.

use serde_json::Value;

use super::files::NOTICE;

pub fn schema() -> Value {
    let mut schema = poolwarden::reference::settings_schema();
    schema["$comment"] = NOTICE.into();
    schema
}

#[cfg(test)]
mod tests {
    use poolwarden::Settings;
    use serde_json::json;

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
        let schema = schema();
        let properties = &schema["properties"];
        let minimum = &schema["$defs"]["ApprovalSpec"]["properties"]["minAffected"]["minimum"];
        let minimum = minimum.as_i64().unwrap();
        assert!(is_valid(json!({
            "approval": {"minAffected": minimum},
            "lookups": properties["lookups"]["items"]["enum"],
            "exemptUsers": ["a", "a*", "*"],
        })));
        assert!(!is_valid(json!({"approval": {"minAffected": minimum - 1}})));
        assert!(is_valid(json!({"approval": {}})));
        assert!(!is_valid(json!({"exemptUsers": [""]})));
        assert!(!is_valid(json!({"exemptUsers": ["a*b"]})));
    }
}
