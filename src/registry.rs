//! The systems and kinds that poolwarden knows. `deploy/` and the metadata come from here.

use crate::engine::Pool;
use crate::finalizers::Finalizer;
use crate::lookup::Resource;
use crate::object::{Object, Sections, Write};
use crate::report::Faults;
use crate::review::Review;
use crate::systems::{arc_runner_deployments, arc_scale_sets, gardener, hypershift};

/// Every system. Each is deployed on its own, since its kinds are installed together.
pub static SYSTEMS: &[&System] = &[
    &arc_runner_deployments::SYSTEM,
    &arc_scale_sets::SYSTEM,
    &gardener::SHOOTS,
    &gardener::WORKERS,
    &hypershift::SYSTEM,
];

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
    /// What its rules can read from the cluster.
    pub lookups: &'static [Resource],
}

/// Selects objects of a core or RBAC kind.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Label {
    /// The label's key.
    pub key: &'static str,
    /// Its value, or `None` for any.
    pub value: Option<&'static str>,
}

/// Lists one side's pools. The hashed inputs depend on that side alone.
pub(crate) type Describe = for<'a> fn(&Object<'a>, Write<'_, 'a>) -> Vec<Pool<'a>>;
/// Like [`Describe`], for pools that are objects of their own, which the last argument lists.
pub(crate) type DescribeMembers =
    for<'a> fn(&Object<'a>, Write<'_, 'a>, &[Object<'_>]) -> Vec<Pool<'a>>;

/// Tells pools apart that the object itself shows as one.
pub(crate) struct Members {
    pub resource: Resource,
    pub describe: DescribeMembers,
}

/// A kind, and how it is judged.
pub struct Kind {
    /// Its API group, empty for the core group.
    pub group: &'static str,
    /// The API version that the rules are written for.
    pub version: &'static str,
    /// Its name.
    pub kind: &'static str,
    /// Its resource name.
    pub plural: &'static str,
    /// If any, only objects with one of these labels are judged.
    pub labels: &'static [Label],
    /// Whether `approval` applies to it.
    pub gated: bool,
    /// Whether it is judged only with lookups.
    pub needs_lookups: bool,

    pub(crate) sections: Sections,
    pub(crate) finalizers: &'static [Finalizer],
    /// Whether a controller makes and owns this object. It then has no pools and is never denied.
    pub(crate) is_managed: fn(&Object<'_>) -> bool,
    /// Whether refusing this object's CREATE would strand others.
    pub(crate) must_be_created: fn(&Object<'_>) -> bool,
    /// Runs first, so that everything else sees the object as it will be stored.
    pub(crate) mutate: fn(&mut Review<'_, '_>),
    pub(crate) faults: fn(&Object<'_>, &mut Faults),
    /// Checks that compare the two sides or read the cluster.
    pub(crate) remark: fn(&mut Review<'_, '_>),
    pub(crate) pools: Option<Describe>,
    pub(crate) members: Option<Members>,
    /// Prefixes of the annotations that can replace members.
    pub(crate) rolling_annotations: &'static [&'static str],
}

impl Kind {
    /// A kind about which nothing is checked yet.
    pub(crate) const fn new(
        (group, version): (&'static str, &'static str),
        kind: &'static str,
        plural: &'static str,
    ) -> Self {
        Kind {
            group,
            version,
            kind,
            plural,
            labels: &[],
            gated: false,
            needs_lookups: false,
            sections: &[],
            finalizers: &[],
            is_managed: |_| false,
            must_be_created: |_| false,
            mutate: |_| {},
            faults: |_, _| {},
            remark: |_| {},
            pools: None,
            members: None,
            rolling_annotations: &[],
        }
    }

    /// Whether its objects have pools, and so a hash annotation.
    pub fn has_pools(&self) -> bool {
        self.pools.is_some()
    }

    pub(crate) fn selects(&self, object: &Object<'_>) -> bool {
        self.labels.is_empty() || self.labels.iter().any(|label| label.is_on(object))
    }
}

impl Label {
    pub(crate) fn is_on(&self, object: &Object<'_>) -> bool {
        let found = object.label(self.key);
        found.is_set() && self.value.is_none_or(|value| value == found.text())
    }
}
