//! Files, the Kubernetes objects in them, and which old object each new one replaces.

pub(crate) mod change;
pub(crate) mod kinds;
pub(crate) mod pairing;
pub(crate) mod recognise;
pub(crate) mod settings;
pub(crate) mod source;

use serde_json::Value;

/// The namespace, which is empty if there is none, and the name.
pub(crate) fn key_of(object: &Value) -> (String, String) {
    let text = |key| {
        object["metadata"][key]
            .as_str()
            .unwrap_or_default()
            .to_owned()
    };
    (text("namespace"), text("name"))
}
