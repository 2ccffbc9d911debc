//! Cluster API's controllers with a stand-in for the cloud, and seeded MachineDeployments.
//!
//! The Cluster's kubeconfig leads back to the same API server, so its drains evict real pods.

use std::fs;
use std::path::Path;
use std::thread;
use std::time::Duration;

use anyhow::Result;
use fastrand::Rng;
use poolwarden_e2e::cluster::{Api, Cluster, User};
use poolwarden_e2e::cluster_api::ClusterApi;
use poolwarden_e2e::repository_path;
use serde_json::{Value, json};

use crate::fleet::{Change, FLEET_LABEL, Pools, pick};

const INFRASTRUCTURE: &str = "/apis/infrastructure.cluster.x-k8s.io/v1beta2/namespaces/default";
/// A Machine counts as up to date only while its Node reports the same version.
const VERSION: &str = "v1.34.3";

pub struct ClusterApiPools {
    _controllers: ClusterApi,
}

impl ClusterApiPools {
    pub fn start(cluster: &Cluster, module: &Path) -> Result<Self> {
        let controllers = ClusterApi::start(cluster, module, &[])?;
        cluster.set_webhooks(&controllers.webhooks)?;
        let kubeconfig = json!({
            "apiVersion": "v1",
            "kind": "Secret",
            "metadata": {
                "name": "shop-kubeconfig",
                "labels": {"cluster.x-k8s.io/cluster-name": "shop"},
            },
            "stringData": {"value": fs::read_to_string(cluster.kubeconfig(User::Admin))?},
        });
        cluster.kubectl(&["create"]).manifest(kubeconfig).run()?;
        let manifests = fs::read_to_string(repository_path("e2e-tests/fixtures/booting.yaml"))?;
        cluster.kubectl(&["create"]).manifest(manifests).run()?;
        let api = cluster.api(User::Admin);
        thread::spawn(move || {
            while provision(&api).is_ok() {
                thread::sleep(Duration::from_secs(2));
            }
        });
        Ok(Self {
            _controllers: controllers,
        })
    }
}

/// Does one round of an infrastructure provider's work. A write that meets a conflict is made
/// again in the next round.
fn provision(api: &Api) -> Result<()> {
    for plural in ["devclusters", "devmachines"] {
        let list: Value = serde_json::from_str(&api.get(&format!("{INFRASTRUCTURE}/{plural}"))?.1)?;
        for mut object in list["items"].as_array().cloned().unwrap_or_default() {
            let name = object["metadata"]["name"].as_str().unwrap_or_default();
            let (path, id) = (
                format!("{INFRASTRUCTURE}/{plural}/{name}"),
                format!("dev://{name}"),
            );
            if plural == "devmachines" && object["spec"]["providerID"].is_null() {
                api.send("POST", "/api/v1/nodes", &node(&object, &id).to_string())?;
                object["spec"]["providerID"] = json!(id);
                api.send("PUT", &path, &object.to_string())?;
            } else if object["status"].is_null() {
                object["status"] = json!({"initialization": {"provisioned": true}});
                api.send("PUT", &format!("{path}/status"), &object.to_string())?;
            }
        }
    }
    Ok(())
}

fn node(machine: &Value, provider_id: &str) -> Value {
    let metadata = &machine["metadata"];
    let fleet = metadata["labels"][FLEET_LABEL].as_str().unwrap_or("none");
    json!({
        "metadata": {"name": metadata["name"], "labels": {FLEET_LABEL: fleet}},
        "spec": {"providerID": provider_id},
        "status": {"nodeInfo": {"kubeletVersion": VERSION}},
    })
}

impl Pools for ClusterApiPools {
    const KIND: &str = "machinedeployment";
    const MEMBERS: &str = "machines";
    const DRAINS_BLOCKED_MEMBERS: bool = true;

    fn pool(&self, name: &str, size: usize, random: &mut Rng) -> Change {
        let limits = [
            json!([1, 0]),
            json!([0, 1]),
            json!([1, 1]),
            json!([2, 0]),
            json!([0, 2]),
            json!([2, 1]),
            json!(["30%", "30%"]),
            json!([0, "10%"]),
        ];
        let limits = pick(random, limits);
        let limits = json!({"maxSurge": limits[0], "maxUnavailable": limits[1]});
        let template = json!({
            "apiGroup": "infrastructure.cluster.x-k8s.io",
            "kind": "DevMachineTemplate",
            "name": "old",
        });
        let mut machine = json!({
            "clusterName": "shop",
            "version": VERSION,
            "bootstrap": {"dataSecretName": "user-data"},
            "infrastructureRef": template,
        });
        if random.u8(..4) == 0 {
            machine["deletion"] = json!({"nodeDrainTimeoutSeconds": 30});
        }
        let old = json!({
            "apiVersion": "cluster.x-k8s.io/v1beta2",
            "kind": "MachineDeployment",
            "metadata": {"name": name, "namespace": "default"},
            "spec": {
                "clusterName": "shop",
                "replicas": size,
                "rollout": {"strategy": {"type": "RollingUpdate", "rollingUpdate": limits}},
                "selector": {"matchLabels": {FLEET_LABEL: name}},
                "template": {"metadata": {"labels": {FLEET_LABEL: name}}, "spec": machine},
            },
        });
        let mut new = old.clone();
        new["spec"]["template"]["spec"]["infrastructureRef"]["name"] = json!("new");
        Change { old, new }
    }
}
