//! A cluster in which pods are scheduled, evicted and replaced. kwok stands in for the kubelets.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use poolwarden_e2e::cluster::{Cluster, User};
use poolwarden_e2e::process::Daemon;

const KWOK_STAGES: [&str; 4] = [
    "node/fast/node-initialize.yaml",
    "node/heartbeat-with-lease/node-heartbeat-with-lease.yaml",
    "pod/fast/pod-ready.yaml",
    "pod/fast/pod-delete.yaml",
];

pub struct World {
    _controllers: Vec<Daemon>,
    pub cluster: Cluster,
}

impl World {
    pub fn start(kwok_module: &Path) -> Result<Self> {
        require_only_loopback()?;
        let cluster = Cluster::start()?;
        let command = |program| -> Command {
            let mut command = cluster.command(program, User::Admin);
            (command.arg("--kubeconfig")).arg(cluster.kubeconfig(User::Admin));
            command
        };
        let mut commands = Vec::from(["kube-controller-manager", "kube-scheduler"].map(command));
        for command in &mut commands {
            command.args(["--leader-elect=false", "--secure-port=0"]);
        }
        let mut kwok = command("kwok");
        kwok.args(["--manage-all-nodes", "--node-lease-duration-seconds=40"]);
        kwok.arg("--cidr=10.1.0.1/16");
        for stage in KWOK_STAGES {
            (kwok.arg("--config")).arg(kwok_module.join("kustomize/stage").join(stage));
        }
        commands.push(kwok);
        let start = |command| Daemon::start(command, cluster.folder(), || true);
        Ok(Self {
            _controllers: commands.iter_mut().map(start).collect::<Result<_>>()?,
            cluster,
        })
    }
}

/// Karpenter listens on every interface, and no flag changes that.
fn require_only_loopback() -> Result<()> {
    let table = fs::read_to_string("/proc/net/dev")?;
    let names = table.lines().filter_map(|line| line.split_once(':'));
    let others = Vec::from_iter(names.map(|(name, _)| name.trim()).filter(|it| *it != "lo"));
    ensure!(
        others.is_empty(),
        "this network has {others:?} beside loopback; `make e2e-rollouts` makes one that has not"
    );
    Ok(())
}
