//! Layer 6: what a write does to pools. Everything here is a pure function of pools.

pub mod compare;
mod contrast;
pub mod stored;
pub mod wording;
