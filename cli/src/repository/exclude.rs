//! The patterns of `--exclude`.

use std::path::{Component, Path, PathBuf};

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

/// Files and directories to leave out.
#[derive(Debug, Default)]
pub struct Excluded(GlobSet);

impl Excluded {
    /// A pattern matches the end of a path at any depth, and takes in all that is below.
    ///
    /// # Errors
    /// A pattern is no valid glob.
    pub fn new(patterns: &[String]) -> Result<Self, String> {
        let refusal = |error| format!("--exclude: {error}");
        let mut set = GlobSetBuilder::new();
        for pattern in patterns {
            let pattern = pattern.trim_start_matches("./").trim_matches('/');
            let glob = GlobBuilder::new(&format!("**/{pattern}"))
                .literal_separator(true)
                .build();
            set.add(glob.map_err(refusal)?);
        }
        set.build().map(Self).map_err(refusal)
    }

    pub(crate) fn matches(&self, path: impl AsRef<Path>) -> bool {
        !self.0.is_empty() && (normal(path.as_ref()).ancestors()).any(|part| self.0.is_match(part))
    }
}

/// The path without `.` and, where possible, `..`. Links are not looked at.
pub(crate) fn normal(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => drop(normal.pop()),
            _ => normal.push(component),
        }
    }
    normal
}
