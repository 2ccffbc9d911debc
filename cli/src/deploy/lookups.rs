//! Lets a system's policies read the cluster, and adds those that are useless without.

use poolwarden::KindInfo;
use poolwarden::lookup::Resource;
use serde_json::{Value, json};

use super::policy::{self, Role};
use super::{AddOn, Guarded, rbac};

/// Kubewarden's own deadline runs on during a lookup, and passing it is a denial whatever the
/// `failurePolicy`. It may not exceed the webhook's, so both are equal: the API server then gives
/// up at about the same time, and that it does ignore.
const TIMEOUT_SECONDS: u32 = 10;
/// Kubewarden serves a list from a watch.
const LIST: [&str; 2] = ["list", "watch"];

/// A word of the setting `lookups`, and the access that it takes.
pub(super) struct Lookup {
    pub word: String,
    /// Each `apiVersion` that is asked for, with the kind.
    grants: Vec<(String, String)>,
    rule: Value,
}

impl Lookup {
    fn built_in(resource: Resource) -> Self {
        let versions = [resource.api_version()].into_iter();
        let versions = versions.chain(resource.older_api_version());
        let mut verbs = Vec::from_iter(resource.is_fetched().then_some("get"));
        verbs.extend(LIST.iter().filter(|_| resource.is_listed()));
        Lookup {
            word: resource.word().to_owned(),
            grants: Vec::from_iter(versions.map(|it| (it.into(), resource.kind().into()))),
            rule: rbac::rule(resource.group(), resource.plural(), &verbs),
        }
    }

    fn declared(kind: &KindInfo<'_>) -> Self {
        let api_version = format!("{}/{}", kind.group, kind.versions[0]);
        Lookup {
            word: format!("{}.{}", kind.plural, kind.group),
            grants: vec![(api_version, kind.kind.into())],
            rule: rbac::rule(kind.group, kind.plural, &LIST),
        }
    }

    /// All that tell the gate about pools, which leaves out Secrets.
    pub fn of_pools(system: &Guarded<'_>) -> Vec<Self> {
        let built_in = system.lookups.iter().filter(|it| **it != Resource::Secrets);
        let declared = system.kinds.iter().filter(|kind| kind.is_declared);
        let built_in = built_in.copied().map(Self::built_in);
        built_in.chain(declared.map(Self::declared)).collect()
    }
}

pub(super) fn add_on(system: &Guarded<'_>) -> Option<AddOn> {
    if system.lookups.is_empty() {
        return None;
    }
    let lookups = Vec::from_iter(system.lookups.iter().copied().map(Lookup::built_in));
    let mut objects = access(system, "lookups", &lookups);
    objects.extend(policy::mutating(system, |kind| kind.needs_lookups));
    let mut spec = json!({});
    turn_on(&lookups, &mut spec);
    Some(AddOn {
        name: "lookups",
        objects,
        spec,
        // A gate has the lookups of pools already, and reads no Secret.
        roles: vec![Role::Pools, Role::Labelled],
    })
}

/// The ClusterRole that these lookups need, and its binding.
pub(super) fn access(system: &Guarded<'_>, add_on: &str, lookups: &[Lookup]) -> Vec<Value> {
    let rules = Vec::from_iter(lookups.iter().map(|lookup| lookup.rule.clone()));
    rbac::role_and_binding(system, add_on, "policy-server", &rules)
}

/// Sets what these lookups need in the `spec` of a policy.
pub(super) fn turn_on(lookups: &[Lookup], spec: &mut Value) {
    spec["settings"]["lookups"] = lookups.iter().map(|it| it.word.as_str()).collect();
    spec["contextAwareResources"] = json!(sorted_grants(lookups));
    spec["timeoutEvalSeconds"] = json!(TIMEOUT_SECONDS);
    spec["timeoutSeconds"] = json!(TIMEOUT_SECONDS);
}

/// The `contextAwareResources` for these lookups.
pub fn grants(resources: &[Resource]) -> Vec<Value> {
    sorted_grants(&Vec::from_iter(
        resources.iter().copied().map(Lookup::built_in),
    ))
}

/// Kubewarden keeps them sorted.
fn sorted_grants(lookups: &[Lookup]) -> Vec<Value> {
    let mut kinds = Vec::from_iter(lookups.iter().flat_map(|lookup| &lookup.grants));
    kinds.sort_unstable();
    let grant = |(api_version, kind): &(_, _)| json!({"apiVersion": api_version, "kind": kind});
    kinds.into_iter().map(grant).collect()
}
