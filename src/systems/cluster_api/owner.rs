//! The Cluster that a pool belongs to, and the pauses that hold a deletion.

use super::consequences::is_paused;
use crate::checks::DeletionEffects;
use crate::checks::context::Context;
use crate::kube::object::Object;
use crate::kube::resource::Resource;
use crate::outcome::config_checks::Topic;
use crate::outcome::note::Note;
use crate::outcome::rules::Rule;

/// `None` if there is none, or if the settings forbid the lookup. A failure is noted under `topic`.
pub fn cluster_of(context: Context<'_>, topic: Topic) -> Result<Option<Object<'_>>, Note> {
    let pool = context.write.new;
    // A control plane does not name its Cluster. The Cluster names it.
    let query = match pool.at("spec.clusterName").text() {
        "" => context
            .neighbours()
            .having("spec.controlPlaneRef.name", pool.name()),
        name => context.neighbours().having("metadata.name", name),
    };
    let listing = context.list(Resource::CapiClusters, &query, topic);
    Ok(listing.transpose()?.and_then(|mut clusters| clusters.pop()))
}

/// Each controller returns on a pause before it looks at a deletion.
pub fn of_deleted_cluster(context: Context<'_>) -> DeletionEffects {
    DeletionEffects {
        held: is_paused(context.write.new).then_some("until the Cluster's pause ends"),
        notes: Vec::new(),
    }
}

/// A MachineDeployment's own `spec.paused` holds only its rollouts.
pub fn of_deleted_pool(context: Context<'_>) -> DeletionEffects {
    let mut effects = DeletionEffects::default();
    if context
        .write
        .new
        .annotation("cluster.x-k8s.io/paused")
        .is_set()
    {
        effects.held = Some("until the annotation cluster.x-k8s.io/paused is removed");
        return effects;
    }
    match cluster_of(context, Rule::Rollout.into()) {
        Ok(Some(cluster)) if cluster.at("spec.paused").is_true() => {
            effects.held = Some("until the Cluster's pause ends");
        }
        Ok(_) => {}
        Err(incomplete) => effects.notes.push(incomplete),
    }
    effects
}
