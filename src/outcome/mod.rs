//! Layer 4: what can come of a request, and the settings that hold for it.

pub mod config_checks;
pub mod forecast;
pub mod note;
pub mod policy;
pub mod rules;
pub mod verdict;
