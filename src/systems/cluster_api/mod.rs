//! Cluster API's pools, topologies, classes and templates, in v1beta1 and v1beta2.
//!
//! No check here edits an object. Upstream adds its own finalizers and selectors, and its topology
//! controller answers a changed `spec` with a rollout.

mod builtins;
mod class;
mod consequences;
pub mod functions;
mod gate;
mod kubeadm;
mod mistakes;
mod moves;
mod owner;
mod selectors;
mod templates;
mod timing;
mod variables;
mod versions;

use crate::checks::Checks;

pub static MOVABLE: Checks = Checks {
    is_being_moved: moves::is_leaving,
    must_be_created: moves::is_arriving,
    ..Checks::NONE
};

static POOL: Checks = Checks {
    consequences: consequences::of_deployment,
    deletion: Some(owner::of_deleted_pool),
    ..MOVABLE
};

pub static MACHINE_POOL: Checks = Checks {
    consequences: consequences::of_machine_pool,
    ..POOL
};

pub static CONTROL_PLANE: Checks = Checks {
    consequences: consequences::of_control_plane,
    ..POOL
};

pub static MACHINE_DEPLOYMENT: Checks = Checks {
    faults: selectors::deployment_faults,
    ..POOL
};

pub static MACHINE_SET: Checks = Checks {
    faults: selectors::set_faults,
    ..POOL
};

pub static CLUSTER: Checks = Checks {
    consequences: consequences::of_cluster,
    deletion: Some(owner::of_deleted_cluster),
    gate: gate::CLUSTER,
    ..MOVABLE
};

pub static CLUSTER_CLASS: Checks = Checks {
    consequences: class::of_edit,
    ..MOVABLE
};

pub static KUBEADM_CONFIG_TEMPLATE: Checks = Checks {
    consequences: templates::of_kubeadm_config,
    deletion: Some(templates::of_deletion),
    ..MOVABLE
};

pub static MACHINE_TEMPLATE: Checks = Checks {
    consequences: templates::of_machine,
    deletion: Some(templates::of_deletion),
    ..MOVABLE
};
