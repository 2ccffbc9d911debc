//! `deploy/chart`, bar its templates. Those only choose from `systems.yaml` and fill in the values.

use anyhow::Result;
use poolwarden::Settings;
use poolwarden_cli::deploy::{self, Deployment};
use serde_json::{Value, json};

use super::Files;
use super::files::NOTICE;
use super::policy_metadata::DESCRIPTION;
use crate::metadata::VERSION;

/// The templates repeat each rule of this kind's policies for every kind that the values declare.
const STAND_IN: &str = r#"{"kinds": [{
    "group": "example.com", "kind": "StandIn", "plural": "standins", "versions": ["v1"],
    "managed": {"ownedBy": "owner.example.com"},
    "pools": [{"name": "nodes", "inputs": [{"path": "spec", "effect": "replace"}]}]
}]}"#;

pub fn add_to(files: &mut Files, settings_schema: Value) -> Result<()> {
    let chart = json!({
        "apiVersion": "v2",
        "name": "poolwarden",
        "description": DESCRIPTION,
        "version": VERSION,
        "appVersion": VERSION,
    });
    files.add_yaml("deploy/chart/Chart.yaml", &[chart])?;
    let declared = Deployment::declared(&Settings::parse(STAND_IN)?);
    let systems = json!({"builtIn": Deployment::built_in(), "declared": declared});
    files.add_yaml("deploy/chart/systems.yaml", &[systems])?;
    let values = format!("# {NOTICE}\n\n{}", deploy::default_values());
    files.add("deploy/chart/values.yaml", values);
    let schema = serde_json::to_string_pretty(&deploy::values_schema(settings_schema))?;
    files.add("deploy/chart/values.schema.json", schema + "\n");
    Ok(())
}
