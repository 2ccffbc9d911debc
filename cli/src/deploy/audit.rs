//! Lets Kubewarden's audit scanner review a system's own kinds, and never a Secret.

use serde_json::json;

use super::policy::Role;
use super::{AddOn, Guarded, rbac};

pub(super) fn add_on(system: &Guarded<'_>) -> AddOn {
    // The scanner skips a rule with a wildcard, so it need not read those kinds.
    let named = system.own_kinds().filter(|kind| kind.plural != "*");
    let rules = named.map(|kind| rbac::rule(kind.group, kind.plural, &["get", "list"]));
    AddOn {
        name: "audit",
        objects: rbac::role_and_binding(system, "audit", "audit-scanner", &Vec::from_iter(rules)),
        spec: json!({"backgroundAudit": true}),
        role: Some(Role::Pools),
    }
}
