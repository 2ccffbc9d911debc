//! What front ends need to know of a kind, built in or declared.

use crate::base::held::Text;
use crate::describe::format::model::{Description, FactId, Test};
use crate::kube::selector::Label;
use crate::review::catalog::{self, KnownKind};
use crate::review::scale::scaled_pool;
use crate::settings::Settings;
use crate::systems::registry::System;

/// A kind that is judged under some settings.
#[derive(Clone)]
#[non_exhaustive]
pub struct KindInfo<'s> {
    /// The system that it belongs to, or `None` if the settings declare it.
    pub system: Option<&'static System>,
    /// Its API group, empty for the core group.
    pub group: &'s str,
    /// The API versions that it is described for.
    pub versions: Vec<&'s str>,
    /// Its name. A leading `*` stands for any start: see `registry::kind_covers`.
    pub kind: &'s str,
    /// Its resource name, or `*` if the name has one.
    pub plural: &'s str,
    /// If any, only objects with one of these labels are judged.
    pub labels: &'static [Label],
    /// Whether `approval` applies to it.
    pub gated: bool,
    /// Whether it is judged only with lookups.
    pub needs_lookups: bool,
    /// Whether its objects have no namespace.
    pub is_cluster_scoped: bool,
    /// Whether it comes from the settings.
    pub is_declared: bool,
    /// Whether its objects have pools.
    pub has_pools: bool,
    /// Whether the members of those pools go away with the object. A node class only shapes them.
    pub owns_members: bool,
    /// Whether a DELETE of its objects is judged.
    pub judges_deletion: bool,
    /// Whether its CRD could have a `scale` subresource, which is then judged.
    pub may_have_scale: bool,
    /// The top-level keys, besides `metadata`, in which a requester can change a pool.
    pub sections: Vec<&'s str>,
    /// Whether it has no `spec`, so that every top-level key but `status` can change a pool.
    pub reads_top_level: bool,
    /// The finalizers that are guarded.
    pub finalizers: Vec<&'s str>,
    /// An object whose controller is of this API group has no pools and is never denied.
    pub managed_by: Option<&'s str>,
}

impl<'s> KindInfo<'s> {
    fn new(kind: KnownKind<'s>) -> Self {
        let description = kind.description();
        let text = |text: &'s Text| &**text;
        KindInfo {
            system: kind.system,
            group: &description.group,
            versions: description.versions.iter().map(text).collect(),
            kind: &description.kind,
            plural: &description.plural,
            labels: kind.labels,
            gated: description.is_gated,
            needs_lookups: kind.needs_lookups,
            is_cluster_scoped: description.is_cluster_scoped,
            is_declared: kind.system.is_none(),
            has_pools: !description.pools.is_empty(),
            owns_members: description.owns_members && kind.labels.is_empty(),
            judges_deletion: !description.pools.is_empty()
                || kind.checks.deletion.is_some()
                || kind.checks.gate.needed_by.is_some(),
            may_have_scale: scaled_pool(description).is_some() || kind.system.is_none(),
            sections: description.configuration_sections().collect(),
            reads_top_level: description.reads_top_level,
            finalizers: description
                .finalizers
                .iter()
                .map(|finalizer| text(&finalizer.name))
                .collect(),
            managed_by: (description.managed).and_then(|fact| owner_group(description, fact)),
        }
    }
}

/// The group of an owner that is enough for the fact to hold.
fn owner_group(description: &Description, fact: FactId) -> Option<&str> {
    match &description.facts.get(fact)?.test {
        Test::OwnedBy(group) => Some(group),
        Test::Any(facts) => facts.iter().find_map(|it| owner_group(description, *it)),
        _ => None,
    }
}

impl Settings {
    /// Every kind that is judged: the built-in ones by system, then the declared ones. A core
    /// kind is listed once for each use that a system has for it.
    pub fn kinds(&self) -> Vec<KindInfo<'_>> {
        catalog::all(self).map(KindInfo::new).collect()
    }
}
