//! One folder for each system. `registry.rs` lists them.

mod arc_pod;
pub mod arc_runner_deployments;
pub mod arc_scale_sets;
pub mod gardener;
pub mod hypershift;
