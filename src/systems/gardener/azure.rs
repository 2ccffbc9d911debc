//! Azure's move from one subnet to a subnet for each zone. The extension hashes a subnet's name,
//! except in the one zone that takes over the old subnet.

use super::pools::{OF_SHOOT, OF_WORKER};
use crate::describe::functions::Side;
use crate::json::Json;

/// By name, `true` for each pool that has a zone other than the migrated one.
fn pools_outside(pools: &Json<'_>, migrated: &str) -> Json<'static> {
    Json::map(pools.items().iter().map(|pool| {
        let mut zones = pool.get("zones").items().iter();
        let is_outside = zones.any(|zone| zone.text() != migrated);
        (
            pool.name().to_owned().into(),
            Json::Flag(true).when(is_outside),
        )
    }))
}

/// The migrated zone is the one with the range of the old subnet.
pub fn shoot_zonal_subnets(Side { object, write, .. }: Side<'_>) -> Json<'_> {
    const NETWORKS: &str = "spec.provider.infrastructureConfig.networks";
    let old_range = write.stored().at(NETWORKS).get("workers");
    let zones = object.at(NETWORKS).get("zones").items();
    if old_range.is_null() || zones.is_empty() {
        return Json::Null;
    }
    let migrated = zones.iter().find(|zone| zone.get("cidr") == old_range);
    let name = migrated.map(|zone| zone.get("name").to_json());
    pools_outside(object.at(OF_SHOOT.list), &name.unwrap_or_default())
}

pub fn worker_zonal_subnets(Side { object, .. }: Side<'_>) -> Json<'_> {
    let networks = object.at("spec.infrastructureProviderStatus.networks");
    if networks.get("layout").text() != "MultipleSubnet" {
        return Json::Null;
    }
    let mut subnets = networks.get("subnets").items().iter();
    let migrated = subnets.find(|subnet| subnet.get("migrated").is_true());
    let name = migrated.map_or("", |subnet| subnet.get("zone").text());
    pools_outside(object.at(OF_WORKER.list), name)
}
