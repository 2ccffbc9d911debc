//! Gardener's Shoots, and the Workers that gardenlet makes from them.

mod advice;
mod azure;
mod consequences;
pub mod functions;
mod in_place;
mod operations;
mod pools;
mod recipe;
mod rotation;
mod timing;

use crate::checks::Checks;

pub static SHOOT: Checks = Checks {
    consequences: consequences::of_shoot,
    deletion: Some(timing::of_deletion),
    upstream_values: recipe::upstream_values,
    ..Checks::NONE
};

pub static WORKER: Checks = Checks {
    consequences: consequences::of_worker,
    ..Checks::NONE
};
