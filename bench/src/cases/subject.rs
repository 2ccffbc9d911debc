//! An object of each system, and an edit that rolls it.

use poolwarden_e2e::repository_path;
use poolwarden_testkit::{Case, documents, example};
use serde_json::{Value, json};

use crate::workload::{admitted, applied};

pub const WORKERS: &str = "/spec/provider/workers";
pub const RUNNER: &str = "/spec/template/spec/containers/0";

#[derive(Clone)]
pub struct Subject {
    pub object: Value,
    /// A JSON pointer, and the value for it that rolls the object.
    edit: (&'static str, &'static str),
}

impl Subject {
    fn example(name: &str, edit: (&'static str, &'static str)) -> Self {
        let object = example(name).request["object"].take();
        Subject { object, edit }
    }

    pub fn runner_deployment() -> Self {
        let edit = ("/spec/template/spec/image", "example.com/runner:9");
        Self::example("selector-default", edit)
    }

    pub fn scale_set() -> Self {
        let image = "/spec/template/spec/containers/0/image";
        Self::example("runner-image", (image, "example.com/runner:9"))
    }

    pub fn scale_set_with_docker() -> Self {
        let object = documents(&repository_path("bench/scale-set.yaml")).remove(0);
        let edit = Self::scale_set().edit;
        Subject { object, edit }
    }

    pub fn cluster() -> Self {
        Self::example("cluster-api-upgrade", ("/spec/topology/version", "v1.35.0"))
    }

    pub fn shoot() -> Self {
        Self::example("shoot-upgrade", ("/spec/kubernetes/version", "1.34.1"))
    }

    pub fn node_pool() -> Self {
        let edit = ("/spec/platform/aws/instanceType", "m7i.2xlarge");
        Self::example("nodepool-instance-type", edit)
    }

    /// What gardenlet would make of the Shoot.
    pub fn worker() -> Self {
        let shoot = Self::shoot();
        let kubernetes = &shoot.object["spec"]["kubernetes"];
        let pool = |pool: &Value| {
            json!({
                "name": pool["name"], "minimum": pool["minimum"], "maximum": pool["maximum"],
                "maxSurge": pool["maxSurge"], "maxUnavailable": pool["maxUnavailable"],
                "updateStrategy": pool["updateStrategy"], "zones": pool["zones"],
                "machineType": pool["machine"]["type"], "machineImage": pool["machine"]["image"],
                "volume": pool["volume"], "nodeAgentSecretName": "gardener-node-agent-1",
                "kubernetesVersion": kubernetes["version"], "kubeletConfig": kubernetes["kubelet"],
            })
        };
        let pools: Value = shoot.pools().iter().map(pool).collect();
        Subject {
            object: json!({
                "apiVersion": "extensions.gardener.cloud/v1alpha1",
                "kind": "Worker",
                "metadata": {"name": "prod", "namespace": "shoot--shop--prod"},
                "spec": {"type": "aws", "region": "eu-west-1", "pools": pools},
            }),
            edit: ("/spec/pools/0/nodeAgentSecretName", "gardener-node-agent-2"),
        }
    }

    /// The Shoot with its pools repeated.
    pub fn shoot_of(count: usize) -> Self {
        let shoot = Self::shoot();
        let pools = list(count, |index| {
            let mut pool = shoot.pools()[index % shoot.pools().len()].clone();
            pool["name"] = name(index).into();
            pool
        });
        shoot.with(WORKERS, pools)
    }

    fn pools(&self) -> &[Value] {
        let pools = self.object.pointer(WORKERS).and_then(Value::as_array);
        pools.expect("a Shoot has pools")
    }

    /// Sets the value at a JSON pointer, and makes the maps on the way.
    pub fn with(mut self, pointer: &str, value: Value) -> Self {
        let steps = pointer.split('/').skip(1);
        *steps.fold(&mut self.object, |parent, step| {
            match step.parse::<usize>() {
                Ok(index) => &mut parent[index],
                Err(_) => &mut parent[step],
            }
        }) = value;
        self
    }

    pub fn applied(mut self) -> Self {
        self.object = applied(&self.object);
        self
    }

    pub fn admitted(mut self) -> Self {
        self.object = admitted(&self.object);
        self
    }

    pub fn edited(&self) -> Self {
        let (pointer, value) = self.edit;
        self.clone().with(pointer, value.into())
    }

    pub fn create(&self) -> Case {
        Case::create(&self.object)
    }

    pub fn update_to(&self, new: &Self) -> Case {
        Case::update(&self.object, &new.object)
    }

    pub fn rolling_update(&self) -> Case {
        self.update_to(&self.edited())
    }
}

/// Of one length, so that bytes grow in step with the count.
pub fn name(index: usize) -> String {
    format!("n{index:05x}")
}

pub fn list(count: usize, item: impl Fn(usize) -> Value) -> Value {
    (0..count).map(item).collect()
}

pub fn map(count: usize, value: &Value) -> Value {
    (0..count)
        .map(|index| (name(index), value.clone()))
        .collect()
}

pub fn env_vars(count: usize, value: &str) -> Value {
    list(count, |index| json!({"name": name(index), "value": value}))
}
