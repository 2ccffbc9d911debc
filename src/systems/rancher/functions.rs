//! The functions that this system's kind files name.

use super::POOLS;
pub use super::machine_config::is_in_use;
pub use super::plan::{
    agent_config, config_beside_file, other_files, selected_files, server_config, uncertain_config,
    uncertain_files,
};
pub use super::rejoin::{departing_servers, rejoins_after_pause, rejoins_now};
use crate::describe::functions::Side;
use crate::json::{Json, NULL};
use crate::outcome::forecast::Certainty;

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

/// What Rancher writes to `registries.yaml`. The block, a registry and a rewrite each count even
/// when they are empty. A Secret counts by being named, since another can have the same content.
pub fn registries_file<'a>(registries: &Json<'a>) -> Json<'a> {
    let field = |key: &str, value: &Json<'a>| match key {
        "rewrite" => value.unless_empty(),
        "insecureSkipVerify" => value.when(value.is_true()),
        "authConfigSecretName" | "tlsSecretName" => Json::Flag(true).when(value.pruned().is_set()),
        _ => value.pruned(),
    };
    registries.rewrite(|_, hosts| hosts.rewrite(|_, host| host.rewrite(field)).unless_empty())
}

/// A block that asks for a rotation has generation 0 unless it names another.
pub fn generation<'a>(rotation: &Json<'a>) -> Json<'a> {
    let generation = rotation.get("generation").int().unwrap_or(0);
    Json::single("generation", Json::Int(generation))
}

/// Rancher compares the generation with the last one that it rotated, which starts at 0.
pub fn other_generation(old: &Json<'_>, new: &Json<'_>) -> Option<Certainty> {
    Some(match new.get("generation").int()? {
        0 if old.is_null() => Certainty::May,
        _ => Certainty::Will,
    })
}
