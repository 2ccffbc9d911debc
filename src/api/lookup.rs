//! Reading other objects from the cluster.

pub use crate::kube::lookups::{Failure, Lookups, Query};
pub use crate::kube::resource::Resource;
pub use crate::kube::snapshot::Snapshot;
use crate::systems::registry::SYSTEMS;

impl Resource {
    /// The fields that rules read of a listed object, besides its metadata.
    pub fn listed_fields(self) -> &'static [&'static str] {
        let mut masks = SYSTEMS.iter().flat_map(|system| system.listed_fields);
        let found = masks.find(|(resource, _)| *resource == self);
        found.map_or(&[], |(_, fields)| fields)
    }
}
