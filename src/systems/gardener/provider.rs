//! What the provider extensions add to a pool's hash. Their lists change between releases,
//! which admission cannot see, so only the items that have been stable are certain.

use super::inputs::Entry;
use crate::engine::{Certainty, Effect, Input, Normalise};
use crate::json::Json;

const UNSEEN: &str = "the provider extension decides whether this rolls the pool, and its version is not visible here";

pub fn inputs<'a>(entry: &Entry<'_, 'a>, provider: &str) -> [Input<'a>; 4] {
    let stable_volumes: Option<Normalise> = match provider {
        "aws" => Some(|volumes| {
            volumes
                .each(&|volume| volume.only(&["encrypted", "size", "type"]))
                .pruned()
        }),
        "azure" => Some(|volumes| {
            volumes
                .each(&|volume| volume.only(&["size", "type"]))
                .pruned()
        }),
        "gcp" => Some(|volumes| {
            volumes
                .each(&|volume| volume.only(&["name", "size", "type"]))
                .sorted_by_name()
        }),
        _ => None,
    };
    let is_known = stable_volumes.is_some() || matches!(provider, "local" | "openstack");
    let unsure = |input: Input<'a>, applies: bool| {
        let effect = if entry.is_in_place {
            Effect::NewOnly
        } else {
            Effect::Replace
        };
        input
            .causes(applies.then_some(effect), Certainty::May)
            .note(UNSEEN)
    };

    let encrypted = entry.input("volume.encrypted").printable();
    let volumes = entry.input("dataVolumes");
    // The surer input reports a volume by its index, and this one would repeat it by name.
    let other_volume_fields = match provider {
        "aws" | "azure" | "gcp" => volumes.clone().normalised(unstable_volume_fields),
        _ => volumes.clone(),
    };
    [
        if provider == "aws" {
            entry.replaces(encrypted)
        } else {
            unsure(encrypted, !is_known)
        },
        match stable_volumes {
            Some(normalise) => entry.replaces(volumes.normalised(normalise)),
            None => volumes,
        },
        unsure(other_volume_fields, provider != "local"),
        unsure(
            entry
                .input("providerConfig")
                .normalised(|config| config.clone()),
            provider != "local",
        ),
    ]
}

fn unstable_volume_fields<'a>(volumes: &Json<'a>) -> Json<'a> {
    volumes
        .each(&|volume| volume.without(&["size", "type"]))
        .sorted_by_name()
}
