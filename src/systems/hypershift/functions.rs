//! The functions that this system's kind files name.

pub use super::auto_node::{has_auto_node, is_karpenter};
pub use super::builders::*;
pub use super::documents::other_document;
pub use super::platforms::{
    azure_image, kubevirt_quantities, unless_default_profile, unless_filled_in,
};
pub use super::proxy::{changes_operator_image, proxies_api};
use super::pull_secret;
use super::referenced::{SSH_SECRET, TRUST_BUNDLE};
pub use super::release::{is_below_running, returns_to_running};
use super::strategy::{self, RELEASE, Strategy, is_paused, tag_version};
use crate::describe::functions::Side;
use crate::describe::pool::Value;
use crate::json::Json;
use crate::kube::object::Object;
use crate::kube::version::Version;
use crate::outcome::forecast::Certainty;

/// From this pool version on, the TLS profile is part of the nodes' configuration.
const TLS_PROFILE_VERSION: Version = Version(4, 23, 0);

/// The member, or else the object itself. A HostedCluster stands for pools that roll.
fn node_pool(side: Side<'_>) -> &Object<'_> {
    side.member.map_or(side.object, |member| member.object)
}

pub fn has_no_machines(side: Side<'_>) -> bool {
    Strategy::of(node_pool(side)) == Strategy::Unmanaged
}

pub fn is_in_place(side: Side<'_>) -> bool {
    Strategy::of(node_pool(side)) == Strategy::InPlace
}

pub fn is_on_delete(side: Side<'_>) -> bool {
    Strategy::of(node_pool(side)) == Strategy::OnDelete
}

pub fn is_pool_paused(side: Side<'_>) -> bool {
    let stored = side.member.map(|member| member.object).or(side.write.old);
    is_paused(node_pool(side), stored)
}

/// A cluster's pause holds the Cluster API, which only the replacing strategies are known to need.
pub fn is_held_by_cluster(side: Side<'_>) -> bool {
    let cluster = side
        .member
        .and_then(|member| member.owner)
        .unwrap_or(side.object);
    Strategy::of(node_pool(side)).replaces() && is_paused(cluster, None)
}

pub fn node_count(side: Side<'_>) -> Option<u64> {
    strategy::node_count(node_pool(side))
}

fn version(object: &Object<'_>) -> Option<Version> {
    tag_version(object.at(RELEASE))
}

fn member_version(pool: &Object<'_>) -> Option<Version> {
    version(pool).or(Version::parse(pool.at("status.version").text()))
}

pub fn has_tls_profile(side: Side<'_>) -> bool {
    side.member.and_then(|member| member_version(member.object)) >= Some(TLS_PROFILE_VERSION)
}

pub fn may_have_tls_profile(side: Side<'_>) -> bool {
    match side.member {
        Some(member) => member_version(member.object).is_none(),
        // No pool is newer than its cluster.
        None => version(side.object).is_none_or(|version| version >= TLS_PROFILE_VERSION),
    }
}

/// HyperShift hashes the release's version, which two spellings of an image can share.
pub fn other_release(old: &Json<'_>, new: &Json<'_>) -> Option<Certainty> {
    let versions = tag_version(old).zip(tag_version(new));
    let differs = versions.is_some_and(|(old, new)| old != new);
    Some(if differs {
        Certainty::Will
    } else {
        Certainty::Likely
    })
}

pub fn names_same_configs(Side { write, .. }: Side<'_>) -> bool {
    let [old, new] = [write.stored(), write.new].map(|pool| pool.at("spec.config"));
    old.sorted_by_name() == new.sorted_by_name()
}

/// The names that a list has more than once. HyperShift renders a ConfigMap as often as it is named.
pub fn repeated_names<'a>(list: &Json<'a>) -> Json<'a> {
    let mut names: Vec<_> = list
        .items()
        .iter()
        .map(|item| item.name().to_owned())
        .collect();
    names.sort_unstable();
    let repeats = names
        .chunk_by(String::eq)
        .flat_map(|run| run.iter().skip(1));
    Json::list(repeats.cloned().map(Json::from)).pruned()
}

pub fn other_ssh_secret<'a>(old: &Value<'a>, new: &Value<'a>) -> Option<&'static str> {
    let is_rename = old.normal().is_set() && new.normal().is_set();
    is_rename.then_some("another SSH Secret rolls the pools only if its id_rsa.pub differs")
}

fn is_named_by_cluster(side: Side<'_>, path: &str) -> bool {
    let cluster = side.member.and_then(|member| member.owner);
    cluster.is_some_and(|cluster| cluster.at(path).text() == side.write.new.name())
}

pub fn is_pull_secret(side: Side<'_>) -> bool {
    is_named_by_cluster(side, pull_secret::NAME)
}

pub fn is_ssh_key(side: Side<'_>) -> bool {
    is_named_by_cluster(side, SSH_SECRET)
}

pub fn is_trust_bundle(side: Side<'_>) -> bool {
    is_named_by_cluster(side, TRUST_BUNDLE)
}

pub fn is_config(side: Side<'_>) -> bool {
    side.item
        .at("spec.config")
        .named(side.write.new.name())
        .is_set()
}

pub fn is_tuning(side: Side<'_>) -> bool {
    side.item
        .at("spec.tuningConfig")
        .named(side.write.new.name())
        .is_set()
}
