//! Lets Kubewarden's audit scanner review a system's own kinds, and never a Secret.

use poolwarden::KindInfo;
use serde_json::json;

use super::policy::{self, Role};
use super::{AddOn, Guarded, rbac};

pub(super) fn add_on(system: &Guarded<'_>) -> AddOn {
    // The scanner skips a rule with a wildcard, so it need not read those kinds.
    let scanned = (system.own_kinds()).filter(|kind| kind.plural != "*" && !is_optional(kind));
    let rules = scanned.map(|kind| rbac::rule(kind.group, kind.plural, &["get", "list"]));
    let mut spec = json!({"backgroundAudit": true});
    // It gives up on a whole policy that names a kind which is not installed. A wildcard hides such
    // a kind from it, and still brings the kind's writes to the policy.
    if system.kinds.iter().any(is_optional) {
        let mut kinds = system.kinds.clone();
        for kind in kinds.iter_mut().filter(|kind| is_optional(kind)) {
            kind.plural = "*";
        }
        let hidden = Guarded { kinds, ..*system };
        let policies = policy::mutating(&hidden, |kind| kind.labels.is_empty());
        spec["rules"] = policies[0]["spec"]["rules"].clone();
    }
    AddOn {
        name: "audit",
        objects: rbac::role_and_binding(system, "audit", "audit-scanner", &Vec::from_iter(rules)),
        spec,
        role: Some(Role::Pools),
    }
}

fn is_optional(kind: &KindInfo<'_>) -> bool {
    let mut built_in = kind.system.into_iter().flat_map(|system| system.kinds);
    built_in.any(|it| it.is_optional && (it.group, it.kind) == (kind.group, kind.kind))
}
