//! ARC's runner scale sets.

pub(crate) mod controller;
#[cfg(feature = "cluster")]
pub(super) mod members;
