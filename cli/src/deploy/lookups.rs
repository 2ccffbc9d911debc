//! Lets a system's policies read the cluster, and adds those that are useless without.

use poolwarden::lookup::Resource;
use serde_json::{Value, json};

use super::{AddOn, Guarded, policy, rbac};

/// Kubewarden's own deadline runs on during a lookup, and passing it is a denial whatever the
/// `failurePolicy`. It may not exceed the webhook's, so both are equal: the API server then gives
/// up at about the same time, and that it does ignore.
const TIMEOUT_SECONDS: u32 = 10;

pub(super) fn add_on(system: &Guarded<'_>) -> Option<AddOn> {
    if system.lookups.is_empty() {
        return None;
    }
    let rules = Vec::from_iter(system.lookups.iter().copied().map(least_access));
    let mut objects = rbac::role_and_binding(system, "lookups", "policy-server", &rules);
    objects.extend(policy::mutating(system, |kind| kind.needs_lookups));
    let words = Vec::from_iter(system.lookups.iter().map(|resource| resource.word()));
    Some(AddOn {
        name: "lookups",
        objects,
        spec: json!({
            "settings": {"lookups": words},
            "contextAwareResources": grants(system.lookups),
            "timeoutEvalSeconds": TIMEOUT_SECONDS,
            "timeoutSeconds": TIMEOUT_SECONDS,
        }),
        role: None,
    })
}

/// The `contextAwareResources` for these lookups, sorted as Kubewarden keeps them.
pub fn grants(resources: &[Resource]) -> Vec<Value> {
    let mut kinds = Vec::from_iter(resources.iter().map(|it| (it.api_version(), it.kind())));
    kinds.sort_unstable();
    let grant = |(api_version, kind)| json!({"apiVersion": api_version, "kind": kind});
    kinds.into_iter().map(grant).collect()
}

fn least_access(resource: Resource) -> Value {
    // Kubewarden serves a list from a watch.
    let verbs = [
        ("get", resource.is_fetched()),
        ("list", resource.is_listed()),
        ("watch", resource.is_listed()),
    ];
    let needed = verbs
        .iter()
        .filter_map(|&(verb, needed)| needed.then_some(verb));
    rbac::rule(resource.group(), resource.plural(), &Vec::from_iter(needed))
}
