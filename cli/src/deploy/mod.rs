//! The Kubewarden policies and RBAC that guard a set of kinds.
//!
//! The Kustomize folders, the chart and `poolwarden policies` all come from here. Everything follows
//! from the core's registry, so a new system needs no change in this folder.

mod approval;
mod audit;
mod chart;
pub(crate) mod check_values;
mod component;
mod declared;
mod lookups;
mod outage;
mod policy;
mod rbac;
mod values;

use poolwarden::lookup::Resource;
use poolwarden::registry::{SYSTEMS, System};
use poolwarden::{KindInfo, Settings};
use serde::Serialize;
use serde_json::Value;

pub use chart::chart_policies;
pub use component::settings_component;
pub use declared::{DeclaredPolicies, PolicyOptions};
pub use lookups::grants;
pub use outage::exemption_condition;
pub use policy::{
    POLICY_KIND, REPOSITORY, ROLE_LABEL, Role, SYSTEM_LABEL, WRITES, admission_rules,
};
pub use values::{default_values, values_schema};

/// All that one system can install.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Deployment {
    /// The system's id.
    pub id: String,
    /// Its own kinds as `group/version/Kind`. A cluster that serves one of them has the system.
    pub apis: Vec<String>,
    /// The policies that need no add-on.
    pub base: Vec<Value>,
    /// Those that make sense for this system.
    pub add_ons: Vec<AddOn>,
}

/// An optional part of a [`Deployment`].
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct AddOn {
    /// `approval`, `audit` or `lookups`.
    pub name: &'static str,
    /// The policies and RBAC that it brings.
    pub objects: Vec<Value>,
    /// What it sets in the `spec` of the system's policies. `settings` is set key by key.
    pub spec: Value,
    /// It sets that only in the policies with one of these roles.
    pub roles: Vec<Role>,
}

/// Kinds that are installed together.
struct Guarded<'a> {
    id: &'a str,
    kinds: Vec<KindInfo<'a>>,
    controllers: &'a [&'a str],
    lookups: &'a [Resource],
}

impl Deployment {
    /// One for each built-in system.
    pub fn built_in() -> Vec<Self> {
        let settings = Settings::default();
        let deployment = |system: &&System| {
            let mut kinds = settings.kinds();
            kinds.retain(|kind| kind.system.is_some_and(|its| its.id == system.id));
            Self::of(&Guarded {
                id: system.id,
                kinds,
                controllers: system.controllers,
                lookups: system.lookups,
            })
        };
        SYSTEMS.iter().map(deployment).collect()
    }

    fn of(system: &Guarded<'_>) -> Self {
        let apis = system.own_kinds().flat_map(|kind| {
            let api = move |version| format!("{}/{version}/{}", kind.group, kind.kind);
            kind.versions.iter().map(api)
        });
        let add_ons = [
            approval::add_on(system),
            Some(audit::add_on(system)),
            lookups::add_on(system),
        ];
        Self {
            id: system.id.to_owned(),
            apis: apis.collect(),
            base: policy::mutating(system, |kind| !kind.needs_lookups),
            add_ons: add_ons.into_iter().flatten().collect(),
        }
    }

    /// The add-on of this name, if the system has it.
    pub fn add_on(&self, name: &str) -> Option<&AddOn> {
        self.add_ons.iter().find(|add_on| add_on.name == name)
    }
}

impl<'a> Guarded<'a> {
    /// As opposed to the core and RBAC kinds, which are selected by label.
    fn own_kinds(&self) -> impl Iterator<Item = &KindInfo<'a>> {
        self.kinds.iter().filter(|kind| kind.labels.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn names_are_distinct_and_no_policy_can_block_what_is_not_its_own() {
        let mut names = BTreeSet::new();
        for deployment in Deployment::built_in() {
            let added = deployment.add_ons.iter().flat_map(|add_on| &add_on.objects);
            for policy in deployment
                .base
                .iter()
                .chain(added)
                .filter(|it| it["kind"] == POLICY_KIND)
            {
                let (name, spec) = (&policy["metadata"]["name"], &policy["spec"]);
                assert!(names.insert(name.to_string()), "{name}");
                assert_eq!(
                    spec["mutating"] == true,
                    spec["failurePolicy"] == "Ignore",
                    "{name}"
                );
                let settings = Settings::parse(&spec["settings"].to_string());
                assert!(settings.is_ok(), "{name}");
                for rule in spec["rules"].as_array().unwrap() {
                    let group = rule["apiGroups"][0].as_str().unwrap();
                    if rule["resources"][0] == "namespaces" {
                        assert_eq!(spec["failurePolicy"], "Ignore", "{name}");
                        continue;
                    }
                    let is_kubernetes = group.is_empty() || group.ends_with(".k8s.io");
                    assert_eq!(spec["objectSelector"].is_object(), is_kubernetes, "{name}");
                }
            }
        }
    }
}
