//! Pushes the module to an OCI registry, with kwctl if it is on PATH, else with oras.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use crate::metadata::{Metadata, tagged};

const CONFIG_TYPE: &str = "application/vnd.wasm.config.v1+json";
const LAYER_TYPE: &str = "application/vnd.wasm.content.layer.v1+wasm";

/// Gives the module's URL.
pub fn run(module: &str, metadata: &Path, registry: &str, plain_http: bool) -> Result<String> {
    let reference = reference(registry)?;
    let metadata = Metadata::read(metadata)?;
    let scratch = tempfile::tempdir()?;
    // The layer's title is this file name, so that it tells nothing about this machine.
    fs::copy(module, scratch.path().join("policy.wasm"))
        .with_context(|| format!("reading {module}"))?;

    let mut tool = kwctl(scratch.path(), &reference, plain_http)?;
    let mut status = tool.status();
    if matches!(&status, Err(error) if error.kind() == ErrorKind::NotFound) {
        tool = oras(scratch.path(), &reference, plain_http, &metadata)?;
        status = tool.status();
    }
    let name = tool.get_program().display();
    let status = status.with_context(|| format!("starting {name}; kwctl or oras is needed"))?;
    ensure!(status.success(), "{name} could not push {reference}");
    println!("Pushed with {name}: registry://{reference}");
    Ok(format!("registry://{reference}"))
}

fn reference(registry: &str) -> Result<String> {
    let registry = registry.trim_end_matches('/');
    ensure!(
        !registry.is_empty() && !registry.contains("://"),
        "set REGISTRY to a host and an optional path, such as registry.example.com/policies"
    );
    Ok(tagged(&format!("{registry}/poolwarden")))
}

fn kwctl(scratch: &Path, reference: &str, plain_http: bool) -> Result<Command> {
    let mut command = Command::new("kwctl");
    command.current_dir(scratch).arg("push");
    if plain_http {
        let sources = json!({"insecure_sources": [reference.split('/').next()]});
        fs::write(scratch.join("sources.json"), sources.to_string())?;
        command.arg("--sources-path=sources.json");
    }
    command.args(["policy.wasm", &format!("registry://{reference}")]);
    Ok(command)
}

/// Makes the manifest that kwctl would.
fn oras(scratch: &Path, reference: &str, plain_http: bool, metadata: &Metadata) -> Result<Command> {
    fs::write(scratch.join("config.json"), "{}")?;
    let mut command = Command::new("oras");
    command
        .current_dir(scratch)
        .args(["push", reference, &format!("policy.wasm:{LAYER_TYPE}")])
        .arg(format!("--config=config.json:{CONFIG_TYPE}"))
        .args(plain_http.then_some("--plain-http"));
    for (key, value) in &metadata.annotations {
        if value.lines().count() <= 1 {
            command.arg(format!("--annotation={key}={}", value.trim()));
        }
    }
    Ok(command)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_registry_is_a_host_and_an_optional_path() {
        let pushed = reference("registry.example.com/policies/").unwrap();
        assert!(pushed.starts_with("registry.example.com/policies/poolwarden:v"));
        for wrong in ["", "registry://registry.example.com"] {
            assert!(
                reference(wrong)
                    .unwrap_err()
                    .to_string()
                    .contains("REGISTRY")
            );
        }
    }
}
