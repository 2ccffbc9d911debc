//! ARC's `actions.summerwind.dev` API.

mod autoscaler;
mod consequences;
mod faults;
pub mod functions;
mod pod;
mod rendering;
mod selectors;

use crate::checks::Checks;

const TEMPLATE_HASH: &str = "runner-template-hash";

pub static DEPLOYMENT: Checks = Checks {
    edits: &[|context| selectors::default(context, selectors::DEPLOYMENT_NAME)],
    faults: faults::deployment,
    deletion: Some(consequences::of_deleted_pool),
    consequences: consequences::of_template_credentials,
    ..Checks::NONE
};

pub static REPLICA_SET: Checks = Checks {
    faults: faults::replica_set,
    deletion: Some(consequences::of_deleted_pool),
    consequences: consequences::of_replica_set,
    ..Checks::NONE
};

pub static RUNNER_SET: Checks = Checks {
    edits: &[|context| selectors::default(context, selectors::SET_NAME)],
    faults: faults::runner_set,
    deletion: Some(consequences::of_deleted_pool),
    consequences: consequences::of_credentials,
    ..Checks::NONE
};

pub static RUNNER: Checks = Checks {
    faults: faults::runner,
    consequences: consequences::of_runner,
    ..Checks::NONE
};

pub static AUTOSCALER: Checks = Checks {
    faults: autoscaler::faults,
    consequences: consequences::of_autoscaler,
    ..Checks::NONE
};
