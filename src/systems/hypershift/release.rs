//! The releases of a cluster and of its NodePools, beside each other and beside the one that runs.

use super::strategy::{CLUSTER_NAME, RELEASE, tag_version};
use crate::base::text::quoted_list;
use crate::checks::context::Context;
use crate::checks::upgrades::{KUBELET_SKEW, control_plane_step};
use crate::describe::functions::Side;
use crate::json::Json;
use crate::kube::object::{Object, WriteSides};
use crate::kube::resource::Resource;
use crate::kube::version::Version;
use crate::outcome::config_checks::ConfigCheck;
use crate::outcome::note::Note;
use crate::outcome::rules::Rule;

/// Minors on one line, on which 5.0 is 4.23.
fn minor(Version(major, minor, _): Version) -> u64 {
    major
        .saturating_sub(4)
        .saturating_mul(23)
        .saturating_add(minor)
}

fn release_minor(object: &Object<'_>) -> Option<u64> {
    tag_version(object.at(RELEASE)).map(minor)
}

/// The version of the last rollout that finished.
fn running(pool: &Object<'_>) -> Option<Version> {
    Version::parse(pool.at("status.version").text())
}

/// Whether the write takes back an upgrade that was refused or has not finished.
pub fn returns_to_running(Side { write, .. }: Side<'_>) -> bool {
    let (old, wanted) = (write.stored(), tag_version(write.new.at(RELEASE)));
    wanted.is_some() && wanted == running(old) && wanted != tag_version(old.at(RELEASE))
}

/// HyperShift refuses such a release, unless the cluster waives its validation.
pub fn is_below_running(Side { write, .. }: Side<'_>) -> bool {
    let minors = release_minor(write.new).zip(running(write.stored()).map(minor));
    minors.is_some_and(|(wanted, running)| wanted < running)
}

/// HyperShift compares with the status. The old spec stands in where there is none, as in a file.
pub fn downgrade(write: WriteSides<'_>) -> Option<Note> {
    let old = write.old.filter(|_| write.changes(RELEASE))?;
    let current = running(old).map(minor).or(release_minor(old))?;
    let text = "looks like a minor downgrade, which stops the pool; make a new NodePool instead";
    (release_minor(write.new)? < current).then(|| Note::at(ConfigCheck::Downgrade, RELEASE, text))
}

pub fn version_skew(context: Context<'_>) -> Option<Note> {
    let (write, pool) = (context.write, context.write.new);
    let is_new = write.old.is_none() || write.changes(RELEASE);
    let minor =
        release_minor(pool).filter(|_| is_new && context.policy.is_on(Rule::SuspectConfig))?;
    let cluster =
        context
            .cluster
            .get(Resource::HostedClusters, pool, pool.at(CLUSTER_NAME).text())?;
    let text = match release_minor(&cluster.ok()?)?.checked_sub(minor) {
        None => {
            "looks like a newer minor than the HostedCluster's, which stops the pool; upgrade the cluster first"
        }
        Some(behind) if behind > KUBELET_SKEW => {
            "looks more than 3 minors older than the HostedCluster's, which is unsupported; use a newer release"
        }
        Some(_) => return None,
    };
    Some(Note::at(ConfigCheck::VersionSkew, RELEASE, text))
}

/// Judges a HostedCluster's new release, by itself and beside those of its NodePools.
pub fn cluster_upgrade(context: Context<'_>) -> Option<Note> {
    let (old, new) = (context.write.old?, context.write.new);
    if !context.write.changes(RELEASE) {
        return None;
    }
    // The first entry is the last release that the operator accepted. No row reads this status, so
    // it is opened only here.
    let status = old.stored("status").opened().get("version").opened();
    let history = status.get("history").opened();
    let accepted = history.items().first().map(Json::opened);
    let accepted = accepted.and_then(|entry| Version::parse(entry.get("version").opened().text()));
    let (from, to) = (
        accepted.map(minor).or(release_minor(old))?,
        release_minor(new)?,
    );
    if to != from.saturating_add(1) {
        return control_plane_step(RELEASE, from, to);
    }
    let query = context.neighbours().having(CLUSTER_NAME, new.name());
    let pools = match context.list(Resource::NodePools, &query, ConfigCheck::VersionSkew)? {
        Ok(pools) => pools,
        Err(incomplete) => return Some(incomplete),
    };
    let is_left_behind = |pool: &&Object<'_>| {
        release_minor(pool).is_some_and(|its| to.saturating_sub(its) > KUBELET_SKEW)
    };
    let names: Vec<_> = pools
        .iter()
        .filter(is_left_behind)
        .map(Object::name)
        .collect();
    let text = format!(
        "leaves NodePools more than 3 minor versions behind, which is unsupported; upgrade these first: {}",
        quoted_list(&names)
    );
    (!names.is_empty()).then(|| Note::at(ConfigCheck::VersionSkew, RELEASE, &text))
}
