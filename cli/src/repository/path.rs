//! Paths as Git writes them: from the repository's root, with slashes. The root is empty.

/// Where `relative` leads from `directory`, unless that is outside the repository.
pub(crate) fn join(directory: &str, relative: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in directory.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

pub(crate) fn child(directory: &str, name: &str) -> String {
    match directory {
        "" => name.into(),
        _ => format!("{directory}/{name}"),
    }
}

pub(crate) fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

pub(crate) fn name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// The path itself, then each directory above it, down to the root.
pub(crate) fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| (!path.is_empty()).then(|| parent(path)))
}

/// What is left of `path` below `directory`.
pub(crate) fn below<'p>(directory: &str, path: &'p str) -> Option<&'p str> {
    match directory {
        "" => Some(path),
        _ => path.strip_prefix(directory)?.strip_prefix('/'),
    }
}

pub(crate) fn shown(path: &str) -> &str {
    if path.is_empty() { "." } else { path }
}
