//! Policies served over TLS on loopback, by Kubewarden's policy-server or by the test host.

mod https;
mod real;
mod test_host;

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ureq::Agent;

use crate::cluster::{Cluster, User};
use crate::host::{Module, built_module_path};
use crate::process::{Daemon, is_on_path};
use crate::tls::Identity;

/// A module, and the program that serves it.
pub enum Implementation {
    Real(PathBuf),
    TestHost(Module),
}

impl Implementation {
    /// Serves the built module.
    pub fn detect() -> Result<Self> {
        Self::detect_for(built_module_path())
    }

    /// The real policy-server if it is on PATH. It takes only an annotated module.
    pub fn detect_for(module: PathBuf) -> Result<Self> {
        Ok(if is_on_path(real::PROGRAM) {
            Self::Real(std::path::absolute(module)?)
        } else {
            Self::TestHost(Module::load(&module)?)
        })
    }
}

impl fmt::Display for Implementation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Real(_) => "Kubewarden's policy-server",
            Self::TestHost(_) => "the test host",
        })
    }
}

/// What a server needs to know of a ClusterAdmissionPolicy.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Policy {
    pub name: String,
    pub settings: Value,
    pub mutating: bool,
    pub mode: Mode,
    pub context_aware_resources: Vec<Grant>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    #[default]
    Protect,
    Monitor,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Grant {
    pub api_version: String,
    pub kind: String,
}

impl Policy {
    pub fn mutating(name: &str, settings: Value) -> Self {
        Self {
            name: name.to_owned(),
            settings,
            mutating: true,
            ..Self::default()
        }
    }

    pub fn from_manifest(manifest: &Value) -> Result<Self> {
        Ok(Self {
            name: String::deserialize(&manifest["metadata"]["name"])?,
            ..Self::deserialize(&manifest["spec"])?
        })
    }
}

/// Stops serving when dropped.
pub struct PolicyServer {
    port: u16,
    running: Running,
}

enum Running {
    Real(Daemon),
    TestHost { _listener: https::Listener },
}

impl PolicyServer {
    /// Fails if a policy's settings are invalid. Lookups go to the cluster.
    pub fn start(
        cluster: &Cluster,
        implementation: &Implementation,
        policies: &[Policy],
    ) -> Result<Self> {
        match implementation {
            Implementation::Real(module) => {
                let command = cluster.command(real::PROGRAM, User::PolicyServer);
                let policies =
                    Vec::from_iter(policies.iter().map(|it| (module.clone(), it.clone())));
                Self::start_real(command, cluster.folder(), &cluster.identity, &policies)
            }
            Implementation::TestHost(module) => {
                let _listener = test_host::start(cluster, module, policies)?;
                let port = _listener.port();
                let running = Running::TestHost { _listener };
                Ok(Self { port, running })
            }
        }
    }

    /// Starts Kubewarden's policy-server by this command, with its files below `folder`. Each
    /// policy comes with the absolute path of its module.
    pub fn start_real(
        command: Command,
        folder: &Path,
        identity: &Identity,
        policies: &[(PathBuf, Policy)],
    ) -> Result<Self> {
        let (port, daemon) = real::start(command, folder, identity, policies)?;
        let running = Running::Real(daemon);
        Ok(Self { port, running })
    }

    /// Its host and port.
    pub fn address(&self) -> String {
        format!("127.0.0.1:{}", self.port)
    }

    /// The endpoint is `validate` or `audit`.
    pub fn url(&self, endpoint: &str, policy: &str) -> String {
        format!("https://{}/{endpoint}/{policy}", self.address())
    }

    /// The test host logs nothing.
    pub fn log(&self) -> Result<String> {
        match &self.running {
            Running::Real(daemon) => daemon.log(),
            Running::TestHost { .. } => Ok(String::new()),
        }
    }
}

/// Sends an AdmissionRequest to a [`PolicyServer::url`], and gives the AdmissionResponse.
pub fn review(client: &Agent, url: &str, request: &Value) -> Result<Value> {
    let post = client.post(url).content_type("application/json");
    let mut reply = post.send(admission_review("request", request))?;
    let body = reply.body_mut().read_to_string()?;
    ensure!(reply.status() == 200, "{url}: {}: {body}", reply.status());
    let mut review: Value = serde_json::from_str(&body)?;
    let response = review.get_mut("response").map(Value::take);
    response.with_context(|| format!("{url} gave no response: {body}"))
}

fn admission_review(part: &str, content: &Value) -> String {
    json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", part: content})
        .to_string()
}
