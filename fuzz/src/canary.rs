//! Promise 6: a mark goes into every secret value, and must not come out in any message.

use poolwarden::Verdict;
use serde_json::Value;

/// Valid base64 of whole blocks, so that it can stand before a Secret's data.
pub const CANARY: &str = "Q2FOYVJ5";
const DECODED: &str = "CaNaRy";
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// A copy in which env values, Secret data and the applied manifest begin with the mark.
pub fn marked(value: &Value) -> Value {
    let mut value = value.clone();
    mark_secrets(&mut value);
    value
}

fn mark_secrets(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(mark_secrets),
        Value::Object(members) => {
            let is_secret = members.get("kind").is_some_and(|kind| kind == "Secret");
            for (key, member) in members {
                match (key.as_str(), member) {
                    (LAST_APPLIED, manifest) => mark(manifest),
                    ("data" | "stringData", Value::Object(data)) if is_secret => {
                        data.values_mut().for_each(mark);
                    }
                    ("env" | "dockerEnv", Value::Array(variables)) => variables
                        .iter_mut()
                        .filter_map(|variable| variable.get_mut("value"))
                        .for_each(mark),
                    (_, member) => mark_secrets(member),
                }
            }
        }
        _ => {}
    }
}

fn mark(value: &mut Value) {
    if let Value::String(text) = value {
        text.insert_str(0, CANARY);
    }
}

/// For text that has no structure: the mark goes at the start of each word.
pub fn in_every_word(bytes: &[u8]) -> Vec<u8> {
    let mut marked = Vec::new();
    let mut is_inside = false;
    for byte in bytes {
        if byte.is_ascii_alphabetic() && !is_inside {
            marked.extend(CANARY.bytes());
        }
        is_inside = byte.is_ascii_alphabetic();
        marked.push(*byte);
    }
    marked
}

pub(crate) fn is_in(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    text.contains(CANARY) || text.contains(DECODED)
}

#[track_caller]
pub fn assert_absent(text: &str) {
    assert!(!is_in(text.as_bytes()), "a secret leaves: {text}");
}

/// The mutated object is left out: it goes back to where it came from.
#[track_caller]
pub fn assert_not_said(verdict: &Verdict) {
    assert_absent(&format!("{:?}", (&verdict.findings, &verdict.forecast)));
}
