//! Which pools a machine config reaches.

use super::POOLS;
use crate::checks::context::{Context, Listing};
use crate::describe::functions::Side;
use crate::json::Json;
use crate::kube::object::Object;
use crate::kube::resource::Resource;
use crate::outcome::rules::Rule;

/// A Cluster makes itself the owner of each config that it uses.
pub fn is_in_use(side: Side<'_>) -> bool {
    let is_cluster = |owner: &Json<'_>| {
        owner.get("apiVersion").text() == Resource::RancherClusters.api_version()
    };
    let is_owned = |config: &Object<'_>| {
        let mut owners = config.metadata().get("ownerReferences").items().iter();
        owners.any(is_cluster)
    };
    side.member.is_some() || side.write.any(is_owned)
}

/// Each pool that names the config, as an object with the name `cluster/pool`.
pub fn users(context: Context<'_>) -> Listing<'_> {
    let kind = context.kind.description;
    let names_config = |pool: &&Json<'_>| {
        let reference = pool.get("machineConfigRef");
        let group = reference.get("apiVersion").text().split('/').next();
        reference.name() == context.write.new.name()
            && *reference.get("kind").text() == *kind.kind
            && (group == Some("") || group == Some(&kind.group))
    };
    let clusters = context.list(
        Resource::RancherClusters,
        &context.neighbours(),
        Rule::Rollout,
    )?;
    Some(clusters.map(|clusters| {
        let mut users = Vec::new();
        for cluster in &clusters {
            for pool in cluster.at(POOLS).items().iter().filter(names_config) {
                let name = [cluster.name(), "/", pool.name()].concat();
                users.push(Object::new(
                    &pool.with(&["metadata", "name"], name.into()),
                    "",
                ));
            }
        }
        users
    }))
}
