//! The bytes that Kubewarden hands to `validate`.

use anyhow::{Result, bail};
use serde_json::{Map, Value, json};

const REQUIRED: [&str; 5] = ["kind", "operation", "resource", "uid", "userInfo"];
const OPTIONAL: [&str; 10] = [
    "dryRun",
    "name",
    "namespace",
    "object",
    "oldObject",
    "options",
    "requestKind",
    "requestResource",
    "requestSubResource",
    "subResource",
];

/// Compact JSON with sorted keys, without the request's null and unknown keys.
pub fn payload(request: &Value, settings: &Value) -> Result<Vec<u8>> {
    let mut kept = Map::new();
    for key in REQUIRED.into_iter().chain(OPTIONAL) {
        match &request[key] {
            Value::Null if REQUIRED.contains(&key) => bail!("the request has no `{key}`"),
            Value::Null => {}
            value => drop(kept.insert(key.to_owned(), value.clone())),
        }
    }
    let mut payload = json!({"request": kept, "settings": settings_object(settings)});
    // Another package of the workspace may switch on serde_json's `preserve_order`.
    payload.sort_all_objects();
    Ok(serde_json::to_vec(&payload)?)
}

pub(super) fn settings_object(settings: &Value) -> Value {
    match settings {
        Value::Null => json!({}),
        other => other.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn null_and_unknown_request_keys_go_but_nulls_in_objects_stay() {
        let request = json!({
            "uid": "1", "userInfo": {}, "kind": {}, "resource": {}, "operation": "CREATE",
            "oldObject": null, "extra": 1, "object": {"b": null, "a": 1},
        });
        assert_eq!(
            String::from_utf8(payload(&request, &Value::Null).unwrap()).unwrap(),
            r#"{"request":{"kind":{},"object":{"a":1,"b":null},"operation":"CREATE","resource":{},"uid":"1","userInfo":{}},"settings":{}}"#
        );
    }

    #[test]
    fn an_incomplete_request_is_not_passed_on() {
        let error = payload(&json!({"kind": {}}), &Value::Null).unwrap_err();
        assert_eq!(error.to_string(), "the request has no `operation`");
    }
}
