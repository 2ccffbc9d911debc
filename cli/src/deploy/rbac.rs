//! Read access for one of Kubewarden's ServiceAccounts, under its charts' default names.

use serde_json::{Value, json};

use super::Guarded;
use super::policy::metadata;

const GROUP: &str = "rbac.authorization.k8s.io";

pub(super) fn rule(group: &str, plural: &str, verbs: &[&str]) -> Value {
    json!({"apiGroups": [group], "resources": [plural], "verbs": verbs})
}

pub(super) fn role_and_binding(
    system: &Guarded<'_>,
    add_on: &str,
    account: &str,
    rules: &[Value],
) -> Vec<Value> {
    let (version, metadata) = (format!("{GROUP}/v1"), metadata(system, Some(add_on)));
    vec![
        json!({"apiVersion": version, "kind": "ClusterRole", "metadata": metadata, "rules": rules}),
        json!({
            "apiVersion": version,
            "kind": "ClusterRoleBinding",
            "metadata": metadata,
            "roleRef": {"apiGroup": GROUP, "kind": "ClusterRole", "name": metadata["name"]},
            "subjects": [{"kind": "ServiceAccount", "namespace": "kubewarden", "name": account}],
        }),
    ]
}
