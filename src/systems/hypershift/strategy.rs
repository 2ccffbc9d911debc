//! How a NodePool takes a change: its strategy, its pause and its size.

use chrono::DateTime;

use crate::engine::{Certainty, Effect, Input, Pool, Unit};
use crate::json::Json;
use crate::object::Object;
use crate::text::is_go_true;
use crate::version::Version;

pub const PAUSED_UNTIL: &str = "spec.pausedUntil";

/// What a field feeds.
#[derive(Clone, Copy)]
pub enum Class {
    /// The nodes' configuration.
    Config,
    /// The machine template.
    Template,
}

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

    /// Gives an input its effect under this strategy.
    pub fn feeds<'a>(self, class: Class, certainty: Certainty, input: Input<'a>) -> Input<'a> {
        let effect = match (self, class) {
            (Strategy::Rolling | Strategy::OnDelete, _) => Effect::Replace,
            (Strategy::InPlace, Class::Config) => Effect::InPlace,
            (Strategy::InPlace, Class::Template) | (Strategy::Unmanaged, _) => Effect::NewOnly,
        };
        input
            .causes(effect, certainty)
            .hashed(effect.is_disruptive() && certainty > Certainty::May)
    }
}

pub fn has_no_machines(object: &Object<'_>) -> bool {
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
    let (_, tag) = image.text().split('@').next()?.rsplit_once(':')?;
    Version::parse(tag)
}

/// A NodePool as the engine sees it. `stored` is the same pool as the cluster has it.
pub fn pool<'a>(
    name: &str,
    node_pool: &Object<'_>,
    stored: Option<&Object<'_>>,
    inputs: Vec<Input<'a>>,
) -> Pool<'a> {
    let strategy = Strategy::of(node_pool);
    let mut pool = Pool::new(name, Unit::Nodes, node_count(node_pool), inputs);
    if is_paused(node_pool, stored) {
        pool.held = Some("until the NodePool's pause ends");
    } else if strategy == Strategy::OnDelete {
        pool.held = Some("until you delete each machine (OnDelete)");
    }
    if strategy == Strategy::InPlace {
        pool = pool.note(
            Effect::InPlace,
            "each node is drained and rebooted on its machine",
        );
    }
    pool
}

/// A cluster's pause holds the Cluster API, which only the replacing strategies are known to need.
pub fn hold_with_cluster(pool: &mut Pool<'_>, strategy: Strategy, cluster: &Object<'_>) {
    if strategy.replaces() && is_paused(cluster, None) {
        pool.held = pool.held.or(Some("until the HostedCluster's pause ends"));
    }
}
