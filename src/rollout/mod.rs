//! Layer 6: what a write does to pools. Everything here is a pure function of pools.

pub mod brakes;
pub mod compare;
pub mod contrast;
pub mod loss;
pub mod stored;
pub mod wording;
