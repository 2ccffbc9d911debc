//! Lets a system's policies read the cluster, and adds those that are useless without.

use poolwarden::lookup::Resource;
use poolwarden::registry::System;
use serde_json::{Value, json};

use super::{AddOn, policy, rbac};
use crate::generate::grants;

pub fn add_on(system: &System) -> Option<AddOn> {
    if system.lookups.is_empty() {
        return None;
    }
    let rules = Vec::from_iter(
        system
            .lookups
            .iter()
            .map(|&resource| least_access(resource)),
    );
    let mut objects = rbac::role_and_binding(system, "lookups", "policy-server", &rules);
    let kinds = system.kinds.iter().filter(|kind| kind.needs_lookups);
    objects.extend(policy::mutating(system, kinds));

    let names = Vec::from_iter(system.lookups.iter().map(|resource| resource.word()));
    let patch = json!([
        {"op": "replace", "path": "/spec/settings/lookups", "value": names},
        {"op": "add", "path": "/spec/contextAwareResources", "value": grants(system.lookups)},
    ]);
    Some(AddOn {
        objects,
        patch: (None, patch),
    })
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
