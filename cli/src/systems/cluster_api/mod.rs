//! Cluster API: which Machines belong to a pool, and under which rules they are replaced.

mod drain;
pub(super) mod machines;
mod preflight;
pub(super) mod rules;

use std::rc::Rc;

use serde_json::Value;

use crate::estimate::fleet::{Fleet, Gap, Key};
use crate::estimate::group::{Answer, Blocker, Eviction, Group, Question, Reference};
use crate::estimate::object::{Kind, Object, first, named, text};
use rules::{Rules, Strategy};

pub(super) const CLUSTER_LABEL: &str = "cluster.x-k8s.io/cluster-name";
const PAUSED: &str = "cluster.x-k8s.io/paused";

const CLUSTER: Kind = Kind {
    group: "cluster.x-k8s.io",
    name: "Cluster",
    plural: "clusters",
    versions: &["v1beta2", "v1beta1"],
    fields: &[],
};

pub(super) const DEPLOYMENT: Kind = Kind {
    name: "MachineDeployment",
    plural: "machinedeployments",
    ..CLUSTER
};

const CONTROL_PLANE: Kind = Kind {
    group: "controlplane.cluster.x-k8s.io",
    name: "KubeadmControlPlane",
    plural: "kubeadmcontrolplanes",
    ..CLUSTER
};

pub(super) const MACHINE: Kind = Kind {
    name: "Machine",
    plural: "machines",
    fields: &[
        "spec.bootstrap.configRef.kind",
        "spec.deletion",
        "spec.nodeDrainTimeout",
        "spec.providerID",
        "spec.version",
        "status.nodeRef.name",
    ],
    ..CLUSTER
};

const MACHINE_SET: Kind = Kind {
    name: "MachineSet",
    plural: "machinesets",
    fields: &["spec.template.spec"],
    ..CLUSTER
};

pub(super) fn answer(question: Question<'_>) -> Option<Answer> {
    let object = question.object;
    let one = |group: Result<Group, Gap>| group.map(|group| vec![group]);
    if object.is_a(&DEPLOYMENT) {
        let rules = rules_of_deployment(question, object);
        Some(rules.and_then(|rules| one(of_deployment(question, object, question.pool, rules))))
    } else if object.is_a(&CONTROL_PLANE) {
        Some(one(of_control_plane(question, object, None)))
    } else if object.is_a(&CLUSTER) {
        Some(one(of_topology(question, object, question.pool)))
    } else if object.group == CLUSTER.group && object.kind == "ClusterClass" {
        Some(one(of_class(question)))
    } else {
        None
    }
}

fn cluster_of(fleet: &Fleet<'_>, object: &Object) -> Result<Option<Rc<Object>>, Gap> {
    let name = (object.at("spec.clusterName").as_str())
        .or(object.label(CLUSTER_LABEL))
        .or(object.owner(CLUSTER.name));
    let clusters = fleet.list_if_any(&CLUSTER, &object.namespace)?;
    Ok(name.and_then(|name| clusters.get(&object.namespace, name)))
}

/// The annotation pauses whatever its value is.
fn pause(object: &Object) -> Option<Blocker> {
    let is_paused = object.at("spec.paused") == true || object.annotation(PAUSED).is_some();
    is_paused.then(|| Blocker::new(object.reference(), "is paused"))
}

/// Only a Cluster's `spec.paused` reaches the objects below it.
fn pause_of_either(fleet: &Fleet<'_>, object: &Object) -> Result<Option<Blocker>, Gap> {
    let cluster = cluster_of(fleet, object)?.filter(|it| it.at("spec.paused") == true);
    Ok(pause(object).or_else(|| pause(cluster.as_deref()?)))
}

fn without_cluster(question: Question<'_>) -> Option<Eviction> {
    let is_cluster_deleted = question.is_deletion() && question.object.is_a(&CLUSTER);
    is_cluster_deleted.then(|| Eviction::Abrupt("no node of a deleted Cluster is drained".into()))
}

fn rules_of_deployment(question: Question<'_>, deployment: &Object) -> Result<Rules, Gap> {
    let spec = deployment.at("spec");
    let mut rules = Rules::new(deployment.reference());
    rules.take_worker(spec, &spec["template"]["spec"]);
    rules.hold = pause_of_either(question.fleet, deployment)?;
    let had_timeout = |old: &Object| rules::drain_timeout(old.at("spec.template.spec")).is_some();
    if question.edit.is_some_and(|edit| had_timeout(edit.old)) {
        rules.eviction.get_or_insert(Eviction::Drain);
    }
    rules.template = Some(spec["template"]["spec"].clone());
    Ok(rules)
}

fn of_deployment(
    question: Question<'_>,
    deployment: &Object,
    pool: &str,
    mut rules: Rules,
) -> Result<Group, Gap> {
    let label = Key::Label("cluster.x-k8s.io/deployment-name");
    let machines = machines::find(question.fleet, deployment, label)?;
    rules.eviction = without_cluster(question).or(rules.eviction);
    let version = rules.version.as_deref();
    rules.no_new_machines = preflight::failure(question.fleet, deployment, version)?;
    let mut group = Group::new(deployment.reference(), pool, "node");
    machines::fill(&mut group, question, &machines, &rules);
    machines::add_status(&mut group, deployment);
    Ok(group)
}

