//! Who is asking.

/// Whether a name fits a pattern, in which a trailing `*` stands for any rest.
pub fn matches(pattern: &str, username: &str) -> bool {
    match pattern.strip_suffix('*') {
        Some(prefix) => username.starts_with(prefix),
        None => pattern == username,
    }
}

/// Whether the username is not one of those that Kubernetes and Gardener give to programs.
pub fn is_person(username: &str) -> bool {
    let is_program = ["system:*", "gardener.cloud:system:*"]
        .iter()
        .any(|pattern| matches(pattern, username));
    username == "system:admin" || !is_program
}

/// Whether a pattern is not empty, and has `*` only at its end.
pub fn is_pattern(pattern: &str) -> bool {
    !pattern.is_empty() && !pattern.strip_suffix('*').unwrap_or(pattern).contains('*')
}

/// Whether it removes what has lost its owner or its namespace. Refusing it wedges that deletion.
pub fn is_garbage_collector(username: &str) -> bool {
    matches!(
        username,
        "system:serviceaccount:kube-system:generic-garbage-collector"
            | "system:serviceaccount:kube-system:namespace-controller"
            | "system:kube-controller-manager"
    )
}

/// Whether it is a ServiceAccount with the usual name of an autoscaler. Those run in many
/// namespaces. A false claim gains nothing that the `scale` subresource does not give.
pub fn is_autoscaler(username: &str) -> bool {
    let account = username
        .strip_prefix("system:serviceaccount:")
        .and_then(|rest| rest.split_once(':'));
    account.is_some_and(|(_, name)| name.contains("autoscaler") || name == "keda-operator")
}
