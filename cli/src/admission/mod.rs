//! What kubectl and the API server do around the policy. Nothing else calls the policy.

mod assess;
mod audit;
mod inputs;
mod lookups;
mod outcome;
pub(crate) mod policies;
mod request;
mod server;
mod upgrades;
mod world;

pub(crate) use assess::assess;
#[cfg(feature = "cluster")]
pub(crate) use audit::audit;
pub use inputs::Inputs;
pub(crate) use outcome::Outcome;
#[cfg(feature = "cluster")]
pub(crate) use world::World;
