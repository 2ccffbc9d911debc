//! Which members of a pool go, how many at once, what blocks them, and how far a rollout has got.
//!
//! Everything here is a function of a [`Fleet`](fleet::Fleet): some objects and a time. Each
//! system describes its pools as [`Group`](group::Group)s. `plan` and `progress` draw their
//! conclusions from those, and know no system.

pub(crate) mod eviction;
pub(crate) mod fleet;
pub(crate) mod group;
pub mod losses;
pub(crate) mod object;
pub mod plan;
pub(crate) mod pods;
pub mod progress;
pub mod time;

pub use group::Reference;
