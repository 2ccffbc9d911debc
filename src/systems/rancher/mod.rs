//! Rancher's provisioning Clusters, and the machine configs that their pools name.

mod checks;
pub mod functions;
mod gate;
mod machine_config;
mod mistakes;
mod plan;
mod rejoin;
mod upgrades;

use crate::checks::Checks;

const POOLS: &str = "spec.rkeConfig.machinePools";

pub static CLUSTER: Checks = Checks {
    faults: checks::faults,
    consequences: checks::consequences,
    gate: gate::CLUSTER,
    ..Checks::NONE
};

pub static MACHINE_CONFIG: Checks = Checks {
    deletion: Some(machine_config::of_deletion),
    members: machine_config::users,
    ..Checks::NONE
};
