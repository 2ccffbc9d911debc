//! The built-in systems and kinds, as the build script compiled them from each `system.yaml`.

use crate::checks::Checks;
use crate::describe::format::model::Description;
use crate::describe::functions::Functions;
use crate::kube::request::kind_covers;
use crate::kube::resource::Resource;
use crate::kube::selector::Label;

/// Every system. Each is deployed on its own, since its kinds are installed together.
pub static SYSTEMS: &[&System] = {
    use crate::base::held::Held;
    use crate::describe::format::model::*;
    use crate::json::path::{Path, Step};
    use crate::json::shape::Shape;
    use crate::outcome::forecast::{Certainty, Cover, Effect, Impact};

    include!(concat!(env!("OUT_DIR"), "/systems.rs"))
};

/// An API whose objects describe pools.
#[non_exhaustive]
pub struct System {
    /// Its folder under `deploy/`.
    pub id: &'static str,
    /// Its name for people.
    pub title: &'static str,
    /// The kinds that are judged.
    pub kinds: &'static [Kind],
    /// Usernames that are never denied. A trailing `*` matches any rest.
    pub controllers: &'static [&'static str],
    /// How the names of its controllers' ServiceAccounts end, wherever they are installed. Such an
    /// account may scale down and delete, since refusing that would fight it or wedge a deletion.
    pub controller_accounts: &'static [&'static str],
    /// What its rules can read from the cluster.
    pub lookups: &'static [Resource],
    pub(crate) listed_fields: &'static [(Resource, &'static [&'static str])],
}

/// A built-in kind.
pub struct Kind {
    /// Its API group, empty for the core group.
    pub group: &'static str,
    /// The first of the API versions that the rules are written for.
    pub version: &'static str,
    /// Its name. A leading `*` stands for any start: see `kind_covers`.
    pub kind: &'static str,
    /// Its resource name, or `*` if the name has one.
    pub plural: &'static str,
    /// If any, only objects with one of these labels are judged.
    pub labels: &'static [Label],
    /// Whether `approval` applies to it.
    pub gated: bool,
    /// Whether it is judged only with lookups.
    pub needs_lookups: bool,
    /// Whether a cluster can have the system without this kind.
    pub is_optional: bool,
    pub(crate) description: &'static Description,
    pub(crate) functions: &'static Functions,
    pub(crate) checks: &'static Checks,
}

impl Kind {
    /// Whether it stands for the kind with this group and name.
    pub fn covers(&self, group: &str, kind: &str) -> bool {
        self.group == group && kind_covers(self.kind, kind)
    }

    /// Whether it stands for several kinds of its group.
    pub fn is_wildcard(&self) -> bool {
        self.description.is_wildcard()
    }

    /// Whether its objects have no namespace.
    pub fn is_cluster_scoped(&self) -> bool {
        self.description.is_cluster_scoped
    }

    /// Whether its objects have pools.
    pub fn has_pools(&self) -> bool {
        !self.description.pools.is_empty()
    }
}
