//! poolwarden's verdict on plain manifests, for the command line and the playground.
//!
//! The rules are the policy's. This crate does what kubectl and the API server do around it:
//! it reads manifests, pairs old with new, and fills in what the server would.
//!
//! ```
//! use poolwarden_cli::{Inputs, Source};
//!
//! let manifest = "
//! apiVersion: actions.summerwind.dev/v1alpha1
//! kind: RunnerDeployment
//! metadata: {name: ci}
//! spec:
//!   selector: {matchLabels: {team: web}}
//!   template: {spec: {repository: example/app}}
//! ";
//! let new = vec![Source::read("ci.yaml", manifest.as_bytes())?];
//! let report = Inputs { new, ..Inputs::default() }.assess()?;
//! assert!(!report.allowed());
//! # Ok::<(), poolwarden_cli::InputError>(())
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]
// What only `files` and `diff` call stays with its kin, and a build with them finds dead code.
#![cfg_attr(not(feature = "command"), allow(dead_code))]

mod admission;
#[cfg(feature = "cluster")]
pub mod cluster;
pub mod deploy;
#[cfg(feature = "cluster")]
pub mod estimate;
#[cfg(feature = "command")]
mod forms;
#[cfg(feature = "command")]
mod interrupt;
mod manifest;
pub mod output;
#[cfg(feature = "command")]
mod render;
mod report;
#[cfg(feature = "command")]
pub mod repository;
mod systems;
pub mod tasks;
pub mod yaml;

pub use admission::Inputs;
pub use manifest::source::{InputError, Source};
#[cfg(feature = "command")]
pub use render::Limits;
pub use report::{
    Approval, Cause, Caveat, Headline, Object, Origin, Place, Placed, PoolSize, Removal, Report,
    Reviewed, TokenPlace, Totals, Unchecked,
};
pub use tasks::validate::Validation;
