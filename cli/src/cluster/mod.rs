//! Reads a cluster through the user's kubeconfig, or a dump of one. Nothing here changes a cluster.

mod client;
mod connect;
pub(crate) mod discovery;
mod dump;
mod error;
mod exec;
pub(crate) mod installed;
pub(crate) mod live;
mod lookups;
pub(crate) mod objects;
pub(crate) mod supply;
pub(crate) mod watch;

pub use client::Cluster;
pub use connect::Login;
pub use dump::Dump;
pub use error::ClusterError;
pub use live::LiveCheck;
pub use objects::Objects;
