//! The functions that this system's kind files name.

use super::POOLS;
pub use super::machine_config::is_in_use;
pub use super::plan::{
    agent_config, other_files, selected_files, server_config, uncertain_config, uncertain_files,
};
use crate::describe::functions::Side;
use crate::json::{Json, NULL};

const ALLOW_SCHEMA_DROP: &str = "provisioning.cattle.io/allow-dynamic-schema-drop";

/// A pause does not hold the pool's removal.
pub fn is_paused_and_kept(side: Side<'_>) -> bool {
    side.item.get("paused").is_true() && side.write.new.at(POOLS).named(side.item.name()).is_set()
}

pub fn is_reached_by_rotation(side: Side<'_>) -> bool {
    let has = |role| side.item.get(role).is_true();
    let reaches = |service: &Json<'_>| match service.text() {
        "kubelet" | "k3s-server" | "rke2-server" => true,
        "etcd" => has("etcdRole"),
        "api-server" | "auth-proxy" | "kube-proxy" => has("controlPlaneRole") || has("workerRole"),
        "admin" | "cloud-controller" | "controller-manager" | "k3s-controller"
        | "rke2-controller" | "scheduler" => has("controlPlaneRole"),
        _ => false,
    };
    let services = side
        .object
        .at("spec.rkeConfig.rotateCertificates.services")
        .items();
    services.is_empty() || services.iter().any(reaches)
}

/// Each pool's `dynamicSchemaSpec`, if the write really changes it. Rancher fills it in once, and
/// its webhook puts a dropped one back. That webhook can run before or after this policy, so a
/// drop must not reach the token either.
pub fn changed_schemas(side: Side<'_>) -> Json<'_> {
    let schema = |pool: &'_ Json<'_>| pool.get("dynamicSchemaSpec").text().to_owned();
    let may_drop = side.write.new.annotation(ALLOW_SCHEMA_DROP).text() == "true";
    let [old, new] = [side.write.stored(), side.write.new]
        .map(|cluster| cluster.at(POOLS).by_name().unwrap_or_default());
    let pools = side.object.at(POOLS).items().iter();
    Json::map(pools.filter_map(|pool| {
        let [before, after] = [&old, &new].map(|it| schema(it.get(pool.name()).unwrap_or(&NULL)));
        let is_changed = before != after && !before.is_empty() && (may_drop || !after.is_empty());
        is_changed.then(|| (pool.name().into(), schema(pool).into()))
    }))
}
