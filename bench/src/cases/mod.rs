//! The requests that are measured.

pub mod ceiling;
pub mod everyday;
pub mod growth;
pub mod lookups;
mod shared_values;
mod subject;
