//! The operation annotations. gardenlet acts on them later, through the status, so the keys
//! are still equal at admission and the verdict must come from the annotation.

use std::collections::{BTreeMap, BTreeSet};

use crate::json::Json;
use crate::kube::object::Object;
use crate::outcome::forecast::Certainty;

pub const NOW: &str = "gardener.cloud/operation";
pub const AT_MAINTENANCE: &str = "maintenance.gardener.cloud/operation";
pub const NOW_PATH: &str = r#"metadata.annotations["gardener.cloud/operation"]"#;
pub const MAINTAIN: &str = "maintain";

const ROLL_ALL: [&str; 3] = [
    "rotate-ca-start",
    "rotate-credentials-start",
    "rotate-serviceaccount-key-start",
];
const ROLL_PENDING: &str = "rotate-rollout-workers";
const ROLL_NAMED: &str = "rollout-workers";

/// One annotation's operations, each with the pools that it names.
pub struct Operations<'o>(BTreeMap<&'o str, BTreeSet<&'o str>>);

impl<'o> Operations<'o> {
    pub fn of(shoot: &'o Object<'_>, annotation: &str) -> Self {
        let mut operations: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for operation in shoot.annotation(annotation).text().split_terminator(';') {
            let (name, pools) = operation.split_once('=').unwrap_or((operation, ""));
            operations
                .entry(name.trim())
                .or_default()
                .extend(pools.split(',').map(str::trim));
        }
        Operations(operations)
    }

    pub fn has(&self, operation: &str) -> bool {
        self.0.contains_key(operation)
    }

    /// Whether one of them starts a reconcile, which applies the edits that were held.
    pub fn reconciles(&self) -> bool {
        self.0.keys().any(|name| {
            name.starts_with("rotate-") || matches!(*name, MAINTAIN | "reconcile" | ROLL_NAMED)
        })
    }

    /// Whether Gardener will drop one that rolls the pools, because another covers it.
    pub fn has_implied(&self) -> bool {
        let rotations = ROLL_ALL.iter().filter(|name| self.has(name)).count();
        self.has("rotate-credentials-start") && rotations > 1
    }

    fn names(&self, operation: &str, pool: &str) -> bool {
        self.0
            .get(operation)
            .is_some_and(|pools| pools.contains(pool))
    }

    /// Whether `rollout-workers` asks for this pool by name.
    pub fn forces(&self, pool: &str) -> bool {
        self.names(ROLL_NAMED, pool)
    }

    /// Those that update this pool, joined by `;`. `is_pending`: a rotation waits for it.
    pub fn updating(&self, pool: &str, is_in_place: bool, is_pending: bool) -> Json<'static> {
        let mut names: Vec<_> = ROLL_ALL.into_iter().filter(|name| self.has(name)).collect();
        names.extend((is_pending && self.names(ROLL_PENDING, pool)).then_some(ROLL_PENDING));
        names.extend(
            (!is_in_place && (self.forces(pool) || self.forces("*"))).then_some(ROLL_NAMED),
        );
        Json::from(names.join(";")).pruned()
    }
}

/// An operation counts when it appears, not when gardenlet takes it away again.
pub fn newly_present(old: &Json<'_>, new: &Json<'_>) -> Option<Certainty> {
    let was_present = |name| old.text().split(';').any(|before| before == name);
    let mut names = new.text().split_terminator(';');
    names
        .any(|name| !was_present(name))
        .then_some(Certainty::Will)
}
