//! Paths as Git writes them: from the repository's root, with slashes. The root is empty.
//!
//! They are kept as strings, because they are keys of maps and parts of messages far more often
//! than they are taken apart. These functions apply `relative-path` to such strings.

use relative_path::RelativePath;

/// Where `relative` leads from `directory`, unless that is outside the repository.
pub(crate) fn join(directory: &str, relative: &str) -> Option<String> {
    let joined = RelativePath::new(directory).join_normalized(relative);
    (!joined.starts_with("..")).then(|| joined.into_string())
}

pub(crate) fn child(directory: &str, name: &str) -> String {
    RelativePath::new(directory).join(name).into_string()
}

pub(crate) fn parent(path: &str) -> &str {
    (RelativePath::new(path).parent()).map_or("", RelativePath::as_str)
}

pub(crate) fn name(path: &str) -> &str {
    RelativePath::new(path).file_name().unwrap_or_default()
}

/// Whether the name ends in one of these extensions, in any case.
pub(crate) fn has_extension(path: &str, extensions: &[&str]) -> bool {
    let own = RelativePath::new(path).extension().unwrap_or_default();
    extensions.iter().any(|it| it.eq_ignore_ascii_case(own))
}

/// The path itself, then each directory above it, and last the root.
pub(crate) fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    (RelativePath::new(path).ancestors()).map(RelativePath::as_str)
}

/// What is left of `path` below `directory`.
pub(crate) fn below<'p>(directory: &str, path: &'p str) -> Option<&'p str> {
    let rest = RelativePath::new(path).strip_prefix(directory).ok()?;
    Some(rest.as_str()).filter(|rest| !rest.is_empty())
}

pub(crate) fn shown(path: &str) -> &str {
    if path.is_empty() { "." } else { path }
}
