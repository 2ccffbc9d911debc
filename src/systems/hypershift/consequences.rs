//! What a write to a NodePool or HostedCluster does that their inputs do not show.

use super::platforms::is_whole_marketplace_image;
use super::pull_secret;
use super::referenced::{SSH_KEY, SSH_SECRET};
use super::release::{cluster_upgrade, downgrade, version_skew};
use super::strategy::{CLUSTER_NAME, PAUSED_UNTIL, Strategy, is_paused, true_conditions};
use crate::base::text::quoted_list;
use crate::checks::context::Context;
use crate::checks::{Consequences, DeletionEffects, credentials, references};
use crate::json::path::member_path;
use crate::kube::object::{Object, WriteSides};
use crate::kube::resource::Resource;
use crate::outcome::note::Note;
use crate::outcome::rules::Rule;

const RELEASES: &str = "releases any changes that it held, which may replace nodes now";
/// The operator writes these once, on a new pool.
const RECORDED_ANNOTATIONS: [&str; 2] = [
    "hypershift.openshift.io/canonical-data-plane-images",
    "hypershift.openshift.io/nodepool-supports-kubevirt-topology-spread-constraints",
];

pub fn of_node_pool(context: Context<'_>) -> Consequences {
    let write = context.write;
    let cluster = references::check(context, Resource::HostedClusters, CLUSTER_NAME, |_| None);
    (cluster.into_iter().chain(version_skew(context)))
        .chain(lost_size(write))
        .chain(dropped_records(write))
        .chain(downgrade(write))
        .chain(released_changes(write))
        .collect()
}

pub fn of_cluster(context: Context<'_>) -> Consequences {
    let WriteSides { old, new } = context.write;
    let is_resumed = old.is_some_and(|old| is_paused(old, None)) && !is_paused(new, None);
    let notes = [
        references::check(
            context,
            Resource::Secrets,
            pull_secret::NAME,
            pull_secret::flaw,
        ),
        references::check(context, Resource::Secrets, SSH_SECRET, |secret| {
            let lacks_key = credentials::data(secret).get(SSH_KEY).is_null();
            lacks_key.then_some("has no id_rsa.pub, so the cluster stops reconciling")
        }),
        pull_secret::needless_rename(context),
        cluster_upgrade(context),
        is_resumed.then(|| Note::at(Rule::Rollout, PAUSED_UNTIL, RELEASES)),
    ];
    notes.into_iter().flatten().collect()
}

/// The operator pauses the pool's MachineDeployment, and does not resume it for a deletion.
pub fn of_deleted_node_pool(context: Context<'_>) -> DeletionEffects {
    let pool = context.write.new;
    if !is_paused(pool, Some(pool)) {
        let name = pool.at(CLUSTER_NAME).text();
        let cluster = context.cluster.get(Resource::HostedClusters, pool, name);
        let is_held = cluster.is_some_and(|it| it.is_ok_and(|it| is_paused(&it, Some(&it))));
        return DeletionEffects {
            held: is_held.then_some("until the HostedCluster's pause ends"),
            ..DeletionEffects::default()
        };
    }
    let text = "has paused the pool's machines, and a pool that is being deleted no longer resumes them, so it stays Terminating; end the pause before you delete";
    DeletionEffects {
        held: Some("until its MachineDeployment or MachineSet is resumed by hand"),
        notes: vec![Note::at(Rule::Rollout, PAUSED_UNTIL, text)],
    }
}

/// Since January 2026 the operator resumes a cluster that is deleted. Admission cannot see its version.
pub fn of_deleted_cluster(context: Context<'_>) -> DeletionEffects {
    let cluster = context.write.new;
    let text = "does not protect against a deletion, and with an older operator the cluster stays Terminating; end the pause before you delete";
    let note =
        is_paused(cluster, Some(cluster)).then(|| Note::at(Rule::Rollout, PAUSED_UNTIL, text));
    note.into_iter().collect()
}

fn lost_size(write: WriteSides<'_>) -> Option<Note> {
    let has_size = |pool: &Object<'_>| {
        pool.at("spec.replicas").is_set() || pool.at("spec.autoScaling").is_set()
    };
    let text = "has neither replicas nor autoScaling now, so the pool scales to 0 and loses every node; set one of them";
    (has_size(write.old?) && !has_size(write.new))
        .then(|| Note::at(Rule::ScaleToZero, "spec", text))
}

fn dropped_records(write: WriteSides<'_>) -> Vec<Note> {
    let (old, new) = (write.stored(), write.new);
    let mut notes = Vec::new();
    for key in RECORDED_ANNOTATIONS {
        if old.annotation(key).is_set() && new.annotation(key).is_null() {
            let text = "is dropped; the operator does not set it again, and the pool can roll: keep it, or use apply instead of replace";
            notes.push(Note::at(
                Rule::DroppedAnnotation,
                &member_path("metadata.annotations", key),
                text,
            ));
        }
    }
    let [before, after] = [old, new].map(|pool| pool.at("spec.platform.azure.image"));
    if is_whole_marketplace_image(before)
        && !is_whole_marketplace_image(after)
        && after.get("imageID").is_null()
    {
        let text = "is dropped; the operator picks an image anew, and the pool can roll: keep it, or use apply instead of replace";
        notes.push(Note::at(
            Rule::DroppedAnnotation,
            "spec.platform.azure.image.azureMarketplace",
            text,
        ));
    }
    notes
}

fn released_changes(write: WriteSides<'_>) -> Option<Note> {
    let (old, new) = (write.old?, write.new);
    let path = if is_paused(old, Some(old)) && !is_paused(new, Some(old)) {
        PAUSED_UNTIL
    } else if Strategy::of(old) == Strategy::OnDelete && Strategy::of(new) == Strategy::Rolling {
        "spec.management.replace.strategy"
    } else {
        return None;
    };
    let mut pending = vec![
        "UpdatingConfig",
        "UpdatingPlatformMachineTemplate",
        "UpdatingVersion",
    ];
    pending.retain(|name| true_conditions(old).any(|found| found == *name));
    let text = match pending.as_slice() {
        [] => RELEASES.to_owned(),
        names => format!(
            "releases the changes that it held, and they start now: {}",
            quoted_list(names)
        ),
    };
    Some(Note::at(Rule::Rollout, path, &text))
}
