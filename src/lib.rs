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

mod credentials;
mod digest;
mod engine;
mod finalizers;
#[cfg(all(feature = "wapc", target_arch = "wasm32"))]
mod guest;
mod identity;
mod json;
pub mod keys;
pub mod limits;
pub mod lookup;
mod object;
pub mod protocol;
mod quantity;
mod references;
pub mod registry;
mod report;
mod request;
mod review;
mod rules;
mod selector;
mod settings;
mod systems;
mod text;
mod verdict;
mod version;

pub use engine::{Certainty, Effect, Entry};
pub use quantity::printed_quantity;
pub use request::{InvalidRequest, Request};
pub use review::review;
pub use rules::{Action, Rule};
pub use settings::{InvalidSettings, Settings};
pub use text::UnknownName;
pub use verdict::{Finding, Verdict};
