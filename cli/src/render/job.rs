//! What the renderer is asked to render: an overlay or a release.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use crate::manifest::kinds::Kinds;
use crate::repository::kustomization::items;
use crate::repository::{Revision, path};

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Overlay {
    pub directory: String,
    /// Fields of a kustomization that the deployer sets. Lists are appended to.
    pub edits: Map<String, Value>,
    /// For its `helmCharts`.
    pub capabilities: Capabilities,
}

/// What a chart learns about the cluster. Helm has defaults for both.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Capabilities {
    pub kube_version: Option<String>,
    pub api_versions: Vec<String>,
}

impl Capabilities {
    /// These, except where `stated` has a `kubeVersion` or `apiVersions` of its own.
    pub fn below(&self, stated: &Value) -> Self {
        let kube_version = given(&stated["kubeVersion"]).map(str::to_owned);
        Self {
            kube_version: kube_version.or(self.kube_version.clone()),
            api_versions: match items(&stated["apiVersions"]) {
                [] => self.api_versions.clone(),
                own => own.iter().map(text).collect(),
            },
        }
    }

    /// A chart may ask whether the cluster serves a pool's kind, and one with pools does. So
    /// unless APIs are given, those of the guarded kinds are.
    pub fn or_serving(mut self, kinds: &Kinds) -> Self {
        if self.api_versions.is_empty() {
            for kind in kinds.custom() {
                let versions = kind
                    .versions
                    .iter()
                    .map(|it| format!("{}/{it}", kind.group));
                (self.api_versions)
                    .extend(versions.flat_map(|it| [format!("{it}/{}", kind.kind), it]));
            }
        }
        self
    }
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Release {
    pub name: String,
    pub namespace: Option<String>,
    pub chart: Chart,
    /// The later ones win.
    pub values: Vec<Values>,
    /// Helm's options that set one value, such as `--set=a.b=c`.
    pub parameters: Vec<String>,
    /// Whether some of its values are out of sight.
    pub lacks_values: bool,
    /// Whether `values` take the place of a local chart's own `values.yaml`.
    pub replaces_defaults: bool,
    pub capabilities: Capabilities,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Chart {
    pub name: String,
    /// Empty for the latest. It can be a range.
    pub version: String,
    pub location: Location,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Location {
    /// A directory or an archive in the repository.
    Local(String),
    /// An `oci://` reference to the chart itself, or an HTTP repository that lists it.
    Remote { url: String, is_plain_http: bool },
    /// Only `--chart` can tell, for this reason.
    Unknown(String),
}

impl Default for Location {
    fn default() -> Self {
        Self::Unknown("nothing says where its chart is".into())
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Values {
    pub text: String,
    /// The file of the repository that holds just this text.
    pub file: Option<String>,
}

/// What a rendering had to do without, by reason.
pub(crate) type Omissions = BTreeMap<String, Omission>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Omission {
    /// Worth saying whenever the object changes. The text changes if what is missing does.
    Missing(String),
    /// Worth saying only if the text differs between the revisions.
    Pinned(String),
    /// A variable whose value is not known. The object that the cluster gets is not the rendered
    /// one, so it has another token.
    Unresolved {
        /// It changes if the hidden value does.
        fingerprint: String,
        /// Whether the variable is a whole value somewhere, which a pool's size would be.
        may_be_size: bool,
    },
}

impl Omission {
    pub fn may_be_size(&self) -> bool {
        matches!(
            self,
            Self::Unresolved {
                may_be_size: true,
                ..
            }
        )
    }
}

impl Chart {
    pub fn local(directory: &str) -> Self {
        Self {
            name: path::name(directory).into(),
            version: String::new(),
            location: Location::Local(directory.into()),
        }
    }

    /// A chart by its name in a Helm repository. Argo CD writes a registry without a scheme.
    pub fn in_repository(url: &str, name: &str, version: &str, is_plain_http: bool) -> Self {
        let url = url.trim_end_matches('/');
        let url = match url.split_once("://") {
            Some(("oci", _)) => format!("{url}/{name}"),
            None if !url.is_empty() && !url.starts_with('@') && !url.starts_with("alias:") => {
                format!("oci://{url}/{name}")
            }
            _ => url.into(),
        };
        Self {
            name: name.into(),
            version: version.into(),
            location: Location::Remote { url, is_plain_http },
        }
    }

    pub fn unknown(name: &str, version: &str, reason: String) -> Self {
        Self {
            name: path::name(name.trim_end_matches('/')).into(),
            version: version.into(),
            location: Location::Unknown(reason),
        }
    }
}

impl Values {
    pub fn inline(values: &Value) -> Self {
        Self {
            text: values.to_string(),
            file: None,
        }
    }

    pub fn from_file(revision: &Revision, file: &str) -> Result<Self, String> {
        Ok(Self {
            text: revision.tree.text(file)?,
            file: Some(file.into()),
        })
    }
}

/// A scalar as it would be written, or nothing.
pub(crate) fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Number(_) | Value::Bool(_) => value.to_string(),
        _ => String::new(),
    }
}

/// A string that is set and not empty.
pub(crate) fn given(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| !text.is_empty())
}
