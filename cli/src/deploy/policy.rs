//! ClusterAdmissionPolicy objects.

use std::collections::{BTreeMap, BTreeSet};

use poolwarden::KindInfo;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::Guarded;

/// A placeholder: the project publishes no module.
pub const REPOSITORY: &str = "registry.example.com/poolwarden";
/// The kind of every generated policy.
pub const POLICY_KIND: &str = "ClusterAdmissionPolicy";
/// Holds the system's id, on every generated object.
pub const SYSTEM_LABEL: &str = "poolwarden.io/system";
/// Holds a policy's [`Role`].
pub const ROLE_LABEL: &str = "app.kubernetes.io/component";
/// The audit scanner copies these from a policy into its reports. It never reads the module's own.
const REPORT_ANNOTATIONS: [(&str, &str); 2] = [
    ("io.kubewarden.policy.category", "Resource validation"),
    ("io.kubewarden.policy.severity", "medium"),
];
/// The operations that bring an object.
pub const WRITES: &[&str] = &["CREATE", "UPDATE"];

/// What a policy is there for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// Sees every object of the system's own kinds.
    Pools,
    /// Sees the core and RBAC objects that carry one label.
    Labelled,
    /// Enforces approval after all mutations, and fails closed.
    ApprovalGate,
}

impl Role {
    /// The value of [`ROLE_LABEL`].
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Pools => "pools",
            Self::Labelled => "labelled",
            Self::ApprovalGate => "approval-gate",
        }
    }
}

impl Serialize for Role {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

/// The metadata of any object that belongs to a system.
pub(super) fn metadata(system: &Guarded<'_>, suffix: Option<&str>) -> Value {
    let name = ["poolwarden", system.id].into_iter().chain(suffix);
    json!({
        "name": Vec::from_iter(name).join("-"),
        "labels": {"app.kubernetes.io/name": "poolwarden", SYSTEM_LABEL: system.id},
    })
}

pub(super) fn manifest(
    system: &Guarded<'_>,
    role: Role,
    suffix: Option<&str>,
    mut spec: Value,
) -> Value {
    let mut metadata = metadata(system, suffix);
    metadata["labels"][ROLE_LABEL] = json!(role);
    if role == Role::Pools {
        metadata["annotations"] = json!(BTreeMap::from(REPORT_ANNOTATIONS));
    }
    spec["module"] = json!(format!(
        "registry://{REPOSITORY}:v{}",
        env!("CARGO_PKG_VERSION")
    ));
    // Until the audit add-on lets the scanner read these kinds.
    spec["backgroundAudit"] = json!(false);
    spec["settings"]["lookups"] = json!([]);
    json!({"apiVersion": "policies.kubewarden.io/v1", "kind": POLICY_KIND, "metadata": metadata, "spec": spec})
}

/// One policy for each object selector, since a policy has only one.
pub(super) fn mutating(system: &Guarded<'_>, is_chosen: fn(&KindInfo<'_>) -> bool) -> Vec<Value> {
    let mut by_label = BTreeMap::<_, Vec<_>>::new();
    for kind in system.kinds.iter().filter(|kind| is_chosen(kind)) {
        let labels = kind.labels.iter().map(|it| Some((it.key, it.value)));
        for label in labels.chain(kind.labels.is_empty().then_some(None)) {
            by_label.entry(label).or_default().push(kind);
        }
    }
    let policies = by_label.into_iter().map(|(label, kinds)| {
        // A DELETE goes only to these policies, which fail open.
        let judged = kinds.iter().copied().filter(|kind| kind.judges_deletion);
        let mut deletions = admission_rules(judged, &["DELETE"]);
        deletions.extend(namespace_rule(&kinds));
        let scales = scale_rules(kinds.clone());
        let mut spec = json!({
            "rules": ([admission_rules(kinds, WRITES), deletions, scales].concat()),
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

/// Deleting a namespace deletes the pools in it.
fn namespace_rule(kinds: &[&KindInfo<'_>]) -> Option<Value> {
    let is_at_stake = |kind: &&KindInfo<'_>| {
        kind.gated && kind.has_pools && kind.owns_members && !kind.is_cluster_scoped
    };
    let rule = json!({"apiGroups": [""], "apiVersions": ["v1"], "resources": ["namespaces"], "operations": ["DELETE"]});
    kinds.iter().any(is_at_stake).then_some(rule)
}

/// These are rules of their own, since the audit scanner gives up on a subresource beside CREATE.
pub(super) fn scale_rules(mut kinds: Vec<&KindInfo<'_>>) -> Vec<Value> {
    kinds.retain(|kind| kind.may_have_scale);
    let mut rules = admission_rules(kinds, &["UPDATE"]);
    let resources = rules
        .iter_mut()
        .filter_map(|it| it["resources"].as_array_mut());
    for resource in resources.flatten() {
        *resource = json!(format!("{}/scale", resource.as_str().unwrap_or_default()));
    }
    rules
}

/// One rule for each API group and set of versions.
pub fn admission_rules<'k, 's: 'k>(
    kinds: impl IntoIterator<Item = &'k KindInfo<'s>>,
    operations: &[&str],
) -> Vec<Value> {
    let mut groups = BTreeMap::<_, BTreeSet<_>>::new();
    for kind in kinds {
        let plurals = groups.entry((kind.group, &kind.versions)).or_default();
        plurals.insert(kind.plural);
    }
    let rules = groups.into_iter().map(|((group, versions), mut plurals)| {
        // The API server refuses a list that names a resource beside the wildcard.
        if plurals.contains("*") {
            plurals = BTreeSet::from(["*"]);
        }
        json!({"apiGroups": [group], "apiVersions": versions, "resources": plurals, "operations": operations})
    });
    rules.collect()
}
