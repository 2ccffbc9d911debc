//! Layer 7: what a system's code is given, and what it returns.
//!
//! A check changes nothing and reports nothing itself. The pipeline applies its edits, and
//! decides what becomes of its notes.

pub mod autoscaler;
pub mod context;
pub mod credentials;
pub mod faults;
pub mod finalizers;
pub mod gate;
pub mod kubelet;
pub mod mistakes;
pub mod pod;
pub mod pod_defaults;
pub mod references;
pub mod upgrades;

use std::collections::{BTreeMap, BTreeSet};

use crate::json::Json;
use crate::kube::object::Object;
use crate::outcome::forecast::UpstreamValues;
use crate::outcome::note::Note;
use crate::outcome::rules::Rule;
use crate::rollout::compare::Rollout;
use context::{Context, Listing};
use faults::Faults;
use gate::GateChecks;

/// A kind's code. `system.yaml` names one of these for each kind that has any.
pub struct Checks {
    /// They run first, so that all else sees the object as it will be stored. Each step sees the
    /// edits of those before it.
    pub edits: &'static [fn(Context<'_>) -> Vec<Proposal>],
    /// What is wrong with one object, seen alone.
    pub faults: fn(&Object<'_>) -> Faults,
    /// Checks that compare the two sides or read the cluster.
    pub consequences: fn(Context<'_>) -> Consequences,
    /// What a DELETE does that the loss of the object's members does not show. If the object owns
    /// no members, only its metadata has been read.
    pub deletion: Option<fn(Context<'_>) -> DeletionEffects>,
    /// The objects that the `members` of the kind's file describe, in place of its own pools.
    pub members: for<'a> fn(Context<'a>) -> Listing<'a>,
    /// For each of the named pools, what the system itself will compute for the object.
    pub upstream_values: fn(&Object<'_>, &BTreeSet<&str>) -> BTreeMap<String, UpstreamValues>,
    /// Lines for a denial of an UPDATE or DELETE: what it leaves half done, and the way out.
    pub recovery_steps: fn(Context<'_>) -> Vec<String>,
    /// Whether refusing this object's CREATE would strand others.
    pub must_be_created: fn(&Object<'_>) -> bool,
    /// Whether a tool has copied this object to another cluster, and is now clearing it away here.
    /// Such a tool runs as a person, and a denial would leave the move half done.
    pub is_being_moved: fn(&Object<'_>) -> bool,
    pub gate: GateChecks,
}

impl Checks {
    pub const NONE: Checks = Checks {
        edits: &[],
        faults: |_| Faults::default(),
        consequences: |_| Consequences::default(),
        deletion: None,
        members: |_| None,
        upstream_values: |_, _| BTreeMap::new(),
        recovery_steps: |_| Vec::new(),
        must_be_created: |_| false,
        is_being_moved: |_| false,
        gate: GateChecks::NONE,
    };
}

/// What an editing step asks of the pipeline.
pub enum Proposal {
    Say(Note),
    Set(&'static [&'static str], Json<'static>),
    /// Sets a field of the kind's `podSpec`.
    SetInPod(&'static str, Json<'static>),
    AddFinalizer(String),
    /// The API server limits the size of all annotations together, so this one can be refused.
    Annotate {
        rule: Rule,
        key: &'static str,
        value: String,
        /// Said only if the annotation changes.
        notes: Vec<Note>,
    },
}

#[derive(Default)]
pub struct Consequences {
    pub notes: Vec<Note>,
    /// What the write does to the pools of other objects.
    pub rollouts: Vec<Rollout>,
}

impl FromIterator<Note> for Consequences {
    fn from_iter<I: IntoIterator<Item = Note>>(notes: I) -> Self {
        Consequences {
            notes: notes.into_iter().collect(),
            rollouts: Vec::new(),
        }
    }
}

#[derive(Default)]
pub struct DeletionEffects {
    /// What keeps the members for now. It completes "deferred …".
    pub held: Option<&'static str>,
    pub notes: Vec<Note>,
}

impl FromIterator<Note> for DeletionEffects {
    fn from_iter<I: IntoIterator<Item = Note>>(notes: I) -> Self {
        DeletionEffects {
            held: None,
            notes: notes.into_iter().collect(),
        }
    }
}
