//! Layer 5: a kind as data, and the pools that this data finds in an object.
//!
//! `format/` reads and compiles a kind's file. [`kind::DescribedKind`] applies the result to one
//! side of a write.

mod facts;
pub mod format;
pub mod forms;
pub mod functions;
pub mod kind;
#[cfg(feature = "reference")]
pub mod manual;
pub mod pool;
mod resizing;
mod side;
pub mod size;
