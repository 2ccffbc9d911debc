//! Bounds on what is read and compared.

/// JSON values in one section of an object, such as `spec`.
pub const SECTION_VALUES: usize = 40_000;
/// Levels of nesting in one section.
pub const DEPTH: usize = 64;
/// Paths listed for one input of a forecast entry.
pub const FIELDS: usize = 100;
