//! **Stored formats.** Users' clusters and repositories hold these values, so no byte of what is
//! hashed may change. `tests/corpus/` pins them.

pub mod hash;
pub mod history;
pub mod lines;
pub mod operations;
pub mod state;
pub mod steps;
pub mod token;
