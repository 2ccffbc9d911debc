//! Which pools a machine config reaches.

use super::POOLS;
use super::rejoin::{Departure, is_empty, rejoining};
use crate::checks::context::{Context, Listing};
use crate::checks::{DeletionEffects, references};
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

/// Whether the pool names the config under review.
fn names_config(pool: &Json<'_>, context: Context<'_>) -> bool {
    let (reference, kind) = (pool.get("machineConfigRef"), context.kind.description);
    let group = reference.get("apiVersion").text().split('/').next();
    reference.name() == context.write.new.name()
        && *reference.get("kind").text() == *kind.kind
        && (group == Some("") || group == Some(&kind.group))
}

pub fn of_deletion(context: Context<'_>) -> DeletionEffects {
    let resource = Resource::RancherClusters;
    references::still_in_use(
        context.list(
            resource,
            &context.neighbours().mentioning(context.write.new.name()),
            Rule::MissingReference,
        ),
        resource,
        &|cluster| {
            cluster
                .at(POOLS)
                .items()
                .iter()
                .any(|pool| names_config(pool, context))
        },
        "no machine is removed, but the whole Cluster stops reconciling; create the config again, or point the pool to another one first",
    )
}

/// Each pool that names the config, as an object with the name `cluster/pool`. So is each pool that
/// loses its server with those, and that has the cause as `rejoins`.
pub fn users(context: Context<'_>) -> Listing<'_> {
    let names_config = |pool: &Json<'_>| names_config(pool, context);
    let clusters = context.list(
        Resource::RancherClusters,
        &context.neighbours().mentioning(context.write.new.name()),
        Rule::Rollout,
    )?;
    Some(clusters.map(|clusters| {
        let mut users = Vec::new();
        for cluster in &clusters {
            let pools = cluster.at(POOLS).items();
            let rejoining = rejoining(pools, &|pool| {
                (names_config(pool) && !is_empty(pool)).then(|| Departure {
                    is_whole: true,
                    is_paused: pool.get("paused").is_true(),
                })
            });
            let others = rejoining
                .into_iter()
                .filter(|(pool, _)| !names_config(pool));
            let others = others.map(|(pool, cause)| pool.with(&["rejoins"], cause));
            for pool in pools
                .iter()
                .filter(|pool| names_config(pool))
                .cloned()
                .chain(others)
            {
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
