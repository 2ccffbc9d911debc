//! The forecast as programs read it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// What happens to a pool's members. The order is weakest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "reference", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Effect {
    /// Running members keep the old value.
    NewOnly,
    /// The listener or kubelet restarts.
    Restart,
    /// Members go away.
    Remove,
    /// Members are drained and updated, and keep their machine.
    InPlace,
    /// Members are replaced.
    Replace,
}

impl Effect {
    pub(crate) const ALL: [Effect; 5] = [
        Effect::Replace,
        Effect::InPlace,
        Effect::Remove,
        Effect::Restart,
        Effect::NewOnly,
    ];

    /// Its name in the forecast.
    pub fn as_str(self) -> &'static str {
        match self {
            Effect::NewOnly => "new-only",
            Effect::Restart => "restart",
            Effect::Remove => "remove",
            Effect::InPlace => "in-place",
            Effect::Replace => "replace",
        }
    }

    /// Whether workloads have to leave the members.
    pub fn is_disruptive(self) -> bool {
        self >= Effect::Remove
    }
}

/// How sure the forecast is. The order is weakest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "reference", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Certainty {
    /// It depends on something that admission cannot see.
    May,
    /// It happens, rare cases aside.
    Likely,
    /// It follows from the request.
    Will,
}

impl Certainty {
    /// Its name in the forecast.
    pub fn as_str(self) -> &'static str {
        match self {
            Certainty::May => "may",
            Certainty::Likely => "likely",
            Certainty::Will => "will",
        }
    }
}

/// A sort of change that approval can be asked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "reference", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Cover {
    Rollout,
    Restart,
    ScaleDown,
    Hibernate,
    Delete,
}

impl Cover {
    pub const OF_UPDATES: [Cover; 4] = [
        Cover::Rollout,
        Cover::Restart,
        Cover::ScaleDown,
        Cover::Hibernate,
    ];
}

/// An effect, and how sure it is. The order is weakest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Impact {
    pub effect: Effect,
    pub certainty: Certainty,
}

/// The strongest thing that a change does to one pool.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ForecastEntry {
    /// The pool's name.
    pub pool: String,
    /// What happens.
    pub effect: Effect,
    /// How sure that is.
    pub certainty: Certainty,
    /// The best upper bound on the members, if the request gives one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<u64>,
    /// Whether something holds the change for now.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub deferred: bool,
    /// The deepest paths that differ.
    pub fields: Vec<String>,
    /// The values that the system itself will compute for the new object.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub upstream: UpstreamValues,
}

/// Values by their names in the forecast.
pub type UpstreamValues = BTreeMap<&'static str, String>;
