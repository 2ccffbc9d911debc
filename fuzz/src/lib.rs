//! What the fuzz targets share. `docs/develop/robustness.md` says what each of them asserts.

pub mod canary;
pub mod gate;
pub mod mutate;
pub mod reply;
mod vocabulary;

use std::fs;
use std::path::Path;

use poolwarden::{Request, Settings};
use poolwarden_testkit::{Case, documents};
use serde::de::IgnoredAny;
use serde_json::{Value, json};

/// Writes seeds into the target's corpus, before libFuzzer reads it.
pub fn seed(target: &str, seeds: impl IntoIterator<Item = String>) {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("corpus")
        .join(target);
    fs::create_dir_all(&corpus).expect("a corpus folder");
    for (index, seed) in seeds.into_iter().enumerate() {
        fs::write(corpus.join(format!("seed-{index}")), seed).expect("a writable corpus");
    }
}

/// An update of a declared kind that uses the whole format.
pub fn every_key() -> Case {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("every-key.yaml");
    let [settings, old, new] = documents(&file).try_into().expect("three documents");
    Case::update(&old, &new).with_settings(settings)
}

/// Whether an input would mislead the checks. libFuzzer learns the strings that code compares
/// with: the canary, and the key that `serde_json`'s own types take for a raw value.
pub fn is_misleading(bytes: &[u8]) -> bool {
    canary::is_in(bytes) || String::from_utf8_lossy(bytes).contains("$serde_json::private")
}

/// Whether the policy takes both the request and the settings of a payload.
pub fn is_valid(payload: &Value) -> bool {
    Request::parse(&payload["request"].to_string()).is_ok()
        && Settings::parse(&payload["settings"].to_string()).is_ok()
}

/// Whether the bytes are one JSON value.
pub fn is_json(bytes: &[u8]) -> bool {
    serde_json::from_slice::<IgnoredAny>(bytes).is_ok()
}

/// A case as an input of the `validate` target.
pub fn payload_of(case: &Case) -> Value {
    json!({"request": case.request, "settings": case.settings, "items": case.context})
}
