//! The policy's findings about an object at rest.

use poolwarden::lookup::Lookups;
use poolwarden::{Finding, Request, Settings};
use serde_json::{Value, json};

/// Asks what Kubewarden's audit scanner would: a CREATE by nobody, under the object's own uid.
/// The policy then trusts the baseline that the object holds.
pub(crate) fn audit(
    object: &Value,
    settings: &Settings,
    lookups: &mut dyn Lookups,
) -> Vec<Finding> {
    let api_version = object["apiVersion"].as_str().unwrap_or_default();
    let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
    let mut request = json!({
        "operation": "CREATE",
        "kind": {"group": group, "version": version, "kind": object["kind"]},
        "name": object["metadata"]["name"],
        "namespace": object["metadata"]["namespace"],
        "userInfo": {},
        "object": object,
    });
    // A tidied dump lacks the uid.
    if let Some(Value::Object(metadata)) = request.pointer_mut("/object/metadata") {
        request["uid"] = metadata.entry("uid").or_insert(json!("unknown")).clone();
    }
    match Request::parse(&request.to_string()) {
        Ok(request) => poolwarden::review(&request.strict(), settings, lookups).findings,
        Err(_) => Vec::new(),
    }
}
