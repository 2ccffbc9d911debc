//! Packages the chart, and pushes it beside the module.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use crate::metadata::VERSION;

/// The module and the chart cannot share a repository: Helm would take the module's tag for a version.
pub fn push(chart: &Path, registry: &str, module: &str, plain_http: bool) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let archive = package(chart, module, scratch.path())?;
    let repository = format!("oci://{}/charts", registry.trim_end_matches('/'));
    let plain_http = plain_http.then_some("--plain-http");
    run(Command::new("helm")
        .arg("push")
        .arg(archive)
        .arg(&repository)
        .args(plain_http))?;
    let flag = plain_http
        .map(|flag| format!(" {flag}"))
        .unwrap_or_default();
    println!(
        "To install: helm install poolwarden {repository}/poolwarden --version {VERSION} --namespace kubewarden{flag}"
    );
    Ok(())
}

/// With the module's URL as the default, so that an install needs no values.
fn package(chart: &Path, module: &str, scratch: &Path) -> Result<PathBuf> {
    const UNSET: &str = "\nmodule: \"\"\n";
    let copy = scratch.join("chart");
    run(Command::new("cp").arg("-R").arg(chart).arg(&copy))?;
    let values = fs::read_to_string(copy.join("values.yaml"))?;
    ensure!(
        values.contains(UNSET),
        "the chart's values have no empty module"
    );
    let values = values.replace(UNSET, &format!("\nmodule: {}\n", json!(module)));
    fs::write(copy.join("values.yaml"), values)?;
    run(Command::new("helm")
        .current_dir(scratch)
        .args(["package", "chart"]))?;
    Ok(scratch.join(format!("poolwarden-{VERSION}.tgz")))
}

fn run(command: &mut Command) -> Result<()> {
    let name = command.get_program().display().to_string();
    let output = command
        .output()
        .with_context(|| format!("starting {name}"))?;
    ensure!(
        output.status.success(),
        "{name} failed: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(())
}
