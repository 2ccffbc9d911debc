//! Layer 3: Kubernetes' own notions. Nothing here knows what a pool is.

pub mod cluster;
pub mod identity;
pub mod lookups;
pub mod object;
pub mod quantity;
pub mod request;
pub mod resource;
pub mod selector;
pub mod snapshot;
pub mod version;
