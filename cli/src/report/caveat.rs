//! The ways in which an answer given without a cluster can differ from the server's.

use serde::{Serialize, Serializer};

/// Something that a verdict takes on trust.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Caveat {
    /// Absent fields were given the defaults of current upstream releases.
    Defaults,
    /// Values that others wrote were taken over from the old object.
    Kept,
    /// Gardener would complete a version, an image or a reservation from its CloudProfile.
    CloudProfile,
    /// The forecast rests on an absent field whose author is unknown.
    UnknownAuthor,
    /// The token was computed against a manifest, not against the stored object.
    TokenFromManifest,
    /// The token was computed for a namespace that nothing named.
    TokenNamespace,
    /// The policy knows the kind, but not in this version.
    OtherVersion,
    /// The pools that the change reaches were looked for in the input alone.
    PoolsOfTheInput,
}

impl Caveat {
    /// For people.
    pub fn message(self) -> &'static str {
        match self {
            Self::Defaults => {
                "Absent fields got their usual server defaults. If your server has others, its forecast, hash and token can differ."
            }
            Self::Kept => {
                "Values that only the old object has, and that others wrote, were kept as kubectl apply would. A replace or a forced sync drops them, and can get another answer."
            }
            Self::CloudProfile => {
                "Gardener completes a version, image or reservation here from the CloudProfile, so its forecast, hash and token can differ."
            }
            Self::UnknownAuthor => {
                "The old object has no record of what was last applied, so a field that the manifest lacks counts as removed. If something else set that field, the server keeps it and its answer differs."
            }
            Self::TokenFromManifest => {
                "The old object is not a copy from the server, so the token can differ from the server's. kubectl apply --dry-run=server prints the one that counts."
            }
            Self::TokenNamespace => {
                "The object names no namespace, so the token is for \"default\". Name the namespace to get the server's."
            }
            Self::PoolsOfTheInput => {
                "Only the pools in the input were counted, and the cluster can have more. Give those with --context."
            }
            Self::OtherVersion => {
                "The policy does not guard this version of the kind. If the server converts it to the guarded one, its answer can differ."
            }
        }
    }
}

impl Serialize for Caveat {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.message())
    }
}
