//! Kubewarden's own policy-server.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use serde_json::{Value, json};

use super::Policy;
use crate::process::{Daemon, free_ports};
use crate::tls::Identity;

pub(super) const PROGRAM: &str = "policy-server";

pub(super) fn start(
    mut command: Command,
    parent: &Path,
    identity: &Identity,
    policies: &[(PathBuf, Policy)],
) -> Result<(u16, Daemon)> {
    let [port, probe_port] = free_ports()?;
    let folder = parent.join(format!("{PROGRAM}-{port}"));
    fs::create_dir_all(&folder)?;
    let entries = policies.iter().map(|(module, policy)| {
        let entry = json!({
            "module": format!("file://{}", module.display()),
            "policyMode": policy.mode,
            "allowedToMutate": policy.mutating,
            "settings": policy.settings,
            "contextAwareResources": policy.context_aware_resources,
            // What the controller gives every cluster-wide policy.
            "hostCapabilities": ["*"],
        });
        (policy.name.clone(), entry)
    });
    let entries = Value::Object(entries.collect());
    fs::write(folder.join("policies.yml"), entries.to_string())?;
    // Without this it would contact Sigstore's public service.
    fs::write(folder.join("no-trust.json"), "{}")?;

    command
        .current_dir(&folder)
        .args(["--addr=127.0.0.1", "--sigstore-trust-config=no-trust.json"])
        .arg(format!("--port={port}"))
        .arg(format!("--readiness-probe-port={probe_port}"))
        .arg("--cert-file")
        .arg(&identity.certificate_file)
        .arg("--key-file")
        .arg(&identity.key_file);
    let (client, url) = (identity.client(), format!("https://127.0.0.1:{port}"));
    let answers = || client.get(&url).call().is_ok();
    Ok((port, Daemon::start(&mut command, &folder, answers)?))
}
