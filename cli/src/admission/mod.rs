//! What kubectl and the API server do around the policy.

pub(crate) mod context;
pub(crate) mod judge;
pub(crate) mod policies;
pub(crate) mod request;
pub(crate) mod review;
mod server;
