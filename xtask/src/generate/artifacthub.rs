//! `artifacthub-pkg.yml`, with the fields that `kwctl scaffold artifacthub` derives.

use anyhow::{Context, Result};
use serde_json::{Value, json};
use serde_yaml::to_string as yaml;

use crate::metadata::{Metadata, tagged};

/// Artifact Hub requires a date, and the clock would make the file stale every day.
pub const CREATED_AT: &str = "2026-12-25T00:00:00Z";

const INSTALL: &str = "Install the Helm chart `deploy/chart`, as `docs/guide/install.md` shows. \
    Its policies fail open and select core kinds by label, which a scaffolded manifest does not.";

pub fn package(metadata: &Metadata, questions: &Value) -> Result<Value> {
    let annotation = |key: &str| {
        let value = metadata.annotations.get(key);
        value.with_context(|| format!("the metadata lacks {key}"))
    };
    let policy = |key: &str| annotation(&format!("io.kubewarden.policy.{key}"));
    Ok(json!({
        "name": policy("title")?,
        "version": policy("version")?,
        "displayName": annotation("io.artifacthub.displayName")?,
        "createdAt": CREATED_AT,
        "description": policy("description")?,
        "license": policy("license")?,
        "containersImages": [{"name": "policy", "image": tagged(policy("ociUrl")?)}],
        "keywords": Vec::from_iter(annotation("io.artifacthub.keywords")?.split(", ")),
        "install": INSTALL,
        "annotations": {
            "kubewarden/contextAwareResources": yaml(&metadata.context_aware_resources)?,
            "kubewarden/mutation": metadata.mutating.to_string(),
            "kubewarden/questions-ui": yaml(questions)?,
            "kubewarden/resources": annotation("io.artifacthub.resources")?,
            "kubewarden/rules": yaml(&metadata.rules)?,
        },
    }))
}
