//! Installs Cluster API from its Go module: the CRDs, the controllers and their webhooks.

use std::fs;
use std::net::TcpStream;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::cluster::{Cluster, User, schemaless_crd};
use crate::process::{Daemon, free_ports};
use crate::yaml_documents;

/// The name under which the controllers' program is on PATH.
const PROGRAM: &str = "cluster-api-controllers";
const COMPONENTS: [&str; 3] = ["core", "bootstrap/kubeadm", "controlplane/kubeadm"];
/// These have no controller, so a machine boots only if a test plays that part.
const INFRASTRUCTURE: [&str; 4] = [
    "DevCluster",
    "DevClusterTemplate",
    "DevMachine",
    "DevMachineTemplate",
];

pub struct ClusterApi {
    controllers: Daemon,
    pub webhooks: Vec<Value>,
}

impl ClusterApi {
    pub fn start(cluster: &Cluster, module: &Path, flags: &[&str]) -> Result<Self> {
        install_crds(cluster, module)?;
        let [port] = free_ports()?;
        let mut command = cluster.command(PROGRAM, User::Admin);
        command.arg(format!("--port={port}")).args(flags);
        let listening = || TcpStream::connect(("127.0.0.1", port)).is_ok();
        Ok(Self {
            controllers: Daemon::start(&mut command, cluster.folder(), listening)?,
            webhooks: webhooks(cluster, module, port)?,
        })
    }

    /// The last errors that the controllers logged, which often explain a failure.
    pub fn errors(&self) -> String {
        let log = self.controllers.log().unwrap_or_default();
        let errors = log.lines().rev().filter(|line| line.starts_with('E'));
        Vec::from_iter(errors.take(10)).join("\n")
    }
}

fn install_crds(cluster: &Cluster, module: &Path) -> Result<()> {
    for component in COMPONENTS {
        let folder = module.join(component).join("config/crd/bases");
        let arguments = ["create", "--filename", &folder.to_string_lossy()];
        cluster.kubectl(&arguments).run()?;
    }
    let stand_ins = INFRASTRUCTURE.map(infrastructure_crd);
    cluster.kubectl(&["create"]).objects(&stand_ins).run()?;
    // The controllers find a provider's API version by this label.
    let contract = "cluster.x-k8s.io/v1beta2=v1beta2";
    let label = ["label", "crds", "--all", contract];
    cluster.kubectl(&label).run()?;
    cluster.await_crds()
}

fn infrastructure_crd(kind: &str) -> Value {
    let group = "infrastructure.cluster.x-k8s.io";
    let plural = format!("{}s", kind.to_lowercase());
    let mut crd = schemaless_crd((group, "v1beta2"), (kind, &plural), "Namespaced");
    crd["spec"]["names"]["categories"] = json!(["cluster-api"]);
    crd
}

/// Upstream's configurations, with a loopback URL in place of each Service.
fn webhooks(cluster: &Cluster, module: &Path, port: u16) -> Result<Vec<Value>> {
    let manifests = fs::read_to_string(module.join("core/config/webhook/manifests.yaml"))?;
    let mut configurations = yaml_documents(&manifests)?;
    for configuration in &mut configurations {
        let webhooks = configuration["webhooks"].as_array_mut();
        for webhook in webhooks.context("a configuration has no webhooks")? {
            let path = webhook["clientConfig"]["service"]["path"].as_str();
            let path = path.context("a webhook has no path")?;
            webhook["clientConfig"] = json!({
                "url": format!("https://127.0.0.1:{port}{path}"),
                "caBundle": cluster.identity.ca_bundle(),
            });
        }
    }
    Ok(configurations)
}
