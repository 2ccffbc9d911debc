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
//! let report = Inputs { new, ..Inputs::default() }.check()?;
//! assert!(!report.allowed);
//! # Ok::<(), poolwarden_cli::InputError>(())
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]
// What only `files` and `diff` call stays with its kin, and a build with them finds dead code.
#![cfg_attr(not(feature = "command"), allow(dead_code))]

mod admission;
#[cfg(feature = "command")]
pub mod approve;
mod assessment;
mod caveat;
#[cfg(feature = "cluster")]
pub mod cluster;
mod context;
pub mod deploy;
#[cfg(feature = "command")]
pub mod diff;
#[cfg(feature = "command")]
mod exclude;
#[cfg(feature = "command")]
pub mod files;
mod fix;
#[cfg(feature = "cluster")]
pub mod fleet;
mod judge;
mod kinds;
#[cfg(feature = "command")]
mod kustomization;
mod pairing;
mod policies;
pub mod reader;
mod recognise;
pub mod render;
mod report;
mod review;
mod server;
mod source;
mod unchecked;
mod validate;

pub use assessment::{Assessment, Origin, Place, PoolSize, Removal, Standing, Totals};
pub use caveat::Caveat;
pub use report::{Object, Placed, Report, Reviewed};
pub use review::{DEFAULT_USER, Inputs};
pub use source::{InputError, Source};
pub use unchecked::{Cause, Unchecked};
pub use validate::Validation;
