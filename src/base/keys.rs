//! The labels and annotations that poolwarden reads and writes.

/// Annotation: each pool's hash.
pub const ROLLOUT_HASH: &str = "poolwarden.io/rollout-hash";
/// Annotation: a comma-separated list of approval tokens.
pub const APPROVE_ROLLOUT: &str = "poolwarden.io/approve-rollout";
/// Label `"true"` on a Secret, and annotation with the mode on the object that uses it.
pub const TRACK_CREDENTIALS: &str = "poolwarden.io/track-credentials";
/// Annotation: the digests of the credentials that running members hold.
pub const CREDENTIALS_HASH: &str = "poolwarden.io/credentials-hash";
/// Label on a Secret or ConfigMap whose edits are to be forecast.
pub const WATCH: &str = "poolwarden.io/watch";
/// Annotation `"true"`: lets a person remove a finalizer under `finalizer-removed: deny`.
pub const ALLOW_FINALIZER_REMOVAL: &str = "poolwarden.io/allow-finalizer-removal";
/// Annotation: who added each approval token. Only the policy writes it.
pub const APPROVED_BY: &str = "poolwarden.io/approved-by";
/// Annotation: how often each one-off operation has run with approval. Only the policy writes it.
pub const OPERATIONS: &str = "poolwarden.io/operations";
/// Annotation `"true"`: the object cannot be deleted.
pub const PROTECT: &str = "poolwarden.io/protect";
/// Annotation: which of the settings' `defaults` were filled into a runner pool.
pub const DEFAULTS: &str = "poolwarden.io/defaults";
/// The re-created Secrets that running members may not have yet. A user sets it to `Changed` to
/// have a re-created Secret treated like an edited one.
pub const CREDENTIALS_RECREATED: &str = "poolwarden.io/credentials-recreated";
