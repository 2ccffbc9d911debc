//! ARC's `actions.github.com` API, and the objects that its chart makes.

mod chart;
mod child_metadata;
mod cleanup;
mod consequences;
mod delivery;
mod duplicates;
mod faults;
pub mod functions;
mod gate;
mod recovery;
mod referenced;
mod rotation;
mod secrets;
mod version;

use crate::checks::Checks;

pub static RUNNER_SET: Checks = Checks {
    edits: &[chart::protect_set, cleanup::complete, rotation::track],
    faults: faults::of_set,
    consequences: consequences::of_set,
    recovery_steps: recovery::steps,
    must_be_created: chart::made_set,
    ..Checks::NONE
};

pub static CHART_OBJECT: Checks = Checks {
    edits: &[chart::protect_object],
    gate: gate::CHART_OBJECT,
    ..Checks::NONE
};

pub static SECRET: Checks = Checks {
    consequences: referenced::of_secret,
    deletion: Some(referenced::of_deleted_secret),
    ..Checks::NONE
};

pub static CONFIG_MAP: Checks = Checks {
    consequences: referenced::of_certificate,
    deletion: Some(referenced::of_deleted_certificate),
    ..Checks::NONE
};
