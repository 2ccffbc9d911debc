//! Layer 1: limits, keys, text and SHA-256.

pub mod keys;
pub mod limits;
pub mod problem;
pub mod text;
pub mod unknown_name;

pub use poolwarden_json::{digest, held};
