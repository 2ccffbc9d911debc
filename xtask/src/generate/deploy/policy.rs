//! ClusterAdmissionPolicy objects.

use std::collections::BTreeMap;

use poolwarden::registry::{Kind, System};
use serde_json::{Value, json};

use crate::generate::{CREATE_AND_UPDATE, REPOSITORY, admission_rules};
use crate::metadata::tagged;

pub const KIND: &str = "ClusterAdmissionPolicy";
const SYSTEM_LABEL: &str = "poolwarden.io/system";
const ROLE_LABEL: &str = "app.kubernetes.io/component";

#[derive(Clone, Copy)]
pub enum Role {
    /// Sees every object of the system's own kinds.
    Pools,
    /// Sees the core and RBAC objects that carry one label.
    Labelled,
    ApprovalGate,
}

impl Role {
    fn as_str(self) -> &'static str {
        match self {
            Self::Pools => "pools",
            Self::Labelled => "labelled",
            Self::ApprovalGate => "approval-gate",
        }
    }
}

pub fn selector(system: &System, role: Option<Role>) -> String {
    let role = role.map(|role| format!(",{ROLE_LABEL}={}", role.as_str()));
    format!("{SYSTEM_LABEL}={}{}", system.id, role.unwrap_or_default())
}

/// The metadata of any object that belongs to a system.
pub fn metadata(system: &System, suffix: Option<&str>) -> Value {
    let name = ["poolwarden", system.id].into_iter().chain(suffix);
    json!({
        "name": Vec::from_iter(name).join("-"),
        "labels": {"app.kubernetes.io/name": "poolwarden", SYSTEM_LABEL: system.id},
    })
}

pub fn manifest(system: &System, role: Role, suffix: Option<&str>, mut spec: Value) -> Value {
    let mut metadata = metadata(system, suffix);
    metadata["labels"][ROLE_LABEL] = json!(role.as_str());
    spec["module"] = json!(format!("registry://{}", tagged(REPOSITORY)));
    // Until the audit add-on lets the scanner read these kinds.
    spec["backgroundAudit"] = json!(false);
    spec["settings"]["lookups"] = json!([]);
    json!({"apiVersion": "policies.kubewarden.io/v1", "kind": KIND, "metadata": metadata, "spec": spec})
}

/// One policy for each object selector, since a policy has only one.
pub fn mutating<'a>(system: &System, kinds: impl Iterator<Item = &'a Kind>) -> Vec<Value> {
    let mut by_label = BTreeMap::<_, Vec<&Kind>>::new();
    for kind in kinds {
        let labels = kind.labels.iter().map(|it| Some((it.key, it.value)));
        for label in labels.chain(kind.labels.is_empty().then_some(None)) {
            by_label.entry(label).or_default().push(kind);
        }
    }
    let policies = by_label.into_iter().map(|(label, kinds)| {
        let mut spec = json!({
            "rules": admission_rules(kinds, CREATE_AND_UPDATE),
            "mutating": true,
            // An outage must not block an uninstall.
            "failurePolicy": "Ignore",
        });
        let Some((key, value)) = label else {
            return manifest(system, Role::Pools, None, spec);
        };
        spec["objectSelector"] = match value {
            Some(value) => json!({"matchLabels": {key: value}}),
            None => json!({"matchExpressions": [{"key": key, "operator": "Exists"}]}),
        };
        manifest(system, Role::Labelled, key.rsplit('/').next(), spec)
    });
    policies.collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use poolwarden::registry::SYSTEMS;

    use super::*;

    #[test]
    fn names_are_distinct_and_built_in_kinds_are_selected_by_label() {
        let mut names = BTreeSet::new();
        for policy in SYSTEMS.iter().flat_map(|s| mutating(s, s.kinds.iter())) {
            let name = policy["metadata"]["name"].as_str().unwrap();
            assert!(names.insert(name.to_owned()), "{name}");
            for rule in policy["spec"]["rules"].as_array().unwrap() {
                let group = rule["apiGroups"][0].as_str().unwrap();
                let built_in = group.is_empty() || group.ends_with(".k8s.io");
                assert_eq!(
                    policy["spec"]["objectSelector"].is_object(),
                    built_in,
                    "{name}"
                );
            }
        }
    }
}
