//! The functions that this system's kind files name.

use super::rendering::{Docker, is_bare_sidecar};
use super::selectors;
use crate::describe::functions::Side;
use crate::json::Json;
pub use crate::systems::arc_pod::{
    arc_decoded, arc_empty_pointers, arc_empty_resources, arc_spelled, only_respelled,
};

pub fn docker_in_runner(side: Side<'_>) -> bool {
    Docker::of(side.object.spec()).is_within_runner
}

pub fn docker_sidecar(side: Side<'_>) -> bool {
    Docker::of(side.object.spec()).has_sidecar
}

pub fn sidecar_lacks_volume(side: Side<'_>) -> bool {
    Docker::of(side.object.spec()).lacks_volume
}

/// Whether the last container is a bare `docker` beside another, which `rendered_pod` drops.
pub fn second_sidecar(side: Side<'_>) -> bool {
    let containers = side.object.at("spec.template.spec.containers").items();
    containers.split_last().is_some_and(|(last, others)| {
        is_bare_sidecar(last) && others.iter().any(|other| other.name() == "docker")
    })
}

pub fn rendered_pod(side: Side<'_>) -> Json<'_> {
    Docker::of(side.object.spec()).rendered(side.object.at("spec.template.spec"))
}

pub fn selector_or_assumed(side: Side<'_>) -> Json<'_> {
    match side.object.at("spec.selector") {
        // A name cannot change, so both sides assume the same.
        Json::Null => selectors::assumed(side.write.new, selectors::SET_NAME),
        written => written.clone(),
    }
}
