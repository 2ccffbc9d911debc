//! What a report says about one object.

use std::fmt;

use poolwarden::{Finding, ForecastEntry};
use serde::Serialize;

use super::{Caveat, Origin};

/// An object's identity and place.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Object {
    /// Such as `NodePool`.
    pub kind: String,
    /// Absent if nothing names one.
    pub namespace: Option<String>,
    /// Empty under `generateName`.
    pub name: String,
    /// The file that holds it.
    pub file: String,
    /// Where it begins.
    pub line: usize,
}

impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.namespace {
            Some(namespace) => write!(f, "{} {namespace}/{}", self.kind, self.name),
            None => write!(f, "{} {}", self.kind, self.name),
        }
    }
}

/// The verdict on one object.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Reviewed {
    /// Which one.
    #[serde(flatten)]
    pub object: Object,
    /// The API group of its kind.
    pub group: String,
    /// `CREATE`, `UPDATE` or `DELETE`.
    pub operation: String,
    /// Whether the policy admits it.
    pub allowed: bool,
    /// Denials, warnings and fixes.
    pub findings: Vec<Placed>,
    /// The policy's `forecast` audit annotation.
    pub forecast: Vec<ForecastEntry>,
    /// Every pool that the object itself describes, affected or not.
    pub pools: Vec<PoolSize>,
    /// The value of `poolwarden.io/rollout-hash`.
    pub rollout_hash: Option<String>,
    /// The token that approves this change.
    pub approval_token: Option<String>,
    /// How to approve it, if it is large enough to need that.
    pub approval: Option<Approval>,
    /// Why the server's answer could be another.
    pub caveats: Vec<Caveat>,
    /// Only a rendered object has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
    /// The index of its change among those that were assessed.
    #[serde(skip)]
    pub(crate) change: usize,
}

impl Reviewed {
    /// Whether a person needs to see it.
    pub fn is_notable(&self) -> bool {
        !self.findings.is_empty() || !self.forecast.is_empty() || self.approval.is_some()
    }

    /// Whether the object is deleted.
    pub fn is_deletion(&self) -> bool {
        self.operation == "DELETE"
    }

    /// A scale set's listener has an entry in the forecast, but is no second pool.
    pub fn affected_pools(&self) -> impl Iterator<Item = &ForecastEntry> {
        let listener = self.pools.iter().find(|pool| pool.is_listener());
        let listener = listener.filter(|_| self.forecast.len() > 1);
        let entries = self.forecast.iter();
        entries.filter(move |entry| listener.is_none_or(|listener| listener.pool != entry.pool))
    }
}

/// A finding, and the line that it is about.
#[derive(Debug, Serialize)]
pub struct Placed {
    /// As the policy made it.
    #[serde(flatten)]
    pub finding: Finding,
    /// That of the deepest part of its path that the manifest has.
    pub line: usize,
}

/// What approves a change.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Approval {
    /// The whole value for `poolwarden.io/approve-rollout`: this change's token, then those that
    /// keep earlier approvals and a rollback valid.
    pub value: String,
    /// Whether the change is denied for want of it.
    pub is_missing: bool,
    /// Where the annotation has to be set.
    pub place: TokenPlace,
    /// The users and groups who may set it. `None` lets anyone.
    pub approvers: Option<Vec<String>>,
    /// Whether someone other than the requester has to set it.
    pub second_person: bool,
    /// The command that sets it on the stored object.
    pub command: String,
}

impl Approval {
    /// The command to run before the change, if the change cannot bring the token that it lacks.
    pub fn first_step(&self) -> Option<&str> {
        (self.is_missing && self.place == TokenPlace::Stored).then_some(&self.command)
    }
}

/// Where a token counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum TokenPlace {
    /// It can be sent along with the change.
    Manifest,
    /// It must be on the stored object first: a deletion sends no object, and a requester who may
    /// not approve can bring no token.
    Stored,
}

/// An object whose pools go away with it.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Removal {
    /// Which one.
    #[serde(flatten)]
    pub object: Object,
    /// What it held.
    pub pools: Vec<PoolSize>,
    /// The new object that seems to take its place. Its members start from nothing.
    pub renamed_to: Option<String>,
}

/// A pool, and the best upper bound on its members.
#[derive(Clone, Debug, Serialize)]
pub struct PoolSize {
    /// The pool's name.
    pub pool: String,
    /// Absent if the object gives no bound.
    pub count: Option<u64>,
    /// What its members are: `nodes`, `runners` or `listeners`.
    pub unit: &'static str,
}

impl PoolSize {
    pub(crate) fn is_listener(&self) -> bool {
        self.unit == "listeners"
    }
}
