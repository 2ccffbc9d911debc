//! The bounds of the cluster autoscaler, which Cluster API and Rancher both hand to it.

use crate::json::{Json, NULL};
use crate::outcome::config_checks::ConfigCheck;
use crate::outcome::note::Note;

/// How the keys of the annotations end. Their domain is a setting of the autoscaler.
const BOUND_KEYS: [&str; 2] = [
    "/cluster-api-autoscaler-node-group-min-size",
    "/cluster-api-autoscaler-node-group-max-size",
];

/// The lower and the upper bound. One that is no whole number is `None`.
pub type Bounds = [Option<u64>; 2];

/// The bounds in a pool's annotations, if it has any. The autoscaler reads a missing one as 0.
pub fn annotated_bounds(annotations: &Json<'_>) -> Option<Bounds> {
    let bounds = BOUND_KEYS.map(|ending| {
        let found = annotations
            .members()
            .iter()
            .find(|(key, _)| key.ends_with(ending));
        found.map_or(NULL, |(_, bound)| bound)
    });
    let number = |bound: &Json<'_>| match bound {
        Json::Null => Some(0),
        bound => bound.text().parse().ok(),
    };
    bounds
        .iter()
        .any(|it| it.is_set())
        .then(|| bounds.map(number))
}

/// The autoscaler refuses every step that ends outside the bounds, even one towards them.
pub fn stranded_pool(bounds: Bounds, size: &Json<'_>, path: &str) -> Option<Note> {
    let text = match bounds {
        // That is how people turn the autoscaler off for one pool.
        [Some(0), Some(0)] => return None,
        [Some(least), Some(most)] if least <= most => {
            size.count().filter(|size| !(least..=most).contains(size))?;
            "is outside the autoscaler's minimum and maximum size, and the autoscaler takes no step that ends outside them, so the pool can stay as it is; choose a number between them"
        }
        _ => {
            "is not autoscaled, because the autoscaler cannot use its annotations; set both min-size and max-size to whole numbers, with min-size not the larger"
        }
    };
    Some(Note::at(ConfigCheck::ReplicaBounds, path, text))
}
