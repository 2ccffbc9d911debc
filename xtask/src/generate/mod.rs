//! Every file that follows from the registry of systems and rules.

mod artifacthub;
mod chart;
mod files;
mod input_reference;
mod kustomize;
mod policy_metadata;
mod questions;
mod rule_reference;
mod settings_schema;
mod virtual_garden;

use anyhow::Result;

pub use artifacthub::CREATED_AT;
use files::Files;

pub fn files() -> Result<Files> {
    let mut files = Files::default();
    let metadata = policy_metadata::metadata()?;
    let questions = questions::questions();
    let package = artifacthub::package(&metadata, &questions)?;
    files.add_yaml("policy-metadata.yml", &[metadata])?;
    files.add_yaml("questions-ui.yml", &[questions])?;
    files.add_yaml("artifacthub-pkg.yml", &[package])?;
    let schema = serde_json::to_string_pretty(&settings_schema::schema())?;
    files.add("settings.schema.json", schema + "\n");
    files.add("docs/reference/rules.md", rule_reference::page());
    input_reference::add_to(&mut files);
    kustomize::add_to(&mut files)?;
    virtual_garden::add_to(&mut files)?;
    chart::add_to(&mut files, settings_schema::schema())?;
    Ok(files)
}
