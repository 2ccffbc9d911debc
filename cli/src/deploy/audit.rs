//! Lets Kubewarden's audit scanner review a system's own kinds, and never a Secret.

use poolwarden::KindInfo;
use serde_json::{Value, json};

use super::policy::{self, Role};
use super::{AddOn, Guarded, rbac};

pub(super) fn add_on(system: &Guarded<'_>) -> AddOn {
    // The scanner skips a rule with a wildcard, so it need not read those kinds.
    let scanned = (system.own_kinds()).filter(|kind| kind.plural != "*" && !is_optional(kind));
    let rules = scanned.map(|kind| rbac::rule(kind.group, kind.plural, &["get", "list"]));
    let mut spec = json!({"backgroundAudit": true});
    // The chart fills in the rules of declared kinds, and their users name the versions.
    let mut built_in = system.own_kinds().filter(|kind| !kind.is_declared);
    if built_in.any(|kind| is_optional(kind) || kind.versions.len() > 1) {
        spec["rules"] = json!(scannable_rules(system));
    }
    AddOn {
        name: "audit",
        objects: rbac::role_and_binding(system, "audit", "audit-scanner", &Vec::from_iter(rules)),
        spec,
        roles: vec![Role::Pools],
    }
}

/// The scanner gives up on a whole policy that names a kind or a version which is not served, and
/// scans an object once for each version. A wildcard hides those from it, and still brings their
/// writes to the policy.
fn scannable_rules(system: &Guarded<'_>) -> Vec<Value> {
    let mut kinds = system.kinds.clone();
    for kind in kinds.iter_mut().filter(|kind| is_optional(kind)) {
        kind.plural = "*";
    }
    let hidden = Guarded { kinds, ..*system };
    let policies = policy::mutating(&hidden, |kind| kind.labels.is_empty());
    let mut rules = Vec::new();
    for rule in policies[0]["spec"]["rules"]
        .as_array()
        .into_iter()
        .flatten()
    {
        let mut rule = rule.clone();
        let is_scanned = rule["operations"][0] == "CREATE" && rule["resources"][0] != "*";
        if is_scanned && !rule["apiVersions"][1].is_null() {
            let mut newest = rule.clone();
            newest["apiVersions"] = json!([rule["apiVersions"][0]]);
            rules.push(newest);
            rule["resources"] = json!(["*"]);
        }
        rules.push(rule);
    }
    rules
}

fn is_optional(kind: &KindInfo<'_>) -> bool {
    let mut built_in = kind.system.into_iter().flat_map(|system| system.kinds);
    built_in.any(|it| it.is_optional && (it.group, it.kind) == (kind.group, kind.kind))
}
