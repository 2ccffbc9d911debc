//! Objects that upstream's CRDs accept, each with an edit that replaces its pool.

use anyhow::{Context, Result, ensure};
use poolwarden::registry::{Kind, SYSTEMS};
use serde_json::{Value, json};

use crate::stage::Stage;

pub struct Sample {
    pub kind: &'static str,
    pub manifest: &'static str,
    pub edit: (&'static str, &'static str),
}

macro_rules! sample {
    ($kind:literal, $file:literal, $from:literal => $to:literal) => {
        Sample {
            kind: $kind,
            manifest: include_str!(concat!("../../../fixtures/", $file)),
            edit: ($from, $to),
        }
    };
}
pub(crate) use sample;

pub const RUNNER_DEPLOYMENT: Sample =
    sample!("RunnerDeployment", "runner-deployment.yaml", "runner:1" => "runner:2");
pub const SCALE_SET: Sample =
    sample!("AutoscalingRunnerSet", "scale-set.yaml", "runner:1" => "runner:2");
/// The check that rightly objects when several namespaces have [`SCALE_SET`].
pub const SHARED_SET: &str = "suspect-config/shared-scale-set";
pub const SHOOT: Sample = sample!("Shoot", "shoot.yaml", "m5.large" => "m5.xlarge");
pub const NODE_POOL: Sample = sample!("NodePool", "node-pool.yaml", "4.19.1" => "4.19.2");
pub const HOSTED_CLUSTER: Sample =
    sample!("HostedCluster", "hosted-cluster.yaml", "pull-1" => "pull-2");
pub const MACHINE_DEPLOYMENT: Sample =
    sample!("MachineDeployment", "cluster-api/machine-deployment.yaml", "v1.33.4" => "v1.33.5");

pub const KARPENTER_POOL: Sample =
    sample!("NodePool", "karpenter/node-pool.yaml", "336h" => "168h");
pub const EC2_CLASS: Sample =
    sample!("EC2NodeClass", "karpenter/ec2-node-class.yaml", "team:" => "owner:");
pub const AKS_CLASS: Sample =
    sample!("AKSNodeClass", "karpenter/aks-node-class.yaml", "2204" => "2404");
pub const RANCHER_CLUSTER: Sample =
    sample!("Cluster", "rancher/cluster.yaml", "1.33.5" => "1.33.6");
pub const MACHINE_CONFIG: Sample =
    sample!("Amazonec2Config", "rancher/machine-config.yaml", "m5.large" => "m5.xlarge");

const ALL: &[Sample] = &[
    RUNNER_DEPLOYMENT,
    sample!("RunnerSet", "runner-set.yaml", "runner:1" => "runner:2"),
    SCALE_SET,
    MACHINE_DEPLOYMENT,
    SHOOT,
    sample!("Worker", "worker.yaml", "m5.large" => "m5.xlarge"),
    HOSTED_CLUSTER,
    NODE_POOL,
    KARPENTER_POOL,
    EC2_CLASS,
    AKS_CLASS,
    RANCHER_CLUSTER,
    MACHINE_CONFIG,
];

/// Runs a check on every sample. Fails if a system has none.
pub fn for_each(mut check: impl FnMut(&Sample) -> Result<()>) -> Result<usize> {
    for system in SYSTEMS {
        let covered = |kind: &Kind| {
            ALL.iter()
                .any(|sample| is_of_kind(&sample.original(), kind))
        };
        let any_covered = system.kinds.iter().any(covered);
        ensure!(any_covered, "{} has no sample", system.id);
    }
    for sample in ALL {
        check(sample).context(sample.kind)?;
    }
    Ok(ALL.len())
}

impl Sample {
    pub fn original(&self) -> Value {
        parse(self.manifest)
    }

    pub fn edited(&self) -> Value {
        parse(&self.manifest.replace(self.edit.0, self.edit.1))
    }

    /// Whether approval applies.
    pub fn is_gated(&self) -> bool {
        let mut kinds = SYSTEMS.iter().flat_map(|system| system.kinds);
        kinds.any(|kind| is_of_kind(&self.original(), kind) && kind.gated)
    }
}

/// By group as well, since two systems can each have a kind of one name.
pub fn is_of_kind(object: &Value, kind: &Kind) -> bool {
    let api_version = object["apiVersion"].as_str().unwrap_or_default();
    let (group, _) = api_version.split_once('/').unwrap_or_default();
    kind.covers(group, object["kind"].as_str().unwrap_or_default())
}

/// A scale set that rule `scale-bounds` denies.
pub fn faulty() -> Value {
    let mut object = SCALE_SET.original();
    object["metadata"]["name"] = "faulty".into();
    object["spec"]["minRunners"] = 13.into();
    object
}

fn parse(manifest: &str) -> Value {
    serde_yaml::from_str(manifest).expect("a fixture is valid YAML")
}

/// The declaration of a kind that is not built in, is cluster-scoped, and has no `spec`.
pub fn farm_kind() -> Value {
    json!({
        "group": "example.com", "kind": "Farm", "plural": "farms", "versions": ["v1"], "scope": "Cluster",
        "pools": [{"name": "machines", "count": ["size"], "inputs": [{"path": "image", "effect": "replace"}]}],
    })
}

pub fn farm(name: &str, image: &str) -> Value {
    json!({"apiVersion": "example.com/v1", "kind": "Farm", "metadata": {"name": name}, "size": 12, "image": image})
}

pub fn install_farms(stage: &Stage) -> Result<()> {
    stage
        .cluster
        .install_plain_crd("example.com/v1", "Farm", "farms")
}
