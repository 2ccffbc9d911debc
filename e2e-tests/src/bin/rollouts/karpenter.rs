//! Karpenter with its kwok provider, and seeded NodePools.

use std::path::Path;

use anyhow::Result;
use fastrand::Rng;
use poolwarden_e2e::cluster::{Cluster, User};
use poolwarden_e2e::process::Daemon;
use serde_json::json;

use crate::fleet::{Change, FLEET_LABEL, Pools, pick};

pub struct KarpenterPools {
    _controller: Daemon,
}

impl KarpenterPools {
    pub fn start(cluster: &Cluster, module: &Path) -> Result<Self> {
        for folder in ["pkg/apis/crds", "kwok/apis/crds"] {
            let folder = module.join(folder);
            (cluster.kubectl(&["create", "--filename", &folder.to_string_lossy()])).run()?;
        }
        cluster.await_crds()?;
        // Slow launches let replacements overlap, so that a budget comes into play.
        let class = json!({
            "apiVersion": "karpenter.kwok.sh/v1alpha1",
            "kind": "KWOKNodeClass",
            "metadata": {"name": "default"},
            "spec": {"nodeRegistrationDelay": "10s"},
        });
        cluster.kubectl(&["create"]).manifest(class).run()?;
        let mut command = cluster.command("karpenter-controllers", User::Admin);
        command.arg("--disable-leader-election");
        Ok(Self {
            _controller: Daemon::start(&mut command, cluster.folder(), || true)?,
        })
    }
}

impl Pools for KarpenterPools {
    const KIND: &str = "nodepool.karpenter.sh";
    const MEMBERS: &str = "nodes";
    const DRAINS_BLOCKED_MEMBERS: bool = false;

    fn pool(&self, name: &str, _size: usize, random: &mut Rng) -> Change {
        let budgets = [
            json!([{"nodes": "1"}]),
            json!([{"nodes": "2"}]),
            json!([{"nodes": "10%"}]),
            json!([{"nodes": "30%"}]),
            json!([{"nodes": "50%"}]),
            json!([{"nodes": "100%"}, {"nodes": "3", "reasons": ["Drifted"]}]),
            json!([{"nodes": "2"}, {"nodes": "0", "reasons": ["Empty", "Underutilized"]}]),
            json!([{"nodes": "2"}, {"nodes": "0", "schedule": "@hourly", "duration": "2h"}]),
        ];
        let zones = |zones: &[&str]| json!([{"key": "topology.kubernetes.io/zone", "operator": "In", "values": zones}]);
        let class =
            json!({"group": "karpenter.kwok.sh", "kind": "KWOKNodeClass", "name": "default"});
        let mut old = json!({
            "apiVersion": "karpenter.sh/v1",
            "kind": "NodePool",
            "metadata": {"name": name},
            "spec": {
                "disruption": {"consolidateAfter": "Never", "budgets": pick(random, budgets)},
                "template": {
                    "metadata": {"labels": {FLEET_LABEL: name}},
                    "spec": {
                        "nodeClassRef": class,
                        "requirements": zones(&["test-zone-a", "test-zone-b"]),
                    },
                },
            },
        });
        if random.u8(..4) == 0 {
            old["spec"]["template"]["spec"]["terminationGracePeriod"] = json!("30s");
        }
        let mut new = old.clone();
        let template = &mut new["spec"]["template"];
        match random.u8(..4) {
            0 => template["spec"]["requirements"] = zones(&["test-zone-a"]),
            1 => template["spec"]["expireAfter"] = json!("168h"),
            _ => template["metadata"]["labels"]["example.com/image"] = json!("2"),
        }
        Change { old, new }
    }
}
