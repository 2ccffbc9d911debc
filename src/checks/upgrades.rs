//! The changes that a running Kubernetes cluster cannot take, whichever system manages it.

use crate::outcome::config_checks::ConfigCheck;
use crate::outcome::note::Note;

/// By how many minor versions a kubelet may be older than the API server.
pub const KUBELET_SKEW: u64 = 3;

/// Judges a control plane's move between two minor versions.
pub fn control_plane_step(path: &str, from: u64, to: u64) -> Option<Note> {
    let (check, text) = match to.checked_sub(from) {
        None => (
            ConfigCheck::Downgrade,
            "goes back to an older minor version, which Kubernetes does not support, so the control plane may not start; keep the version, or restore a backup",
        ),
        Some(2..) => (
            ConfigCheck::SkippedMinor,
            "skips a minor version, which Kubernetes does not support, so the upgrade can stop half-way; upgrade by one minor version at a time",
        ),
        Some(_) => return None,
    };
    Some(Note::at(check, path, text))
}

/// The note on an edit of a setting that counts only when a cluster is created.
pub fn fixed_setting(path: &str) -> Note {
    let text = "cannot change on a running cluster: nodes and pods keep the old network and can lose their connections; keep the old value, or create a new cluster";
    Note::at(ConfigCheck::FixedSetting, path, text)
}
