//! What Rancher accepts in a Cluster and then stumbles over, and what its inputs do not show.

use super::POOLS;
use crate::checks::Consequences;
use crate::checks::context::Context;
use crate::checks::faults::Faults;
use crate::json::Json;
use crate::json::path::item_path;
use crate::kube::object::Object;
use crate::outcome::config_checks::ConfigCheck;
use crate::outcome::note::Note;
use crate::outcome::rules::Rule;

const VERSION: &str = "spec.kubernetesVersion";
/// Each role's field, and what follows when no machine has it.
const ROLES: [(&str, &str); 3] = [
    (
        "etcdRole",
        "has no etcd machine left, so the cluster's state is lost and needs a restore; add the new pool first",
    ),
    (
        "controlPlaneRole",
        "has no control-plane machine left, so the API goes down and Rancher stops planning; add the new pool first",
    ),
    (
        "workerRole",
        "has no worker left, so Rancher stops planning; add the new pool first",
    ),
];
const CONCURRENCIES: [&str; 2] = [
    "spec.rkeConfig.upgradeStrategy.controlPlaneConcurrency",
    "spec.rkeConfig.upgradeStrategy.workerConcurrency",
];

pub fn faults(cluster: &Object<'_>) -> Faults {
    let mut faults = Faults::default();
    if cluster.at("spec.rkeConfig").is_set() && cluster.at(VERSION).text().is_empty() {
        let text = "is not set, so the Cluster stops reconciling; name an RKE2 or K3s version";
        faults.add(ConfigCheck::NoVersion, VERSION, text);
    }
    for pool in cluster.at(POOLS).items() {
        if !ROLES.iter().any(|(role, _)| pool.get(role).is_true()) {
            let text = "has no role, so the whole Cluster stops reconciling; set etcdRole, controlPlaneRole or workerRole";
            faults.add(ConfigCheck::NoRole, &item_path(POOLS, pool.name()), text);
        }
    }
    faults
}

pub fn consequences(context: Context<'_>) -> Consequences {
    let (old, new) = (context.write.stored(), context.write.new);
    let mut notes = Vec::new();
    for (role, text) in ROLES {
        if has_machines(old, role) && !has_machines(new, role) {
            notes.push(Note::at(Rule::ScaleToZero, POOLS, text));
        }
    }
    for path in CONCURRENCIES {
        if new.at(path).text() == "0" && old.at(path).text() != "0" {
            let text = "is 0 now, which means all machines at once; use 1 or a percentage";
            notes.push(Note::at(ConfigCheck::ZeroConcurrency, path, text));
        }
    }
    let is_paused = |pool: &Json<'_>| pool.get("paused").is_true();
    for paused in old.at(POOLS).items().iter().filter(|pool| is_paused(pool)) {
        let pool = new.at(POOLS).named(paused.name());
        if pool.is_set() && !is_paused(pool) {
            let path = item_path(POOLS, pool.name()) + ".paused";
            let text = "releases any changes that it held, which may replace machines now";
            notes.push(Note::at(Rule::Rollout, &path, text));
        }
    }
    notes.into_iter().collect()
}

/// A pool without a quantity gets one machine.
fn has_machines(cluster: &Object<'_>, role: &str) -> bool {
    let mut pools = cluster.at(POOLS).items().iter();
    pools.any(|pool| pool.get(role).is_true() && pool.get("quantity").int() != Some(0))
}
