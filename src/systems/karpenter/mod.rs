//! Karpenter's NodePools, and the node classes of AWS and Azure.

mod budgets;
mod consequences;
mod faults;
pub mod functions;
mod gate;
mod hashed;
mod image_family;
mod instance_names;
mod labels;
mod limits;
mod node_class;
mod requirements;
mod schedule;
mod terms;

use crate::checks::Checks;

pub static NODE_POOL: Checks = Checks {
    faults: faults::node_pool,
    consequences: consequences::of_node_pool,
    deletion: Some(consequences::of_deleted_node_pool),
    gate: gate::NODE_POOL,
    ..Checks::NONE
};

pub static EC2_NODE_CLASS: Checks = Checks {
    consequences: consequences::of_ec2_node_class,
    ..AKS_NODE_CLASS
};

pub static AKS_NODE_CLASS: Checks = Checks {
    consequences: consequences::of_aks_node_class,
    deletion: Some(node_class::of_deletion),
    members: node_class::pools,
    ..Checks::NONE
};
