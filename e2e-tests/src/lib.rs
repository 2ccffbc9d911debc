//! The module in a real host.
