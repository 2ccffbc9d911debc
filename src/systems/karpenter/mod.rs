//! Karpenter's NodePools, and the node classes of AWS and Azure.

mod budgets;
mod consequences;
mod faults;
pub mod functions;
mod hashed;
mod requirements;
mod terms;

use crate::checks::Checks;
use crate::checks::context::{Context, Listing};
use crate::kube::resource::Resource;
use crate::outcome::rules::Rule;

pub static NODE_POOL: Checks = Checks {
    faults: faults::node_pool,
    consequences: consequences::of_node_pool,
    ..Checks::NONE
};

pub static EC2_NODE_CLASS: Checks = Checks {
    consequences: consequences::of_ec2_node_class,
    members: pools_of_class,
    ..Checks::NONE
};

pub static AKS_NODE_CLASS: Checks = Checks {
    members: pools_of_class,
    ..Checks::NONE
};

fn pools_of_class(context: Context<'_>) -> Listing<'_> {
    let (class, name) = (context.kind.description, context.write.new.name());
    let query = (context.neighbours()).having("spec.template.spec.nodeClassRef.name", name);
    let mut listing = context.list(Resource::KarpenterNodePools, &query, Rule::Rollout)?;
    if let Ok(pools) = &mut listing {
        // Another provider's class can have the same name.
        pools.retain(|pool| {
            let reference = pool.at("spec.template.spec.nodeClassRef");
            *reference.get("group").text() == *class.group
                && *reference.get("kind").text() == *class.kind
        });
    }
    Some(listing)
}
