//! Watches and prods the objects that Cluster API's controllers look after.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use poolwarden_e2e::cluster::Cluster;
use poolwarden_e2e::process::{Output, wait_until};
use serde_json::{Value, json};

/// Longer than two of the controllers' resync periods.
const QUIET: Duration = Duration::from_secs(8);
const TEAM: &str = "example.com/team";
const ROUND: &str = "example.com/round";
const OF_TOPOLOGY: &str = "--selector=topology.cluster.x-k8s.io/owned";

pub struct Fleet<'a>(pub &'a Cluster);

impl Fleet<'_> {
    /// The arguments are split at spaces.
    pub fn kubectl(&self, arguments: &str) -> Result<Output> {
        self.0.kubectl(&Vec::from_iter(arguments.split(' '))).run()
    }

    pub fn list(&self, what: &str) -> Result<Vec<Value>> {
        let mut list = self.kubectl(&format!("get --output=json {what}"))?.json()?;
        serde_json::from_value(list["items"].take()).context("kubectl listed nothing")
    }

    /// Makes a person write every object, and waits until the topology controller and the
    /// MachineDeployment controller have each written too.
    pub fn stir(&self, round: usize) -> Result<()> {
        let mark = format!("--all --overwrite {ROUND}={round}");
        self.kubectl(&format!("label cluster-api {mark}"))?;
        self.kubectl(&format!("annotate machinedeployments {mark}"))?;
        self.kubectl(&format!("annotate machinedeployments --all {TEAM}-"))?;
        wait_until("the topology to restore its annotation", || {
            let deployments = self.list(&format!("machinedeployments {OF_TOPOLOGY}"))?;
            Ok(deployments.iter().all(|it| annotation(it, TEAM).is_some()))
        })?;
        let round = round.to_string();
        wait_until("the MachineSets to inherit an annotation", || {
            let sets = self.list("machinesets")?;
            Ok(sets.iter().all(|it| annotation(it, ROUND) == Some(&round)))
        })
    }

    /// Waits until nothing is written any more, which a fight with a controller would prevent.
    /// Returns the identity, generation and spec of every object.
    pub fn settled(&self) -> Result<Value> {
        let (mut objects, mut since) = (Vec::new(), Instant::now());
        wait_until("the writes to end", || {
            std::thread::sleep(Duration::from_secs(1));
            let latest = self.list("cluster-api")?;
            if latest != objects {
                (objects, since) = (latest, Instant::now());
            }
            Ok(since.elapsed() > QUIET)
        })?;
        Ok(json!(BTreeMap::from_iter(objects.iter().map(essence))))
    }
}

fn essence(object: &Value) -> (String, Value) {
    let metadata = &object["metadata"];
    let [kind, name] = [&object["kind"], &metadata["name"]].map(|it| it.as_str().unwrap_or("?"));
    let (uid, generation) = (&metadata["uid"], &metadata["generation"]);
    let kept = json!({"uid": uid, "generation": generation, "spec": object["spec"]});
    (format!("{kind} {name}"), kept)
}

pub fn annotation<'a>(object: &'a Value, key: &str) -> Option<&'a str> {
    object["metadata"]["annotations"][key].as_str()
}
