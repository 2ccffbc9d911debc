//! Where in a repository a rendered object is written.

use serde::Serialize;

/// Where a rendered object is written.
#[derive(Clone, Debug, Serialize)]
pub struct Origin {
    /// What rendered it, outermost first, such as `overlay clusters/prod`. Empty for a plain file.
    pub via: Vec<String>,
    /// The object's own document, or else that of the release which makes it.
    pub manifest: Place,
    /// For an object of a chart, the values that count most.
    pub values: Option<Place>,
    /// The kustomization that builds the manifest.
    #[serde(skip)]
    pub(crate) overlay: Option<String>,
    /// The files that patch it on the way.
    #[serde(skip)]
    pub(crate) patches: Vec<String>,
}

/// A value in a file of the working tree.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Place {
    /// From the repository's root.
    pub file: String,
    /// Where its document begins.
    pub line: usize,
    /// Within that document, such as `spec.values`; empty for all of it. The value there may be
    /// absent, or a string that holds YAML.
    pub path: String,
}
