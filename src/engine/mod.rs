//! Turns a kind's declared inputs into the forecast, the hash and the approval token.
//!
//! A system describes [`Pool`]s. Nothing here knows any system.

pub mod approval;
mod compare;
mod contrast;
mod forecast;
mod hash;
mod pool;
mod wording;

pub use compare::{Rollout, compare, of_write, referenced_edit};
pub use forecast::{Certainty, Effect, Entry};
pub use hash::rollout_hash;
pub use pool::{Impact, Input, Normalise, Pool, Timing, Unit};
pub use wording::word;
