//! Bounds on what is read and said. `docs/reference/limits.md` tells what happens past them.

pub use poolwarden_json::limits::{DEPTH, FIELDS, SECTION_VALUES};

/// Bytes in one section of an object, such as `spec`. The API server takes no larger request.
pub const SECTION_BYTES: usize = 3 << 20;
/// Entries in a list or map that rules go through, such as labels or containers.
pub const ENTRIES: usize = 2_000;
/// Quantities, such as a container's requests, in one section. Each takes 128-bit arithmetic.
pub const QUANTITIES: usize = 2_000;
/// Pools in one object.
pub const POOLS: usize = 1_000;
/// Bytes in a block that every pool of an object inherits.
pub const INHERITED_BYTES: usize = 4 << 10;
/// JSON values in such a block.
pub const INHERITED_VALUES: usize = 200;
/// Bytes in one string of such a block.
pub const INHERITED_TEXT_BYTES: usize = 128;
/// Bytes that the repetitions of one shared string may add to the text of a token. A string that
/// would add more enters that text as its digest. **Tokens depend on this number.**
pub const REPEATED_BYTES: usize = 1 << 20;
/// Bytes that are hashed for the pools that share such a string. Pools that are alike count once.
pub const HASHED_BYTES: usize = 16 << 20;
/// Bytes of such strings, over both sides of a write, for which the tokens of release 0.1 are still
/// checked. That release repeated every string, and past this it ran into Kubewarden's time limit.
pub const UNABRIDGED_BYTES: usize = 128 << 20;
/// Bytes of paths in a forecast, after which an input that differs is named as a whole.
pub const FORECAST_PATH_BYTES: usize = 128 << 10;
/// Bytes in the audit annotation `forecast`, which every audit log and its readers must carry.
pub const AUDIT_ANNOTATION_BYTES: usize = 256 << 10;
/// Characters in one warning. The API server cuts longer ones when it runs short of room.
pub const WARNING_CHARS: usize = 256;
/// Characters in all warnings, which leaves other webhooks a share of the API server's 4,096.
pub const WARNINGS_CHARS: usize = 3_500;
/// Reasons listed in one denial.
pub const DENIAL_REASONS: usize = 50;
/// The API server's bound on all annotation keys and values of an object.
pub const ANNOTATION_BYTES: usize = 256 << 10;
/// Kinds that one set of settings can declare.
pub const DECLARED_KINDS: usize = 32;
/// Rows in the pools of a declared kind. Each path, and each twin, is a row.
pub const DECLARED_ROWS: usize = 200;
/// Distinct conditions in a declared kind, counting those within others.
pub const DECLARED_CONDITIONS: usize = 200;
/// Entries in any one list or map of a declared kind, rows and facts aside.
pub const DECLARED_ENTRIES: usize = 32;
/// Levels of conditions within conditions or forms within forms, and steps in a path.
pub const DECLARED_DEPTH: usize = 16;
/// Characters in a path or text of a declared kind.
pub const DECLARED_TEXT_CHARS: usize = 200;
/// Entries in `scopes`.
pub const SCOPES: usize = 100;
/// Entries in each list or map of the settings' `finalizers` and `defaults`.
pub const HOUSE_RULES: usize = 32;
/// Tokens in the annotation that a denial prints. An approval adds two or three.
pub const APPROVAL_TOKENS: usize = 24;
