//! HyperShift's NodePools and HostedClusters, and what they refer to.

mod auto_node;
mod builders;
mod consequences;
mod documents;
mod faults;
pub mod functions;
mod platforms;
mod proxy;
mod pull_secret;
mod referenced;
mod release;
mod strategy;

use crate::checks::Checks;
use crate::checks::gate::{Dependency, GateChecks};
use crate::kube::resource::Resource;
use crate::outcome::rules::Rule;

pub static NODE_POOL: Checks = Checks {
    faults: faults::node_pool,
    consequences: consequences::of_node_pool,
    deletion: Some(consequences::of_deleted_node_pool),
    ..Checks::NONE
};

pub static HOSTED_CLUSTER: Checks = Checks {
    edits: &[pull_secret::track],
    faults: faults::cluster,
    consequences: consequences::of_cluster,
    deletion: Some(consequences::of_deleted_cluster),
    members: |context| {
        let query = context
            .neighbours()
            .having("spec.clusterName", context.write.new.name());
        let listed = context.list(Resource::NodePools, &query, Rule::Rollout)?;
        Some(listed.map(|mut pools| {
            pools.extend(auto_node::stand_in(context.write.stored(), &pools));
            pools
        }))
    },
    gate: GateChecks {
        dependents: &[Dependency::by_cluster_name(Resource::NodePools)],
        ..GateChecks::NONE
    },
    ..Checks::NONE
};

pub static SECRET: Checks = Checks {
    consequences: referenced::of_secret,
    deletion: Some(referenced::of_deleted_secret),
    ..Checks::NONE
};

pub static CONFIG_MAP: Checks = Checks {
    consequences: referenced::of_config_map,
    deletion: Some(referenced::of_deleted_config_map),
    ..Checks::NONE
};
