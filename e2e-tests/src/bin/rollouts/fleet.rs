//! A seeded pool with one pod on each node, and what protects each pod.

use anyhow::Result;
use fastrand::Rng;
use poolwarden_e2e::cluster::{Cluster, Invocation};
use serde_json::{Value, json};

/// Its value on a Node is the name of the fleet.
pub const FLEET_LABEL: &str = "example.com/fleet";

/// What differs between the systems under trial.
pub trait Pools: Sync {
    /// The pool's kind, as kubectl spells it.
    const KIND: &str;
    /// The kind whose objects show that a member is under way. They are named like its Node.
    const MEMBERS: &str;
    /// Whether a blocked member is chosen like any other, and can then hold up the rest.
    const DRAINS_BLOCKED_MEMBERS: bool;

    fn pool(&self, name: &str, size: usize, random: &mut Rng) -> Change;
}

/// A pool before and after an edit.
pub struct Change {
    pub old: Value,
    pub new: Value,
}

#[derive(Clone, Copy, PartialEq)]
enum Protection {
    None,
    /// One budget for several pods, which lets them go one after another.
    SharedBudget,
    ClosedBudget,
    TwoBudgets,
    DoNotDisrupt,
}

pub struct Fleet {
    /// Also that of its pods' namespace.
    pub name: String,
    pub change: Change,
    protections: Vec<Protection>,
}

impl Fleet {
    /// Even seeds have nothing that could block, so that half of the rollouts can finish.
    pub fn new(pools: &impl Pools, seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let (name, size) = (format!("fleet-{seed}"), random.usize(3..=7));
        let mut protections = Vec::from_iter(
            (0..size).map(|_| pick(&mut random, [Protection::None, Protection::SharedBudget])),
        );
        let strict = [
            Protection::ClosedBudget,
            Protection::TwoBudgets,
            Protection::DoNotDisrupt,
        ];
        let strict_pods = if seed % 2 == 1 {
            random.usize(1..=2)
        } else {
            0
        };
        protections[..strict_pods].fill_with(|| pick(&mut random, strict));
        Self {
            change: pools.pool(&name, size, &mut random),
            name,
            protections,
        }
    }

    pub fn create(&self, cluster: &Cluster) -> Result<()> {
        cluster
            .kubectl(&["create", "namespace", &self.name])
            .run()?;
        cluster
            .kubectl(&["apply"])
            .manifest(&self.change.old)
            .run()?;
        let deployments = self
            .apps()
            .map(|(app, protection)| self.deployment(&app, protection));
        let create = self.kubectl(cluster, &["create"]);
        create.objects(&Vec::from_iter(deployments)).run().map(drop)
    }

    /// Waits for the pods, and only then adds the PodDisruptionBudgets. Of two that share a pod,
    /// Kubernetes updates just one when the pod becomes ready.
    pub fn protect(&self, cluster: &Cluster) -> Result<()> {
        let wait = |kind, condition| {
            let arguments = ["wait", kind, "--all", condition, "--timeout=5m"];
            self.kubectl(cluster, &arguments).run().map(drop)
        };
        wait("deployments", "--for=condition=Available")?;
        let budgets = self.budgets();
        if budgets.is_empty() {
            return Ok(());
        }
        self.kubectl(cluster, &["create"]).objects(&budgets).run()?;
        wait("pdb", "--for=jsonpath={.status.observedGeneration}=1")
    }

    fn kubectl(&self, cluster: &Cluster, arguments: &[&str]) -> Invocation {
        cluster
            .kubectl(arguments)
            .args(&["--namespace", &self.name])
    }

    fn apps(&self) -> impl Iterator<Item = (String, Protection)> {
        let protections = self.protections.iter().enumerate();
        protections.map(|(index, protection)| (format!("app-{index}"), *protection))
    }

    fn budgets(&self) -> Vec<Value> {
        let mut budgets = Vec::new();
        for (app, protection) in self.apps() {
            let own = |name: &str, unavailable| budget(name, json!({"app": app}), unavailable);
            match protection {
                Protection::ClosedBudget => budgets.push(own(&app, 0)),
                Protection::TwoBudgets => {
                    budgets.extend([own(&app, 1), own(&format!("{app}-again"), 1)]);
                }
                _ => {}
            }
        }
        if self.protections.contains(&Protection::SharedBudget) {
            budgets.push(budget("shared", json!({"shared": "true"}), 1));
        }
        budgets
    }

    fn deployment(&self, app: &str, protection: Protection) -> Value {
        let is_shared = (protection == Protection::SharedBudget).to_string();
        let mut metadata = json!({"labels": {"app": app, "shared": is_shared}});
        if protection == Protection::DoNotDisrupt {
            metadata["annotations"] = json!({"karpenter.sh/do-not-disrupt": "true"});
        }
        // The host port gives each pod a node of its own.
        let ports = json!([{"containerPort": 80, "hostPort": 8000}]);
        let pod = json!({
            "nodeSelector": {FLEET_LABEL: self.name},
            "terminationGracePeriodSeconds": 1,
            "containers": [{"name": "app", "image": "registry.example.com/app", "ports": ports}],
        });
        json!({
            "apiVersion": "apps/v1",
            "kind": "Deployment",
            "metadata": {"name": app},
            "spec": {
                "selector": {"matchLabels": {"app": app}},
                "template": {"metadata": metadata, "spec": pod},
            },
        })
    }
}

fn budget(name: &str, labels: Value, unavailable: u32) -> Value {
    json!({
        "apiVersion": "policy/v1",
        "kind": "PodDisruptionBudget",
        "metadata": {"name": name},
        "spec": {"selector": {"matchLabels": labels}, "maxUnavailable": unavailable},
    })
}

pub fn pick<T: Clone, const N: usize>(random: &mut Rng, choices: [T; N]) -> T {
    choices[random.usize(..N)].clone()
}
