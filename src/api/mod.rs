//! Layer 11: the public paths, and what only callers outside the crate need.

pub mod approval;
mod audit_annotations;
mod findings;
pub mod kinds;
pub mod lookup;
pub mod pools;
pub mod protocol;
#[cfg(feature = "reference")]
pub mod reference;
pub mod registry;
