//! Layer 8: one folder for each system, and the only layer that names one.
//!
//! A folder holds `system.yaml`, a file for each kind, the functions that those name, and checks.

mod arc_pod;
mod arc_runner_deployments;
mod arc_scale_sets;
mod arc_start;
mod cluster_api;
mod gardener;
mod hypershift;
mod karpenter;
mod rancher;
pub mod registry;
