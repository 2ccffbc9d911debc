//! The functions that this system's kind files name.

pub use super::builtins::{
    has_other_annotations, part_that_patches_read, patches_read_pool_metadata,
};
pub use super::class::{
    changes_class_namespace, cluster_template, control_plane_templates, is_cluster_paused,
    variable_defaults, worker_class, worker_class_metadata,
};
pub use super::kubeadm::{
    by_value, empty_env_sources, init_config, join_config, outdates_first_machine, shared_config,
    sorted_arguments,
};
pub use super::timing::{
    holds_pending_upgrade, instant, is_backdated, is_control_plane_backdated, is_on_delete,
    is_upgrade_held, is_worker_backdated, stays_on_delete,
};
pub use super::variables::{
    control_plane_variables, deployment_variables, machine_pool_variables, variables,
};
use crate::describe::functions::Side;
use crate::json::Json;
use crate::outcome::forecast::Certainty;

pub(super) const MIN_SIZE: &str = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size";
pub(super) const MAX_SIZE: &str = "cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size";

/// A field that moved between the versions, wherever the object has it.
pub(super) fn either<'j, 'a>(parent: &'j Json<'a>, v1beta2: &str, v1beta1: &str) -> &'j Json<'a> {
    match parent.at(v1beta2) {
        Json::Null => parent.at(v1beta1),
        value => value,
    }
}

/// Upstream's webhooks put a `v` before a version.
pub fn with_v<'a>(version: &Json<'a>) -> Json<'a> {
    match version.text() {
        text if text.starts_with('v') => version.clone(),
        text => ["v", text].concat().into(),
    }
}

/// Group, kind and name. v1beta1 gives the group within an `apiVersion`.
pub fn reference<'a>(reference: &Json<'a>) -> Json<'a> {
    let group = match reference.get("apiVersion").text().split_once('/') {
        Some((group, _)) => group.to_owned().into(),
        None => reference.get("apiGroup").clone(),
    };
    let named = reference.only(&["kind", "name"]);
    named.with(&["apiGroup"], group).pruned()
}

pub fn machine_template(side: Side<'_>) -> Json<'_> {
    let template = side.object.at("spec.machineTemplate");
    either(template, "spec.infrastructureRef", "infrastructureRef").clone()
}

pub fn certificate_days(side: Side<'_>) -> Json<'_> {
    let before = either(side.object.spec(), "rollout.before", "rolloutBefore");
    before.get("certificatesExpiryDays").clone()
}

pub fn raised(old: &Json<'_>, new: &Json<'_>) -> Option<Certainty> {
    (new.int() > old.int()).then_some(Certainty::Will)
}

/// A worker without `replicas` is left to the autoscaler.
pub fn worker_count(side: Side<'_>) -> Option<u64> {
    let bound = side.item.at("metadata.annotations").get(MAX_SIZE);
    let replicas = side.item.get("replicas").count();
    replicas.or_else(|| bound.text().parse().ok())
}
