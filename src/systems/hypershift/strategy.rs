//! How a NodePool takes a change: its strategy, its pause and its size.

use chrono::DateTime;

use crate::base::text::is_go_true;
use crate::json::Json;
use crate::kube::object::Object;
use crate::kube::version::{Version, image_tag};

pub const CLUSTER_NAME: &str = "spec.clusterName";
pub const PAUSED_UNTIL: &str = "spec.pausedUntil";
pub const RELEASE: &str = "spec.release.image";

#[derive(Clone, Copy, PartialEq)]
pub enum Strategy {
    Rolling,
    OnDelete,
    InPlace,
    /// HyperShift has no machines on this platform, and so replaces nothing.
    Unmanaged,
}

impl Strategy {
    pub fn of(pool: &Object<'_>) -> Self {
        if has_no_machines(pool) {
            Strategy::Unmanaged
        } else if pool.at("spec.management.upgradeType").text() == "InPlace" {
            Strategy::InPlace
        } else if pool.at("spec.management.replace.strategy").text() == "OnDelete" {
            Strategy::OnDelete
        } else {
            Strategy::Rolling
        }
    }

    pub fn replaces(self) -> bool {
        matches!(self, Strategy::Rolling | Strategy::OnDelete)
    }
}

fn has_no_machines(object: &Object<'_>) -> bool {
    object.at("spec.platform.type").text() == "None"
        || object.at("spec.platform.ibmcloud.providerType").text() == "UPI"
}

pub fn is_time(text: &str) -> bool {
    DateTime::parse_from_rfc3339(text).is_ok()
}

/// There is no clock here, so a time counts as a pause until the operator says it has passed.
pub fn is_paused(object: &Object<'_>, stored: Option<&Object<'_>>) -> bool {
    let until = object.at(PAUSED_UNTIL).text();
    let has_passed = |stored: &Object<'_>| {
        stored.at(PAUSED_UNTIL).text() == until
            && true_conditions(stored).any(|name| name == "ReconciliationActive")
    };
    is_go_true(until) || (is_time(until) && !stored.is_some_and(has_passed))
}

pub fn true_conditions<'o>(object: &'o Object<'_>) -> impl Iterator<Item = &'o str> {
    let conditions = object.at("status.conditions").items().iter();
    conditions
        .filter(|condition| condition.get("status").text() == "True")
        .map(|condition| condition.get("type").text())
}

pub fn node_count(pool: &Object<'_>) -> Option<u64> {
    let versions = pool.at("status.nodesInfo.nodeVersions").items();
    if versions.is_empty() {
        // `status.replicas` has only the available machines.
        let bounds = ["status.replicas", "spec.replicas", "spec.autoScaling.max"];
        return bounds
            .into_iter()
            .filter_map(|path| pool.at(path).count())
            .max();
    }
    let counts = versions
        .iter()
        .flat_map(|nodes| ["readyNodeCount", "unreadyNodeCount"].map(|key| nodes.get(key).count()));
    Some(counts.flatten().fold(0, u64::saturating_add))
}

/// The version that a release image's tag shows.
pub fn tag_version(image: &Json<'_>) -> Option<Version> {
    Version::parse(image_tag(image.text())?)
}
