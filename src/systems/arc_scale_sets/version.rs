//! The controller's version, which a runner set must carry in a label.

use crate::kube::object::Object;
use crate::kube::version::Version;

pub const VERSION_LABEL: &str = "app.kubernetes.io/version";
pub const VERSION_PATH: &str = r#"metadata.labels["app.kubernetes.io/version"]"#;

/// A version that cannot be read is taken for a recent build.
pub fn is_at_least(set: &Object<'_>, least: Version) -> bool {
    Version::parse(set.label(VERSION_LABEL).text()).is_none_or(|version| version >= least)
}
