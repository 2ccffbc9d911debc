//! The functions that this system's kind files name.

pub use super::advice::{kubelet_advice, respelled_amount};
pub use super::azure::{shoot_zonal_subnets, worker_zonal_subnets};
pub use super::operations::newly_present;
use super::operations::{AT_MAINTENANCE, MAINTAIN, NOW, Operations};
use super::pools::{OF_SHOOT, is_in_place};
use super::rotation::Rotation;
pub use super::timing::{awaits_retry, is_confined, is_ignored};
use crate::describe::functions::Side;
use crate::json::Json;
use crate::kube::object::Object;

pub fn operations_now(side: Side<'_>) -> Json<'_> {
    operations_by_pool(side.object, NOW)
}

pub fn operations_at_maintenance(side: Side<'_>) -> Json<'_> {
    operations_by_pool(side.object, AT_MAINTENANCE)
}

pub fn maintains_now(side: Side<'_>) -> bool {
    Operations::of(side.object, NOW).has(MAINTAIN)
}

/// Those that waited for maintenance, once it is asked to run.
pub fn operations_brought_forward(side: Side<'_>) -> Json<'_> {
    if maintains_now(side) {
        operations_at_maintenance(side)
    } else {
        Json::Null
    }
}

/// Gardener divides a number among the zones, and gives a percentage to each. The default is 1.
pub fn leaves_zone_without_surge(Side { item: pool, .. }: Side<'_>) -> bool {
    let surge = match pool.get("maxSurge") {
        Json::Null => Some(1),
        surge => surge.count(),
    };
    let zones = pool.get("zones").items().len() as u64;
    zones > 1 && surge.is_some_and(|surge| surge < zones)
}

fn operations_by_pool(shoot: &Object<'_>, annotation: &str) -> Json<'static> {
    if shoot.annotation(annotation).is_null() {
        return Json::Null;
    }
    let (operations, rotations) = (Operations::of(shoot, annotation), Rotation::both(shoot));
    Json::map(shoot.at(OF_SHOOT.list).items().iter().map(|pool| {
        let is_pending = rotations
            .iter()
            .any(|rotation| rotation.waits_for(pool.name()));
        let updating = operations.updating(pool.name(), is_in_place(pool), is_pending);
        (pool.name().to_owned().into(), updating)
    }))
}
