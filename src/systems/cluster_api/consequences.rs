//! What a write does that the inputs of its pools do not show.

use super::class::class_namespace;
use super::functions::{MAX_SIZE, MIN_SIZE, either};
use super::timing::{WORKER_LISTS, WORKERS, has_on_delete, held_workers};
use super::{builtins, mistakes, moves, selectors, versions};
use crate::checks::context::Context;
use crate::checks::mistakes::{Mistake, brought_by};
use crate::checks::{Consequences, references};
use crate::json::Json;
use crate::json::path::item_path;
use crate::kube::identity::is_person;
use crate::kube::object::{Object, WriteSides};
use crate::kube::resource::Resource;
use crate::outcome::config_checks::ConfigCheck;
use crate::outcome::note::Note;
use crate::outcome::rules::Rule;

pub const OWNED_BY_TOPOLOGY: &str = "topology.cluster.x-k8s.io/owned";

/// For a MachineDeployment or a MachineSet.
pub fn of_deployment(context: Context<'_>) -> Consequences {
    of_pool(context, mistakes::OF_DEPLOYMENT, versions::of_workers)
}

pub fn of_machine_pool(context: Context<'_>) -> Consequences {
    of_pool(context, mistakes::OF_MACHINE_POOL, versions::of_workers)
}

pub fn of_control_plane(context: Context<'_>) -> Consequences {
    of_pool(
        context,
        mistakes::OF_CONTROL_PLANE,
        versions::of_control_plane,
    )
}

fn of_pool(
    context: Context<'_>,
    mistakes: &[Mistake],
    check_version: fn(Context<'_>) -> Option<Note>,
) -> Consequences {
    let write = context.write;
    // What a controller writes for an owner was checked on that owner.
    let is_derived =
        context.kind.is_managed(write.new) || write.new.label(OWNED_BY_TOPOLOGY).is_set();
    let mut mistaken = Vec::new();
    if !is_derived {
        mistaken = brought_by(context, mistakes);
        mistaken.extend(check_version(context));
    }
    let is_behind = has_outdated_machines(write.stored().at("status"));
    let leaves_on_delete = has_on_delete(write.stored().spec()) && !has_on_delete(write.new.spec());
    let on_delete_ended =
        (is_behind && leaves_on_delete).then(|| release("spec", "leaving OnDelete"));
    (pause_ended(write).filter(|_| is_behind).into_iter())
        .chain(on_delete_ended)
        .chain(replicas_dropped(write))
        .chain(reverted_edit(context))
        .chain(selectors::lost_machines(write))
        .chain(mistaken)
        .collect()
}

pub fn of_cluster(context: Context<'_>) -> Consequences {
    let write = context.write;
    let is_behind = |part| has_outdated_machines(write.stored().at("status").get(part));
    let any_is_behind = is_behind("controlPlane") || is_behind("workers");
    let mut notes = Vec::from_iter(pause_ended(write).filter(|_| any_is_behind));
    for list in WORKER_LISTS {
        notes.extend(released_worker(write, list, is_behind("workers")));
    }
    notes.extend(idle_rollout_time(write));
    notes.extend(brought_by(context, mistakes::OF_CLUSTER));
    notes.extend(versions::changed_networks(write));
    notes.extend(missing_class(context));
    let mut found = builtins::of_update(context);
    found.notes.extend(notes);
    found
}

/// A class in another namespace is left to upstream's own warning.
fn missing_class(context: Context<'_>) -> Option<Note> {
    let cluster = context.write.new;
    let paths = ["spec.topology.classRef.name", "spec.topology.class"];
    let path = paths.into_iter().find(|path| cluster.at(path).is_set())?;
    if class_namespace(cluster) != cluster.namespace() {
        return None;
    }
    references::check(context, Resource::ClusterClasses, path, |_| None)
}

pub fn is_paused(object: &Object<'_>) -> bool {
    object.at("spec.paused").is_true() || object.annotation("cluster.x-k8s.io/paused").is_set()
}

fn has_outdated_machines(status: &Json<'_>) -> bool {
    let current = either(status, "upToDateReplicas", "updatedReplicas").count();
    current.is_some() && current < status.get("replicas").count()
}

fn release(path: &str, cause: &str) -> Note {
    let message =
        format!("{cause} releases the changes that were held, which may replace nodes now");
    Note::new(Rule::Rollout, path, message)
}

fn pause_ended(write: WriteSides<'_>) -> Option<Note> {
    // A move wipes all annotations, also that of the pause.
    let has_ended = is_paused(write.old?) && !is_paused(write.new) && !moves::is_leaving(write.new);
    has_ended.then(|| release("spec.paused", "ending the pause"))
}

/// The first worker of a list that loses the hold on its upgrade, or its `OnDelete`.
fn released_worker(write: WriteSides<'_>, list: &str, is_behind: bool) -> Option<Note> {
    let old = write
        .old
        .filter(|old| old.at(WORKERS) != write.new.at(WORKERS))?;
    let staying = write.new.at(WORKERS).get(list).by_name()?;
    let path = |worker: &Json<'_>| item_path(&format!("{WORKERS}.{list}"), worker.name());
    let still_held = Json::list(held_workers(write.new, list).cloned());
    let still_held = still_held.by_name()?;
    let is_released = |name| staying.contains_key(name) && !still_held.contains_key(name);
    if let Some(worker) = held_workers(old, list).find(|worker| is_released(worker.name())) {
        let cause = format!("ending the hold on the upgrade of \"{}\"", worker.name());
        return Some(release(&path(worker), &cause));
    }
    let leaves_on_delete = |worker: &&Json<'_>| {
        let now = staying.get(worker.name());
        is_behind && has_on_delete(worker) && now.is_some_and(|now| !has_on_delete(now))
    };
    let worker = old
        .at(WORKERS)
        .get(list)
        .items()
        .iter()
        .find(leaves_on_delete)?;
    Some(release(&path(worker), "leaving OnDelete"))
}

fn replicas_dropped(write: WriteSides<'_>) -> Option<Note> {
    const PATH: &str = "spec.replicas";
    let was = write.old?.at(PATH).count().filter(|was| *was > 1)?;
    let is_autoscaled = [MIN_SIZE, MAX_SIZE].map(|bound| write.new.annotation(bound).is_set());
    (write.new.at(PATH).is_null() && is_autoscaled != [true, true]).then(|| {
        let text = format!("is left out, so it falls from {was} to 1");
        let help = "set it, or for the autoscaler set both its min-size and max-size annotations";
        Note::at(ConfigCheck::ReplicasDropped, PATH, &text).with_help([help])
    })
}

fn idle_rollout_time(write: WriteSides<'_>) -> Option<Note> {
    const PATH: &str = "spec.topology.rolloutAfter";
    let is_new = write.new.at(PATH).is_set() && (write.old.is_none() || write.changes(PATH));
    let text = "does nothing; set rollout.after on the control plane or on a worker instead";
    is_new.then(|| Note::at(ConfigCheck::TopologyRolloutAfter, PATH, text))
}

pub fn reverted_edit(context: Context<'_>) -> Option<Note> {
    let old = context.write.old?;
    if !is_person(context.request.username()) || !context.write.changes("spec") {
        return None;
    }
    let owner = if context.kind.is_managed(old) {
        "MachineDeployment"
    } else if old.label(OWNED_BY_TOPOLOGY).is_set() {
        "Cluster"
    } else {
        return None;
    };
    let text = format!(
        "is written for a {owner}, whose controller puts back every field that it sets, so machines may roll twice; edit the {owner} instead"
    );
    Some(Note::at(ConfigCheck::OwnedObject, "spec", &text))
}
