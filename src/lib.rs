//! A Kubewarden policy that guards CI-runner and worker-node pools.
//!
//! The core is one pure function, [`review`]. The wasm module, the command line and the
//! playground all call it.
//!
//! ```
//! use poolwarden::{Request, Settings, lookup::Snapshot, review};
//!
//! let request = Request::parse(r#"{
//!     "operation": "CREATE",
//!     "kind": {"group": "actions.summerwind.dev", "kind": "RunnerDeployment"},
//!     "object": {"metadata": {"name": "ci"}, "spec": {"template": {}}}
//! }"#)?;
//! let verdict = review(&request, &Settings::default(), &mut Snapshot::default());
//!
//! assert!(verdict.allowed());
//! assert!(verdict.mutated.unwrap().contains(r#""runner-deployment-name":"ci""#));
//! # Ok::<(), poolwarden::InvalidRequest>(())
//! ```

// Kubewarden turns a panic into a denial that `failurePolicy` does not rescue.
#![deny(
    clippy::expect_used,
    clippy::indexing_slicing,
    clippy::panic,
    clippy::string_slice,
    clippy::todo,
    clippy::unimplemented,
    clippy::unreachable,
    clippy::unwrap_used,
    missing_docs,
    unsafe_code
)]

// `tests/layers.rs` gives the order in which these may import each other.
mod api;
mod base;
mod checks;
mod describe;
#[cfg(all(feature = "wapc", target_arch = "wasm32"))]
mod guest;
mod json;
mod kube;
mod outcome;
mod review;
mod rollout;
mod settings;
mod systems;

pub use api::approval::ApprovalTerms;
pub use api::kinds::KindInfo;
pub use api::pools::{PoolInfo, UnreadableObject, pools};
#[cfg(feature = "reference")]
pub use api::reference;
pub use api::{lookup, protocol, registry};
pub use base::problem::Problem;
pub use base::text::shell_word;
pub use base::unknown_name::UnknownName;
pub use base::{keys, limits};
pub use kube::quantity::{printed_quantity, quantity_exceeds};
pub use kube::request::{InvalidRequest, Request};
pub use outcome::config_checks::ConfigCheck;
pub use outcome::forecast::{Certainty, Effect, ForecastEntry};
pub use outcome::rules::{Action, Rule};
pub use outcome::verdict::{Finding, Passage, Verdict};
pub use review::review;
pub use settings::{InvalidSettings, Settings};
