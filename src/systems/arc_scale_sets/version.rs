//! The controller's version, which a runner set must carry in a label.

use crate::kube::object::{Object, WriteSides};
use crate::kube::version::Version;
use crate::outcome::note::Note;
use crate::outcome::rules::Rule;

pub const VERSION_LABEL: &str = "app.kubernetes.io/version";
pub const VERSION_PATH: &str = r#"metadata.labels["app.kubernetes.io/version"]"#;
/// From here on, any patch version of the controller's minor version fits.
const ANY_PATCH_FITS: Version = Version(0, 12, 0);

/// A version that cannot be read is taken for a recent build.
pub fn is_at_least(set: &Object<'_>, least: Version) -> bool {
    Version::parse(set.label(VERSION_LABEL).text()).is_none_or(|version| version >= least)
}

pub fn is_before_0_15(set: &Object<'_>) -> bool {
    !is_at_least(set, Version(0, 15, 0))
}

/// Warns of a new label that the controller of the old one would not accept.
pub fn change(write: WriteSides<'_>) -> Option<Note> {
    let labels = [write.old?, write.new].map(|side| side.label(VERSION_LABEL).text());
    if labels[0] == labels[1] || labels.contains(&"") {
        return None;
    }
    // The controller reads no `v` before a version.
    let read = |label: &str| Version::parse(label).filter(|_| !label.starts_with('v'));
    let text = match labels.map(read) {
        [Some(old), Some(new)] if old >= ANY_PATCH_FITS && (old.0, old.1) == (new.0, new.1) => {
            return None;
        }
        [Some(old), Some(new)] if new > old => {
            "is raised: the controller deletes a runner set whose version does not fit its own, so upgrade the controller first"
        }
        [Some(old), Some(new)] if new < old => {
            "is lowered: the controller deletes a runner set whose version does not fit its own, so keep the label, unless the controller has gone back too"
        }
        _ => {
            "changes: the controller deletes a runner set whose version does not fit its own, so use its version, without a v"
        }
    };
    Some(Note::at(Rule::VersionLabel, VERSION_PATH, text).warning())
}