/// `topology` is that of the Cluster, if the control plane has its wishes from there.
fn of_control_plane(
    question: Question<'_>,
    plane: &Object,
    topology: Option<&Value>,
) -> Result<Group, Gap> {
    let label = Key::Label("cluster.x-k8s.io/control-plane-name");
    let machines = machines::find(question.fleet, plane, label)?;
    let mut rules = Rules::new(plane.reference());
    let template = first(
        &plane.body,
        &["spec.machineTemplate.spec", "spec.machineTemplate"],
    );
    rules.take_worker(plane.at("spec"), template);
    rules.version = plane.at("spec.version").as_str().map(str::to_owned);
    if let Some(topology) = topology {
        rules.take_worker(&topology["controlPlane"], &topology["controlPlane"]);
        rules.version = topology["version"].as_str().map(str::to_owned);
    }
    rules.strategy = Strategy::OneAtATime;
    rules.eviction = without_cluster(question).or(rules.eviction);
    rules.hold = pause_of_either(question.fleet, plane)?;
    let mut group = Group::new(plane.reference(), "control-plane", "node");
    machines::fill(&mut group, question, &machines, &rules);
    preflight::add_unhealthy_neighbours(&mut group, &machines);
    machines::add_status(&mut group, plane);
    Ok(group)
}

fn of_topology(question: Question<'_>, cluster: &Object, pool: &str) -> Result<Group, Gap> {
    let (fleet, namespace) = (question.fleet, &cluster.namespace);
    let topology = cluster.at("spec.topology");
    let missing = |kind: &Kind| {
        let reason = format!("no {} of that pool is in sight", kind.name);
        Gap::absent(
            format!("the pool {pool} of {}", cluster.reference()),
            reason,
        )
    };
    let of_cluster = |kind| {
        let all = fleet.list(kind, namespace)?;
        Ok(all.find(namespace, Key::Label(CLUSTER_LABEL), &cluster.name))
    };
    let worker = named(&topology["workers"]["machineDeployments"], pool);
    let name = cluster.text("spec.controlPlaneRef.name");
    let mut group = if (pool == "control-plane" || pool == name) && worker.is_none() {
        let plane = fleet.list(&CONTROL_PLANE, namespace)?.get(namespace, name);
        let plane = plane.or(of_cluster(&CONTROL_PLANE)?.pop());
        let plane = plane.ok_or_else(|| missing(&CONTROL_PLANE))?;
        of_control_plane(question, &plane, Some(topology))?
    } else {
        let is_pool = |it: &Rc<Object>| {
            it.label("topology.cluster.x-k8s.io/deployment-name")
                .unwrap_or(&it.name)
                == pool
        };
        let deployment = of_cluster(&DEPLOYMENT)?.into_iter().find(is_pool);
        let deployment = deployment.ok_or_else(|| missing(&DEPLOYMENT))?;
        let mut rules = rules_of_deployment(question, &deployment)?;
        match worker {
            Some(worker) => rules.take_worker(worker, worker),
            None => rules.replicas = Some(0),
        }
        // The class renders the next template, so only the present one is known.
        rules.template = rules.template.filter(|_| question.edit.is_none());
        rules.version = topology["version"].as_str().map(str::to_owned);
        let is_waiting =
            rules.version.as_deref() != deployment.at("spec.template.spec.version").as_str();
        let upgrade_hold = is_waiting.then(|| upgrade_hold(cluster, pool)).flatten();
        rules.hold = rules.hold.or(pause(cluster)).or(upgrade_hold);
        let mut group = of_deployment(question, &deployment, pool, rules)?;
        let note = "starts once the control plane runs the new version";
        group.notes.extend(is_waiting.then(|| note.to_owned()));
        group
    };
    // The topology has a controller of its own, which can be behind that of the Cluster.
    let reconciled = (cluster.conditions.iter()).find(|it| it.name == "TopologyReconciled");
    let seen = reconciled.and_then(|condition| condition.generation);
    if cluster.is_ahead_of_controller() || (seen.is_some() && seen < cluster.generation) {
        group.unseen = Some(cluster.reference());
    }
    Ok(group)
}

/// A worker's own annotation can defer its upgrade, and an earlier worker's can hold all after it.
fn upgrade_hold(cluster: &Object, pool: &str) -> Option<Blocker> {
    let workers = cluster
        .at("spec.topology.workers.machineDeployments")
        .as_array()?;
    let own = workers.iter().position(|worker| worker["name"] == pool)?;
    let has = |worker: &Value, name: &str| {
        let key = format!("topology.cluster.x-k8s.io/{name}");
        let is_set = !worker["metadata"]["annotations"][&key].is_null();
        is_set.then(|| format!("has {key} on the worker {}", text(&worker["name"])))
    };
    let reason = has(&workers[own], "defer-upgrade")
        .or_else(|| (workers[..=own].iter()).find_map(|it| has(it, "hold-upgrade-sequence")));
    Some(Blocker::new(cluster.reference(), reason?))
}

/// The forecast calls a class's pools `cluster/pool`, after a namespace if that is another one.
fn of_class(question: Question<'_>) -> Result<Group, Gap> {
    let mut parts = question.pool.rsplit('/');
    let [pool, name] = [(); 2].map(|()| parts.next().unwrap_or_default());
    let namespace = parts.next().unwrap_or(&question.object.namespace);
    let cluster = question
        .fleet
        .list(&CLUSTER, namespace)?
        .get(namespace, name);
    let what = Reference::new(CLUSTER.name, namespace, name).to_string();
    let cluster = cluster.ok_or_else(|| Gap::absent(what, "it is not in sight"))?;
    of_topology(question, &cluster, pool)
}
