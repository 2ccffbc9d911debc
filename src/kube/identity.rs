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
