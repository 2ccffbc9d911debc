//! When a rollout starts, and what holds one back.

use chrono::DateTime;

use super::functions::either;
use crate::describe::functions::Side;
use crate::json::Json;
use crate::kube::object::Object;

pub const WORKERS: &str = "spec.topology.workers";
pub const WORKER_LISTS: [&str; 2] = ["machineDeployments", "machinePools"];
const DEFER_UPGRADE: &str = "topology.cluster.x-k8s.io/defer-upgrade";
const HOLD_SEQUENCE: &str = "topology.cluster.x-k8s.io/hold-upgrade-sequence";

/// A time in seconds, since one instant has many spellings.
pub fn instant<'a>(time: &Json<'a>) -> Json<'a> {
    let parsed = DateTime::parse_from_rfc3339(time.text());
    parsed.map_or_else(|_| time.pruned(), |time| Json::Int(time.timestamp()))
}

/// Whether the time asks to replace what is older than the object itself, which is nothing.
fn is_before_creation(time: &Json<'_>, side: Side<'_>) -> bool {
    let created = side.write.stored().metadata().get("creationTimestamp");
    let times = instant(time).int().zip(instant(&created.opened()).int());
    times.is_some_and(|(after, created)| after <= created)
}

pub fn is_backdated(side: Side<'_>) -> bool {
    let time = either(side.object.spec(), "rollout.after", "rolloutAfter");
    is_before_creation(time, side)
}

pub fn is_control_plane_backdated(side: Side<'_>) -> bool {
    let time = side.object.at("spec.topology.controlPlane.rollout.after");
    is_before_creation(time, side)
}

pub fn is_worker_backdated(side: Side<'_>) -> bool {
    is_before_creation(side.item.at("rollout.after"), side)
}

/// `holder` is a MachineDeployment's spec, or a worker of a topology.
pub fn has_on_delete(holder: &Json<'_>) -> bool {
    either(holder, "rollout.strategy.type", "strategy.type").text() == "OnDelete"
}

pub fn is_on_delete(side: Side<'_>) -> bool {
    has_on_delete(side.object.spec())
}

/// A worker that only the old side has is deleted at once, whatever held its changes.
pub fn stays_on_delete(side: Side<'_>) -> bool {
    side.is_new() && has_on_delete(side.item)
}

/// Whether some worker holds back an upgrade that this write, or an earlier one, began. It is asked
/// once for the Cluster, which spares most writes the search for each worker.
pub fn holds_pending_upgrade(side: Side<'_>) -> bool {
    let has_hold = |list| held_workers(side.write.new, list).next().is_some();
    is_upgrade_pending(side) && WORKER_LISTS.into_iter().any(has_hold)
}

fn is_upgrade_pending(side: Side<'_>) -> bool {
    let status = side.write.stored().at("status.conditions");
    let is_waiting = |condition: &Json<'_>| {
        condition.get("type").text() == "TopologyReconciled"
            && condition.get("reason").text().contains("Upgrad")
    };
    side.write.changes("spec.topology.version") || status.items().iter().any(is_waiting)
}

pub fn is_upgrade_held(side: Side<'_>) -> bool {
    let is_this = |worker: &Json<'_>| std::ptr::eq(worker, side.item);
    let holds_in = |list| held_workers(side.object, list).any(is_this);
    side.is_new() && WORKER_LISTS.into_iter().any(holds_in)
}

/// The workers of a list whose upgrade an annotation holds: their own, or an earlier worker's.
pub fn held_workers<'o, 'a>(
    cluster: &'o Object<'a>,
    list: &str,
) -> impl Iterator<Item = &'o Json<'a>> + use<'o, 'a> {
    let mut is_sequence_held = false;
    let workers = cluster.at(WORKERS).get(list).items().iter();
    workers.filter(move |worker| {
        let annotations = worker.get("metadata").get("annotations");
        is_sequence_held |= annotations.get(HOLD_SEQUENCE).is_set();
        is_sequence_held || annotations.get(DEFER_UPGRADE).is_set()
    })
}
