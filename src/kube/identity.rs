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
    ) || is_controller_manager(username)
}

/// Kubernetes' own controllers have this name unless each has a ServiceAccount.
pub fn is_controller_manager(username: &str) -> bool {
    username == "system:kube-controller-manager"
}

/// The name of a ServiceAccount, without its namespace.
pub fn account_name(username: &str) -> Option<&str> {
    let account = username.strip_prefix("system:serviceaccount:")?;
    account.split_once(':').map(|(_, name)| name)
}

/// Whether it is a ServiceAccount with the usual name of an autoscaler, in any namespace.
pub fn is_autoscaler(username: &str) -> bool {
    account_name(username)
        .is_some_and(|name| name.contains("autoscaler") || name == "keda-operator")
}
