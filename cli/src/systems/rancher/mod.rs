//! Rancher: a machine pool's Machines. Cluster API replaces them, and Rancher updates them in place.

use std::rc::Rc;

use poolwarden::Effect;
use serde_json::Value;

use super::cluster_api::rules::{self, Rules, Strategy};
use super::cluster_api::{CLUSTER_LABEL, DEPLOYMENT, MACHINE, machines};
use crate::estimate::fleet::{Gap, Key};
use crate::estimate::group::{
    Answer, Blocker, Eviction, Group, Question, Reference, Rounding, share,
};
use crate::estimate::object::{Kind, Object, items, named, text};

const CLUSTER: Kind = Kind {
    group: "provisioning.cattle.io",
    name: "Cluster",
    plural: "clusters",
    versions: &["v1"],
    fields: &[],
};

const POOLS: &str = "spec.rkeConfig.machinePools";
const POOL_LABEL: &str = "rke.cattle.io/rke-machine-pool-name";

pub(super) fn answer(question: Question<'_>) -> Option<Answer> {
    let object = question.object;
    if object.is_a(&CLUSTER) {
        return Some(group(question, object, question.pool).map(|group| vec![group]));
    }
    (object.group == "rke-machine-config.cattle.io").then(|| of_config(question))
}

/// The forecast calls a config's pools `cluster/pool`, or says `nodes` for all of them.
fn of_config(question: Question<'_>) -> Answer {
    let config = question.object;
    let clusters = question.fleet.list(&CLUSTER, &config.namespace)?;
    let (name, only) = question.pool.split_once('/').unzip();
    // Rancher makes a Cluster the owner of each config that it uses.
    let users: Vec<Rc<Object>> = match name.or(config.owner(CLUSTER.name)) {
        Some(name) => Vec::from_iter(clusters.get(&config.namespace, name)),
        None => clusters.within(&config.namespace).cloned().collect(),
    };
    let mut groups = Vec::new();
    for cluster in &users {
        for pool in items(cluster.at(POOLS)) {
            let (reference, name) = (&pool["machineConfigRef"], text(&pool["name"]));
            let is_user = reference["kind"] == *config.kind && reference["name"] == *config.name;
            if is_user && only.is_none_or(|only| only == name) {
                groups.push(group(question, cluster, name)?);
            }
        }
    }
    Ok(groups)
}

fn group(question: Question<'_>, cluster: &Object, name: &str) -> Result<Group, Gap> {
    let namespace = &cluster.namespace;
    let of_cluster = |kind| {
        let all = question.fleet.list(kind, namespace)?;
        Ok(all.find(namespace, Key::Label(CLUSTER_LABEL), &cluster.name))
    };
    // A removed pool keeps its old settings to the end. A custom cluster has no pools.
    let kept = named(cluster.at(POOLS), name);
    let pool = kept.or_else(|| named(question.edit?.old.at(POOLS), name));
    let mut found: Vec<Rc<Object>> = of_cluster(&MACHINE)?;
    found.retain(|machine| pool.is_none() || machine.label(POOL_LABEL) == Some(name));
    let deployment_name = (found
        .iter()
        .find_map(|it| it.label("cluster.x-k8s.io/deployment-name")))
    .map_or_else(|| format!("{}-{name}", cluster.name), str::to_owned);
    let deployments = question.fleet.list_if_any(&DEPLOYMENT, namespace)?;
    let deployment = deployments.get(namespace, &deployment_name);
    let object = match pool {
        Some(_) => Reference::new(DEPLOYMENT.name, namespace, &deployment_name),
        None => cluster.reference(),
    };
    if found.is_empty() && deployment.is_none() && pool.is_none_or(|pool| pool["quantity"] != 0) {
        return Err(Gap::absent(
            format!("the Machines of {object}"),
            "none of them is in sight",
        ));
    }

    let mut rules = Rules::new(cluster.reference());
    let settings = pool.unwrap_or(&Value::Null);
    rules.replicas = kept.map_or(pool.map(|_| 0), |pool| pool["quantity"].as_u64());
    if question.has_effect(Effect::InPlace) {
        update_in_place(&mut rules, cluster, settings, &of_cluster(&MACHINE)?);
    } else {
        replace(
            &mut rules,
            settings,
            kept.is_some() && !question.is_deletion(),
        );
    }
    let present = deployment.as_ref().filter(|_| question.edit.is_none());
    rules.template = present.map(|it| it.at("spec.template.spec").clone());

    let mut group = Group::new(object, name, "node");
    machines::fill(&mut group, question, &found, &rules);
    if let Some(deployment) = &deployment {
        machines::add_status(&mut group, deployment);
    }
    group.unseen = (cluster
        .is_ahead_of_controller()
        .then(|| cluster.reference()))
    .or(group.unseen);
    Ok(group)
}

fn replace(rules: &mut Rules, pool: &Value, is_kept: bool) {
    rules.take_rolling_update(&pool["rollingUpdate"]);
    rules.deletion_order = "Oldest".into();
    rules.eviction = Some(match pool["drainBeforeDelete"] == true {
        true => rules::deadline(
            "drainBeforeDeleteTimeout",
            text(&pool["drainBeforeDeleteTimeout"]),
        ),
        false => Eviction::Abrupt(
            "the node goes without a drain, since the pool lacks drainBeforeDelete".into(),
        ),
    });
    let reason = format!("has paused the pool {}", text(&pool["name"]));
    rules.hold =
        (is_kept && pool["paused"] == true).then(|| Blocker::new(rules.source.clone(), reason));
}

/// The limit is for all Machines of a role together, whichever pools they are in.
fn update_in_place(rules: &mut Rules, cluster: &Object, pool: &Value, all: &[Rc<Object>]) {
    let is_server = pool["etcdRole"] == true || pool["controlPlaneRole"] == true;
    let role = if is_server { "controlPlane" } else { "worker" };
    let strategy = cluster.at("spec.rkeConfig.upgradeStrategy");
    let has =
        |it: &Object, role: &str| it.label(&format!("rke.cattle.io/{role}-role")) == Some("true");
    let peers = all
        .iter()
        .filter(|it| is_server == (has(it, "etcd") || has(it, "control-plane")));
    let concurrency = strategy[format!("{role}Concurrency")]
        .as_str()
        .filter(|it| !it.is_empty());
    let concurrency = concurrency.unwrap_or("1");
    let limit = match share(&concurrency.into(), peers.count() as u64, Rounding::Up) {
        Some(0) => u64::MAX,
        limit => limit.unwrap_or(1),
    };
    rules.strategy = match pool["etcdRole"] == true {
        true => Strategy::InPlace(1, "etcd is updated one at a time".into()),
        false => Strategy::InPlace(
            limit,
            format!("{role}Concurrency {concurrency}, for all pools of that role"),
        ),
    };
    let drain = &strategy[format!("{role}DrainOptions")];
    rules.eviction = Some(
        match (
            drain["enabled"] == true && all.len() > 1,
            drain["disableEviction"] == true,
        ) {
            (false, _) => Eviction::None,
            (true, false) => Eviction::Drain,
            (true, true) => Eviction::Abrupt(format!(
                "its pods are deleted, since {role}DrainOptions has disableEviction"
            )),
        },
    );
}
