//! The format of a kind's file, and its compiler. The build script includes this folder to
//! compile the built-in kinds, so it may use only `base`, `json`, `kube::version` and
//! `outcome::forecast`.

pub mod compile;
pub mod model;
pub mod spec;
pub mod written;
