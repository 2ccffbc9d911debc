//! Reads a chart's YAML files. One that cannot be read counts as empty, and Helm names its fault.

use std::fs;
use std::path::Path;

use serde_json::Value;

pub fn read_value(file: &Path) -> Value {
    first_value(&fs::read(file).unwrap_or_default())
}

pub fn first_value(bytes: &[u8]) -> Value {
    let stream = crate::yaml::read(bytes).ok();
    let root = stream.as_ref().and_then(|stream| stream.roots().next());
    root.map(|root| root.to_value()).unwrap_or_default()
}
