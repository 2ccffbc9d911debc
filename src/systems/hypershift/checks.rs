//! What the CRDs accept and the operator stumbles over.

use super::node_pool::{CANONICAL_IMAGES, field};
use super::platforms::{TOPOLOGY_SPREAD, is_whole_marketplace_image};
use super::pull_secret;
use super::referenced::SSH_KEY;
use super::strategy::{PAUSED_UNTIL, Strategy, is_paused, is_time, tag_version, true_conditions};
use crate::lookup::{Answer, Fetched, Resource};
use crate::object::{Object, Write};
use crate::report::Faults;
use crate::review::Review;
use crate::text::{is_go_false, is_go_true, quoted_list};
use crate::version::Version;
use crate::{Rule, credentials, references};

const RELEASE: &str = "spec.release.image";

pub fn node_pool(pool: &Object<'_>, faults: &mut Faults) {
    pause(pool, faults);
    let replace = pool.at("spec.management.replace");
    if Strategy::of(pool).replaces()
        && replace.get("strategy").text() == "RollingUpdate"
        && replace.get("rollingUpdate").is_null()
    {
        faults.add(Rule::SuspectConfig, "spec.management.replace.rollingUpdate", "is not set although the strategy is RollingUpdate, so the pool stops reconciling; add it");
    }
    if tag_version(pool.at(RELEASE)).is_some_and(|version| version < Version(4, 14, 0)) {
        faults.add(
            Rule::SuspectConfig,
            RELEASE,
            "looks older than 4.14, which stops the pool; use a supported release",
        );
    }
}

pub fn cluster(cluster: &Object<'_>, faults: &mut Faults) {
    pause(cluster, faults);
    if cluster.at(pull_secret::NAME).text().is_empty() {
        faults.add(
            Rule::SuspectConfig,
            pull_secret::NAME,
            "is not set, so every pool stops reconciling, scaling included; name the pull Secret",
        );
    }
}

fn pause(object: &Object<'_>, faults: &mut Faults) {
    let until = object.at(PAUSED_UNTIL).text();
    if !(until.is_empty() || is_go_true(until) || is_go_false(until) || is_time(until)) {
        faults.add(
            Rule::SuspectConfig,
            PAUSED_UNTIL,
            "is neither \"true\", \"false\" nor an RFC 3339 time, so nothing is paused",
        );
    }
}

pub fn node_pool_edit(review: &mut Review<'_, '_>) {
    references::check(review, Resource::HostedClusters, "spec.clusterName", |_| {
        None
    });
    version_skew(review);
    let (Some(old), new, report) = (&review.old, &review.new, &mut review.report) else {
        return;
    };

    let has_size = |pool: &Object<'_>| {
        pool.at("spec.replicas").is_set() || pool.at("spec.autoScaling").is_set()
    };
    if has_size(old) && !has_size(new) {
        report.add_at(Rule::ScaleToZero, "spec", "has neither replicas nor autoScaling now, so the pool scales to 0 and loses every node; set one of them");
    }
    for path in [CANONICAL_IMAGES, TOPOLOGY_SPREAD] {
        if field(old, path).value.is_set() && field(new, path).value.is_null() {
            report.add_at(Rule::DroppedAnnotation, path, "is dropped; the operator does not set it again, and the pool can roll: keep it, or use apply instead of replace");
        }
    }
    let (before, after) = (
        old.at("spec.platform.azure.image"),
        new.at("spec.platform.azure.image"),
    );
    if is_whole_marketplace_image(before)
        && !is_whole_marketplace_image(after)
        && after.get("imageID").is_null()
    {
        report.add_at(Rule::DroppedAnnotation, "spec.platform.azure.image.azureMarketplace", "is dropped; the operator picks an image anew, and the pool can roll: keep it, or use apply instead of replace");
    }
    let [from, to] = [old, new].map(|pool| tag_version(pool.at(RELEASE)).map(minor_number));
    if to.is_some() && to < from {
        report.add_at(
            Rule::SuspectConfig,
            RELEASE,
            "looks like a minor downgrade, which stops the pool; make a new NodePool instead",
        );
    }

    let path = if is_paused(old, Some(old)) && !is_paused(new, Some(old)) {
        PAUSED_UNTIL
    } else if Strategy::of(old) == Strategy::OnDelete && Strategy::of(new) == Strategy::Rolling {
        "spec.management.replace.strategy"
    } else {
        return;
    };
    let known = [
        "UpdatingConfig",
        "UpdatingPlatformMachineTemplate",
        "UpdatingVersion",
    ];
    let pending: Vec<_> = known
        .into_iter()
        .filter(|name| true_conditions(old).any(|found| found == *name))
        .collect();
    let text = match pending.as_slice() {
        [] => RELEASES.to_owned(),
        names => format!(
            "releases the changes that it held, and they start now: {}",
            quoted_list(names)
        ),
    };
    report.warn_at(Rule::Rollout, path, &text);
}

const RELEASES: &str = "releases any changes that it held, which may replace nodes now";

/// Minors on one line, on which 5.0 is 4.23.
fn minor_number(Version(major, minor, _): Version) -> u64 {
    major
        .saturating_sub(4)
        .saturating_mul(23)
        .saturating_add(minor)
}

fn version_skew(review: &mut Review<'_, '_>) {
    let is_new = review.old.is_none() || review.write().changes(RELEASE);
    let Some(pool) = tag_version(review.new.at(RELEASE))
        .filter(|_| is_new && review.report.is_on(Rule::SuspectConfig))
    else {
        return;
    };
    let fetched = review.cluster.get(
        Resource::HostedClusters,
        &review.new,
        review.new.at("spec.clusterName").text(),
    );
    let Some(Answer::Found(cluster)) = fetched.as_ref().map(Fetched::answer) else {
        return;
    };
    let Some(cluster) = tag_version(cluster.at(RELEASE)) else {
        return;
    };
    let text = match minor_number(cluster).checked_sub(minor_number(pool)) {
        None => {
            "looks like a newer minor than the HostedCluster's, which stops the pool; upgrade the cluster first"
        }
        Some(4..) => {
            "looks more than 3 minors older than the HostedCluster's, which is unsupported; use a newer release"
        }
        Some(_) => return,
    };
    review.report.add_at(Rule::SuspectConfig, RELEASE, text);
}

pub fn cluster_edit(review: &mut Review<'_, '_>) {
    references::check(
        review,
        Resource::Secrets,
        pull_secret::NAME,
        pull_secret::flaw,
    );
    references::check(review, Resource::Secrets, "spec.sshKey.name", |secret| {
        credentials::data(secret)
            .get(SSH_KEY)
            .is_null()
            .then_some("has no id_rsa.pub, so the cluster stops reconciling")
    });
    pull_secret::check_rename(review);
    let Write { old, new } = review.write();
    if old.is_some_and(|old| is_paused(old, None)) && !is_paused(new, None) {
        review.report.warn_at(Rule::Rollout, PAUSED_UNTIL, RELEASES);
    }
}
