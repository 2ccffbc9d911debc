//! The labels and annotations that ARC 0.15 gives to a set's listener and EphemeralRunnerSet.

use crate::describe::functions::Side;
use crate::json::Json;
use crate::kube::object::Object;

/// The controller writes these over any that the set has.
const CONTROLLERS_LABELS: [&str; 4] = [
    "actions.github.com/scale-set-name",
    "actions.github.com/scale-set-namespace",
    "app.kubernetes.io/component",
    "app.kubernetes.io/part-of",
];

pub fn without_controllers_labels<'a>(labels: &Json<'a>) -> Json<'a> {
    labels.without(&CONTROLLERS_LABELS).unless_empty()
}

/// The labels and the annotations that a block adds. The set's own labels win over the block's.
fn added_by<'a>(block: &str, set: &Object<'a>) -> [Json<'a>; 2] {
    let block = set.spec().get(block);
    let labels = (block.get("labels")).rewrite(|key, value| value.when(set.label(key).is_null()));
    [
        without_controllers_labels(&labels),
        block.get("annotations").unless_empty(),
    ]
}

fn sides<'a>(block: &str, side: Side<'a>) -> [[Json<'a>; 2]; 2] {
    [side.write.stored(), side.write.new].map(|set| added_by(block, set))
}

pub fn changes_listener_metadata(side: Side<'_>) -> bool {
    let [old, new] = sides("autoscalingListener", side);
    old != new
}

/// The controller merges the block into what the EphemeralRunnerSet has, so a dropped key stays.
pub fn adds_runner_set_metadata(side: Side<'_>) -> bool {
    let [old, new] = sides("ephemeralRunnerSetMetadata", side);
    old.iter().zip(&new).any(|(old, new)| {
        let mut members = new.members().iter();
        members.any(|(key, value)| old.get(key) != value)
    })
}
