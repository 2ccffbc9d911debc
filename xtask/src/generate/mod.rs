//! Every file that follows from the registry of systems and rules.

mod artifacthub;
mod deploy;
mod files;
mod input_reference;
mod policy_metadata;
mod questions;
mod rule_reference;
mod settings_schema;

use std::collections::BTreeMap;

use anyhow::Result;
use poolwarden::lookup::Resource;
use poolwarden::registry::Kind;

use crate::metadata::{AdmissionRule, Grant};
use files::Files;

/// A placeholder: the project publishes no module.
const REPOSITORY: &str = "registry.example.com/poolwarden";
const CREATE_AND_UPDATE: &[&str] = &["CREATE", "UPDATE"];

pub fn files() -> Result<Files> {
    let mut files = Files::default();
    let metadata = policy_metadata::metadata();
    let questions = questions::questions();
    let package = artifacthub::package(&metadata, &questions)?;
    files.add_yaml("policy-metadata.yml", &[metadata])?;
    files.add_yaml("questions-ui.yml", &[questions])?;
    files.add_yaml("artifacthub-pkg.yml", &[package])?;
    let schema = serde_json::to_string_pretty(&settings_schema::schema())?;
    files.add("settings.schema.json", schema + "\n");
    files.add("docs/reference/rules.md", rule_reference::page());
    input_reference::add_to(&mut files);
    deploy::add_to(&mut files)?;
    Ok(files)
}

/// One rule for each API group and version.
fn admission_rules<'a>(
    kinds: impl IntoIterator<Item = &'a Kind>,
    operations: &[&str],
) -> Vec<AdmissionRule> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for kind in kinds {
        let plurals = groups.entry((kind.group, kind.version)).or_default();
        plurals.push(kind.plural.to_owned());
    }
    let rules = groups.into_iter().map(|((group, version), mut resources)| {
        resources.sort();
        resources.dedup();
        AdmissionRule {
            api_groups: vec![group.to_owned()],
            api_versions: vec![version.to_owned()],
            resources,
            operations: operations.iter().map(ToString::to_string).collect(),
        }
    });
    rules.collect()
}

/// Sorted, as Kubewarden keeps them.
fn grants(resources: &[Resource]) -> Vec<Grant> {
    let mut grants = Vec::from_iter(resources.iter().map(|resource| Grant {
        api_version: resource.api_version().to_owned(),
        kind: resource.kind().to_owned(),
    }));
    grants.sort();
    grants
}
