//! The parts of the manual that are generated from the core.

use crate::describe::manual;
pub use crate::settings::schema::settings_schema;
use crate::systems::registry::Kind;

/// The pools and inputs of a built-in kind, as Markdown. Empty for a kind without any.
pub fn input_tables(kind: &Kind) -> String {
    manual::tables(kind.description)
}
