//! Lets Kubewarden's audit scanner review a system's own kinds, and never a Secret.

use poolwarden::registry::System;
use serde_json::json;

use super::policy::Role;
use super::{AddOn, rbac};

pub fn add_on(system: &System) -> AddOn {
    let kinds = system.kinds.iter().filter(|kind| kind.labels.is_empty());
    let rules = kinds.map(|kind| rbac::rule(kind.group, kind.plural, &["get", "list"]));
    let patch = json!([{"op": "replace", "path": "/spec/backgroundAudit", "value": true}]);
    AddOn {
        objects: rbac::role_and_binding(system, "audit", "audit-scanner", &Vec::from_iter(rules)),
        patch: (Some(Role::Pools), patch),
    }
}
