//! Runs the built policy the way Kubewarden does.
//!
//! [`host`] needs nothing but the module. [`server`] serves it over TLS, and
//! [`cluster`] puts a real API server in front of that.

pub mod cluster;
pub mod cluster_api;
pub mod host;
pub mod process;
pub mod server;
pub mod tls;

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;
use serde_json::Value;

/// A path below the root of the repository.
pub fn repository_path(relative: impl AsRef<Path>) -> PathBuf {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    package.parent().unwrap_or(package).join(relative)
}

/// The documents of a YAML stream.
pub fn yaml_documents(text: &str) -> Result<Vec<Value>> {
    let documents = serde_yaml::Deserializer::from_str(text).map(Value::deserialize);
    Ok(documents.collect::<Result<_, _>>()?)
}
