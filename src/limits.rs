//! Bounds on what is read and said. `docs/limits.md` tells what happens past them.

/// Bytes in one section of an object, such as `spec`. The API server takes no larger request.
pub const SECTION_BYTES: usize = 3 << 20;
/// JSON values in one section.
pub const SECTION_VALUES: usize = 100_000;
/// Levels of nesting in one section.
pub const DEPTH: usize = 64;
/// Pools in one object.
pub const POOLS: usize = 2_000;
/// Bytes in a block that every pool of an object inherits.
pub const INHERITED_BYTES: usize = 4 << 10;
/// Paths listed for one input of a forecast entry.
pub const FIELDS: usize = 100;
/// Characters in one warning. The API server cuts longer ones when it runs short of room.
pub const WARNING_CHARS: usize = 256;
/// Characters in all warnings, which leaves other webhooks a share of the API server's 4,096.
pub const WARNINGS_CHARS: usize = 3_500;
/// Reasons listed in one denial.
pub const DENIAL_REASONS: usize = 50;
/// The API server's bound on all annotation keys and values of an object.
pub const ANNOTATION_BYTES: usize = 256 << 10;
