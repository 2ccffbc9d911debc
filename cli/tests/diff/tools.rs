//! Where helm and kustomize are. The benchmark shares this.

use std::env;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

/// A chart that is shaped like ARC's.
pub const CHART: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/diff/chart");

/// The program on `PATH`, or else conda-forge's.
pub fn find(program: &str) -> PathBuf {
    static INSTALLED: LazyLock<PathBuf> = LazyLock::new(|| {
        let output = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../scripts/conda-env"))
            .args(["render", "kubernetes-helm=4.2.0", "kustomize=5.8.1"])
            .output()
            .expect("scripts/conda-env runs");
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8_lossy(&output.stdout).trim().into()
    });
    let path = env::var_os("PATH").unwrap_or_default();
    let mut candidates = env::split_paths(&path).map(|folder| folder.join(program));
    candidates
        .find(|file| file.is_file())
        .unwrap_or_else(|| INSTALLED.join(program))
}
