//! What each command does, apart from its arguments and its printing.

#[cfg(feature = "command")]
pub mod approve;
#[cfg(feature = "command")]
pub mod diff;
pub(crate) mod fix;
#[cfg(feature = "command")]
pub mod plan;
#[cfg(feature = "cluster")]
pub mod status;
#[cfg(feature = "command")]
pub mod terraform;
pub(crate) mod validate;
#[cfg(feature = "cluster")]
pub mod wait;
