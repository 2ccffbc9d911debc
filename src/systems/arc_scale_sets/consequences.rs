//! What a write to a runner set does besides restarting and replacing.

use super::faults::URL;
use super::version::{self, is_at_least, is_before_0_15};
use super::{duplicates, secrets};
use crate::checks::Consequences;
use crate::checks::context::Context;
use crate::checks::references::{self, Flaw};
use crate::kube::object::WriteSides;
use crate::kube::resource::Resource;
use crate::kube::version::Version;
use crate::outcome::config_checks::ConfigCheck;
use crate::outcome::note::Note;
use crate::outcome::rules::Rule;

const SCALE_SET_ID: &str = "runner-scale-set-id";

pub fn of_set(context: Context<'_>) -> Consequences {
    let paths =
        secrets::paths(context.write.new).filter(|_| context.cluster.allows(Resource::Secrets));
    let missing = paths.filter_map(|path| {
        let flaw: Flaw = match path {
            secrets::GITHUB_SECRET => secrets::github_secret_flaw,
            _ => |_| None,
        };
        references::check(context, Resource::Secrets, path, flaw)
    });
    missing
        .chain(version::change(context.write))
        .chain(registration_changes(context.write))
        .chain(duplicates::shared_scale_set(context))
        .collect()
}

/// What only matters once the set is registered with GitHub.
fn registration_changes(write: WriteSides<'_>) -> Vec<Note> {
    let mut notes = Vec::new();
    if write
        .old
        .is_none_or(|old| old.annotation(SCALE_SET_ID).is_null())
    {
        return notes;
    }
    if write.new.annotation(SCALE_SET_ID).is_null() {
        notes.push(Note::at(
            Rule::DroppedAnnotation,
            "metadata.annotations.runner-scale-set-id",
            "is dropped: the set registers again, and a deletion before that leaves it behind at GitHub; use apply instead of replace",
        ));
    }
    let mut add = |check, path, text| notes.push(Note::at(check, path, text));
    if write.changes(URL) {
        add(
            ConfigCheck::MovedSet,
            URL,
            "changes on a registered set, which keeps its old id at the new place; reinstall the set, unless the same place was only renamed",
        );
    }
    for path in [URL, "spec.runnerGroup"] {
        if write.changes(path)
            && is_at_least(write.new, Version(0, 13, 1))
            && is_before_0_15(write.new)
        {
            add(
                ConfigCheck::SecondListener,
                path,
                "is part of the listener's name, so the old listener keeps running beside the new one; delete the old AutoscalingListener",
            );
        }
    }
    if write.changes("spec.runnerScaleSetLabels") {
        add(
            ConfigCheck::ScaleSetLabels,
            "spec.runnerScaleSetLabels",
            "is sent to GitHub only at the first registration, so this change has no effect there; reinstall the set to apply it",
        );
    }
    notes
}
