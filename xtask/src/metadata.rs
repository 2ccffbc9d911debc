//! Kubewarden's policy metadata: `policy-metadata.yml`, and the JSON inside a module.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The OCI reference of this version in a repository.
pub fn tagged(repository: &str) -> String {
    format!("{repository}:v{VERSION}")
}

#[derive(Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Metadata {
    /// Only inside a module, where policy-server requires it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub protocol_version: Option<String>,
    pub rules: Vec<AdmissionRule>,
    pub annotations: BTreeMap<String, String>,
    pub mutating: bool,
    pub background_audit: bool,
    pub context_aware_resources: Vec<Grant>,
    pub execution_mode: String,
    pub policy_type: String,
    pub host_capabilities: Vec<String>,
}

#[derive(Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct AdmissionRule {
    pub api_groups: Vec<String>,
    pub api_versions: Vec<String>,
    pub resources: Vec<String>,
    pub operations: Vec<String>,
}

/// A kind that a policy may read.
#[derive(Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Grant {
    pub api_version: String,
    pub kind: String,
}

impl Metadata {
    pub fn read(path: &Path) -> Result<Self> {
        let read = || anyhow::Ok(serde_yaml::from_slice(&std::fs::read(path)?)?);
        read().with_context(|| format!("reading {}", path.display()))
    }
}
