//! The functions that this system's kind files name.

use super::secrets;
use crate::describe::functions::Side;
pub use crate::systems::arc_pod::{
    arc_decoded, arc_empty_pointers, arc_empty_resources, arc_spelled, only_respelled,
};

pub fn is_for_proxy(side: Side<'_>) -> bool {
    side.member
        .is_some_and(|set| secrets::is_for_proxy(set.object, side.object.name()))
}
