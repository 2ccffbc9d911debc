//! Edits and deletions of the Secrets and ConfigMaps that pools refer to.

use std::collections::BTreeMap;

use super::{auto_node, pull_secret};
use crate::checks::context::Context;
use crate::checks::{Consequences, DeletionEffects, credentials, references};
use crate::describe::functions::Member;
use crate::kube::lookups::Query;
use crate::kube::object::Object;
use crate::kube::resource::Resource;
use crate::outcome::note::Note;
use crate::outcome::rules::Rule;

pub const SSH_SECRET: &str = "spec.sshKey.name";
pub const SSH_KEY: &str = "id_rsa.pub";
pub const TRUST_BUNDLE: &str = "spec.additionalTrustBundle.name";

/// A key of the data, and the HostedCluster's field that names its object. Without such a field,
/// it is the NodePool that does.
type Use = (&'static str, Option<&'static str>);

const AS_PULL_SECRET: Use = (pull_secret::KEY, Some(pull_secret::NAME));
const AS_SSH_KEY: Use = (SSH_KEY, Some(SSH_SECRET));

pub fn of_secret(context: Context<'_>) -> Consequences {
    let mut consequences = of_edit(context, vec![AS_PULL_SECRET, AS_SSH_KEY]);
    consequences
        .notes
        .splice(..0, credentials::blindness(context));
    consequences
}

pub fn of_config_map(context: Context<'_>) -> Consequences {
    of_edit(
        context,
        vec![
            ("config", None),
            ("tuning", None),
            ("ca-bundle.crt", Some(TRUST_BUNDLE)),
        ],
    )
}

pub fn of_deleted_secret(context: Context<'_>) -> DeletionEffects {
    let name = context.write.new.name();
    of_deletion(context, Resource::HostedClusters, &|cluster| {
        [pull_secret::NAME, SSH_SECRET]
            .iter()
            .any(|path| cluster.at(path).text() == name)
    })
}

pub fn of_deleted_config_map(context: Context<'_>) -> DeletionEffects {
    let name = context.write.new.name();
    let mut effects = of_deletion(context, Resource::NodePools, &|pool| {
        ["spec.config", "spec.tuningConfig"]
            .iter()
            .any(|path| pool.at(path).named(name).is_set())
    });
    let is_trusted = |cluster: &Object<'_>| cluster.at(TRUST_BUNDLE).text() == name;
    let as_bundle = of_deletion(context, Resource::HostedClusters, &is_trusted);
    effects.notes.extend(as_bundle.notes);
    effects
}

fn of_deletion(
    context: Context<'_>,
    users: Resource,
    refers_to_it: &dyn Fn(&Object<'_>) -> bool,
) -> DeletionEffects {
    let listing = context.list_if_served(
        users,
        &context.neighbours().mentioning(context.write.new.name()),
        Rule::MissingReference,
    );
    let consequence = "without it their pools stop reconciling, and so do not scale or upgrade; create it again, or remove the references first";
    references::still_in_use(listing, users, refers_to_it, consequence)
}

/// Lists only what the edited keys can reach.
fn of_edit(context: Context<'_>, mut uses: Vec<Use>) -> Consequences {
    let mut found = Consequences::default();
    let list = |resource, query: Query, notes: &mut Vec<Note>| {
        let listed = context.list_if_served(resource, &query, Rule::Rollout)?;
        Some(listed.map_err(|note| notes.push(note)).unwrap_or_default())
    };
    let is_by_cluster = |(_, field): &Use| field.is_some();
    let name = context.write.new.name();
    uses.retain(|(key, _)| credentials::is_edited(context.write, Some(key)));
    let clusters = uses.iter().any(is_by_cluster).then(|| {
        // A pool that names the object itself can belong to any cluster.
        let query = match uses.iter().all(is_by_cluster) {
            true => context.neighbours().mentioning(name),
            false => context.neighbours(),
        };
        list(Resource::HostedClusters, query, &mut found.notes)
    });
    let clusters = clusters.flatten().unwrap_or_default();
    let is_named_at = |path| {
        clusters
            .iter()
            .any(|cluster| cluster.at(path).text() == name)
    };
    uses.retain(|(_, field)| field.is_none_or(is_named_at));
    if uses.is_empty() {
        return found;
    }
    if uses.contains(&AS_PULL_SECRET) {
        found
            .notes
            .extend(pull_secret::judge_edit(context, &clusters));
    }
    let query = match &clusters[..] {
        _ if !uses.iter().any(is_by_cluster) => context.neighbours().mentioning(name),
        [only] if uses.iter().all(is_by_cluster) => {
            context.neighbours().having("spec.clusterName", only.name())
        }
        _ => context.neighbours(),
    };
    match list(Resource::NodePools, query, &mut found.notes) {
        Some(mut pools) => {
            // Of these objects, only the SSH key is part of what Karpenter's nodes are built from.
            if uses.contains(&AS_SSH_KEY) {
                for cluster in clusters
                    .iter()
                    .filter(|it| it.at(SSH_SECRET).text() == name)
                {
                    pools.extend(auto_node::stand_in(cluster, &pools));
                }
            }
            found.rollouts = credentials::rollouts_of_users(context, &members(&pools, &clusters))
        }
        None if uses == [AS_PULL_SECRET] => {}
        None => {
            let text =
                "may roll, or miss, the nodes that use it; the nodepools lookup would tell which";
            found.notes.push(Note::at(Rule::Rollout, "data", text));
        }
    }
    found
}

fn members<'a>(pools: &'a [Object<'a>], clusters: &'a [Object<'a>]) -> Vec<Member<'a>> {
    let mut by_name = BTreeMap::new();
    by_name.extend(clusters.iter().map(|cluster| (cluster.name(), cluster)));
    let member = |object: &'a Object<'a>| Member {
        object,
        owner: by_name.get(object.at("spec.clusterName").text()).copied(),
    };
    pools.iter().map(member).collect()
}
