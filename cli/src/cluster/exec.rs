//! Runs a kubeconfig's login command.
//!
//! kube would run it three times for one client, and a command that asks for a second factor
//! would ask three times. So it is run here, and kube gets its token or its certificate.

use std::io::{self, IsTerminal};
use std::process::{Command, Stdio};

use kube::config::{ExecConfig, ExecInteractiveMode};
use serde_json::{Value, json};

use super::error::ClusterError;
use super::objects::Read;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;

/// A client with fresh credentials.
pub(super) fn client(config: &kube::Config) -> Read<kube::Client> {
    let mut config = config.clone();
    let login = &mut config.auth_info;
    // As for kubectl, a token in the kubeconfig wins over the command.
    let has_token = login.token.is_some() || login.token_file.is_some();
    if let Some(exec) = login.exec.take().filter(|_| !has_token) {
        let status = run(&exec)?;
        login.token = status["token"].as_str().map(Into::into);
        let encoded = |key: &str| status[key].as_str().map(|pem| STANDARD.encode(pem));
        if let Some((chain, key)) = encoded("clientCertificateData").zip(encoded("clientKeyData")) {
            login.client_certificate_data = Some(chain);
            login.client_key_data = Some(key.into());
        }
    }
    Ok(kube::Client::try_from(config)?)
}

/// The `status` of the ExecCredential that the command prints. No error quotes its output.
fn run(exec: &ExecConfig) -> Read<Value> {
    let program = exec.command.as_deref().unwrap_or_default();
    let may_ask = exec.interactive_mode != Some(ExecInteractiveMode::Never);
    let is_interactive = may_ask && io::stdin().is_terminal();
    let mut info = json!({
        "apiVersion": exec.api_version,
        "kind": "ExecCredential",
        "spec": {"interactive": is_interactive},
    });
    if let Some(cluster) = &exec.cluster {
        info["spec"]["cluster"] = json!(cluster);
    }
    let variables = exec.env.iter().flatten();
    let output = Command::new(program)
        .args(exec.args.iter().flatten())
        .envs(variables.filter_map(|it| it.get("name").zip(it.get("value"))))
        .env("KUBERNETES_EXEC_INFO", info.to_string())
        .stdin(if is_interactive {
            Stdio::inherit()
        } else {
            Stdio::null()
        })
        .stderr(Stdio::inherit())
        .output();
    let failure = |what: String| {
        ClusterError::Login(format!("the kubeconfig's login command {program} {what}"))
    };
    let output = output.map_err(|error| failure(format!("cannot be run: {error}")))?;
    let printed = crate::yaml::read(&output.stdout)
        .ok()
        .filter(|_| output.status.success());
    let status = printed.and_then(|it| Some(it.roots().next()?.get("status")?.to_value()));
    status.ok_or_else(|| failure("failed; log in again, and try `kubectl auth whoami`".into()))
}
