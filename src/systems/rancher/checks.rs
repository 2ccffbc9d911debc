//! What Rancher accepts in a Cluster and then stumbles over, and what its inputs do not show.

use super::POOLS;
use super::mistakes::OF_CLUSTER;
use super::upgrades::{self, VERSION};
use crate::checks::Consequences;
use crate::checks::context::Context;
use crate::checks::faults::Faults;
use crate::checks::mistakes;
use crate::json::Json;
use crate::json::path::item_path;
use crate::kube::object::Object;
use crate::outcome::config_checks::ConfigCheck;
use crate::outcome::note::Note;
use crate::outcome::rules::Rule;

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
    let mut notes = upgrades::unsupported(context.write);
    notes.extend(mistakes::brought_by(context, OF_CLUSTER));
    for (role, text) in ROLES {
        if has_machines(old, role) && !has_machines(new, role) {
            notes.push(Note::at(Rule::ScaleToZero, POOLS, text));
        }
        // A cluster without pools gets its roles from the machines that register.
        let pools = new.at(POOLS).items();
        if context.write.old.is_none()
            && !pools.is_empty()
            && !pools.iter().any(|pool| pool.get(role).is_true())
        {
            let text = format!(
                "has no pool with {role}, so the cluster waits for such a machine and never starts; give that role to a pool"
            );
            notes.push(Note::at(ConfigCheck::NoRole, POOLS, &text));
        }
    }
    notes.extend(lost_quorum(old, new));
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

/// Pools shrink all at once, and side by side. Machines that the same write adds come too late.
fn lost_quorum(old: &Object<'_>, new: &Object<'_>) -> Option<Note> {
    let etcd_machines = |pool: &Json<'_>| match pool.get("etcdRole") {
        Json::Flag(true) => pool.get("quantity").count().unwrap_or(1),
        _ => 0,
    };
    let (mut before, mut kept) = (0_u64, 0_u64);
    for pool in old
        .at(POOLS)
        .items()
        .iter()
        .filter(|it| etcd_machines(it) > 0)
    {
        let staying = etcd_machines(pool).min(etcd_machines(new.at(POOLS).named(pool.name())));
        before = before.saturating_add(etcd_machines(pool));
        kept = kept.saturating_add(staying);
    }
    let text = "loses half or more of its etcd machines at once, so etcd can lose its quorum and need a restore; add new machines first, and remove one at a time";
    (before > 2 && kept <= before / 2 && has_machines(new, "etcdRole"))
        .then(|| Note::at(ConfigCheck::EtcdQuorum, POOLS, text))
}

/// A pool without a quantity gets one machine.
fn has_machines(cluster: &Object<'_>, role: &str) -> bool {
    let mut pools = cluster.at(POOLS).items().iter();
    pools.any(|pool| pool.get(role).is_true() && pool.get("quantity").int() != Some(0))
}
