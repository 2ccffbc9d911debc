//! Runs the built policy the way Kubewarden does.

pub mod host;

use std::path::{Path, PathBuf};

/// A path below the root of the repository.
pub fn repository_path(relative: impl AsRef<Path>) -> PathBuf {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    package.parent().unwrap_or(package).join(relative)
}
