//! What the gate needs to know of a kind that the kind's file does not say.

use std::collections::BTreeSet;

use super::context::Context;
use crate::json::Json;
use crate::kube::object::{Object, WriteSides};
use crate::kube::resource::Resource;
use crate::outcome::note::Note;

/// A pool of this name is a control plane, in a declared kind too.
pub const CONTROL_PLANE: &str = "control-plane";

/// A kind's answers to the gate's questions.
#[derive(Clone, Copy)]
pub struct GateChecks {
    /// The kinds whose objects are deleted along with this one.
    pub dependents: &'static [Dependency],
    /// For an object without pools of its own: those of its dependents, as its status counts them.
    pub pools_in_status: fn(&Object<'_>) -> Vec<PoolInStatus>,
    /// The pools that run a control plane under another name than [`CONTROL_PLANE`].
    pub control_planes: for<'o> fn(&'o Object<'_>) -> BTreeSet<&'o str>,
    /// The path at which a write lifts a hold that no pool of the object shows.
    pub lifted_hold: fn(WriteSides<'_>) -> Option<&'static str>,
    /// The path and the value of a limit like `maxUnavailable` that has another name.
    pub disruption_limit: for<'o> fn(&'o Object<'_>) -> Option<(&'static str, Json<'o>)>,
    /// The stored object with pools that cannot work without this one.
    pub needed_by: Option<for<'a> fn(Context<'a>) -> NeededBy<'a>>,
}

/// An object and its kind, or a note that the lookup failed.
pub type NeededBy<'a> = Option<Result<(Resource, Object<'a>), Note>>;

/// An object of `resource` belongs to the owner if the two have the same text at these paths.
pub struct Dependency {
    pub resource: Resource,
    pub in_dependent: &'static str,
    pub in_owner: &'static str,
}

impl Dependency {
    pub const fn by_cluster_name(resource: Resource) -> Self {
        Dependency {
            resource,
            in_dependent: "spec.clusterName",
            in_owner: "metadata.name",
        }
    }
}

impl GateChecks {
    pub const NONE: GateChecks = GateChecks {
        dependents: &[],
        pools_in_status: |_| Vec::new(),
        control_planes: |_| BTreeSet::new(),
        lifted_hold: |_| None,
        disruption_limit: |_| None,
        needed_by: None,
    };

    pub fn all_control_planes<'o>(&self, object: &'o Object<'_>) -> BTreeSet<&'o str> {
        let mut names = (self.control_planes)(object);
        names.insert(CONTROL_PLANE);
        names
    }
}

/// A pool's name, and its size if that is known.
pub type PoolInStatus = (&'static str, Option<u64>);
