//! The functions that this system's kind files name.

pub use super::child_metadata::{
    adds_runner_set_metadata, changes_listener_metadata, without_controllers_labels,
};
use super::secrets;
use crate::describe::functions::Side;
pub use crate::systems::arc_pod::{
    arc_decoded, arc_empty_pointers, arc_empty_resources, arc_spelled, only_respelled,
};

pub fn is_for_proxy(side: Side<'_>) -> bool {
    side.member
        .is_some_and(|set| secrets::is_for_proxy(set.object, side.object.name()))
}
