//! One thing to render, with all that its result depends on.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde_json::{Map, Value};

use super::variables::Variables;
use crate::repository::kustomization;
use crate::repository::{Revision, path};

pub(crate) struct Job {
    pub task: Task,
    pub setting: Setting,
    /// The files of the repository that it reads.
    pub inputs: BTreeSet<String>,
    /// The job that made this one's deployer, and that object.
    pub parent: Option<Arc<super::object::Rendered>>,
    /// The ConfigMaps and Secrets that gave it values or variables, and its chart's source.
    pub suppliers: Vec<Arc<super::object::Rendered>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Task {
    /// A file of plain manifests.
    File(String),
    Overlay(Overlay),
    Release(Release),
    /// Something that cannot be rendered, for this reason.
    Impossible {
        reason: String,
        /// What the deployer says about it, so that a change shows.
        description: Value,
    },
}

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

/// Where a job's objects go, and what is done to them on the way.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Setting {
    /// The root, then each deployer, such as `HelmRelease ci/linux`.
    pub via: Vec<String>,
    /// Empty for the cluster in which the deployer runs.
    pub cluster: String,
    /// For objects that name none.
    pub namespace: Option<String>,
    pub variables: Option<Variables>,
    /// The `labels` and `annotations` that every object gets.
    pub metadata: Value,
    pub doubts: Doubts,
}

/// What a rendering had to do without, by reason.
pub(crate) type Doubts = BTreeMap<String, Doubt>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Doubt {
    /// Worth saying whenever the object changes. The text changes if what is missing does.
    Missing(String),
    /// Worth saying only if the text differs between the revisions.
    Pinned(String),
}

impl Job {
    pub fn new(revision: &Revision, task: Task, setting: Setting) -> Self {
        Self {
            inputs: task.inputs(revision),
            task,
            setting,
            parent: None,
            suppliers: Vec::new(),
        }
    }

    /// This job, then the one that made its deployer, and so on.
    pub fn chain(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |job| Some(&*job.parent.as_ref()?.job))
    }

    /// The inputs that are not to be judged by themselves. A manifest beside a chart still is.
    pub fn takes<'j>(&'j self, revision: &'j Revision) -> impl Iterator<Item = String> {
        let is_beside_chart = |file: &str| {
            matches!(self.task, Task::Release(_))
                && !self
                    .entry()
                    .is_some_and(|chart| is_part_of_chart(chart, file))
                && path::name(file) != "Chart.yaml"
                && revision.tree.looks_like_manifest(file)
        };
        self.inputs
            .iter()
            .filter(move |file| !is_beside_chart(file))
            .cloned()
    }

    /// The templates of a chart that no release names. Helmfile, say, may give it other values.
    pub fn unreleased_templates(&self) -> impl Iterator<Item = &String> {
        let chart = match (&self.task, &self.parent) {
            (Task::Release(release), None) => Some(&release.chart.location),
            _ => None,
        };
        self.inputs.iter().filter(move |file| {
            matches!(chart, Some(Location::Local(chart)) if path::below(chart, file)
                .is_some_and(|name| name.split('/').any(|part| part == "templates")))
        })
    }

    /// The file or directory that it starts from, if that is in the repository.
    pub fn entry(&self) -> Option<&str> {
        match &self.task {
            Task::File(file) => Some(file),
            Task::Overlay(overlay) => Some(&overlay.directory),
            Task::Release(release) => match &release.chart.location {
                Location::Local(chart) => Some(chart),
                _ => release.values.last()?.file.as_deref(),
            },
            Task::Impossible { .. } => self.inputs.first().map(|file| &**file),
        }
    }
}

impl Task {
    pub fn impossible(reason: impl Into<String>, description: &Value) -> Self {
        Self::Impossible {
            reason: reason.into(),
            description: description.clone(),
        }
    }

    pub fn inputs(&self, revision: &Revision) -> BTreeSet<String> {
        let Revision { tree, index, .. } = revision;
        match self {
            Self::File(file) => BTreeSet::from([file.clone()]),
            Self::Overlay(overlay) => (overlay.entries(revision).iter())
                .flat_map(|entry| index.inputs(tree, entry))
                .collect(),
            Self::Release(release) => {
                let mut inputs = BTreeSet::new();
                if let Location::Local(chart) = &release.chart.location {
                    let description = path::child(chart, "Chart.yaml");
                    let entry = if tree.has(chart) { chart } else { &description };
                    inputs = index.inputs(tree, entry);
                    inputs.retain(|file| !is_extra_values(chart, file));
                }
                inputs.extend(release.values.iter().filter_map(|it| it.file.clone()));
                inputs
            }
            Self::Impossible { .. } => BTreeSet::new(),
        }
    }
}

/// Whether Helm gives a file in a chart a meaning of its own.
pub(crate) fn is_part_of_chart(chart: &str, file: &str) -> bool {
    let first = path::below(chart, file).and_then(|name| name.split('/').next());
    first.is_some_and(|name| {
        ["templates", "charts", "crds", "values.yaml", "Chart.lock"].contains(&name)
    })
}

/// Whether a file in a chart holds the values of one release, like `values-prod.yaml`.
pub(crate) fn is_extra_values(chart: &str, file: &str) -> bool {
    path::below(chart, file).is_some_and(|name| {
        name.contains("values")
            && (name.ends_with(".yaml") || name.ends_with(".yml"))
            && name != "values.yaml"
            && !name.starts_with("templates/")
            && !name.starts_with("charts/")
    })
}

impl Overlay {
    /// The kustomizations and files that a build starts from.
    fn entries(&self, revision: &Revision) -> Vec<String> {
        let tree = &revision.tree;
        let edits = Value::Object(self.edits.clone());
        let added = kustomization::references(&edits).into_iter();
        let added = added.filter_map(|entry| path::join(&self.directory, &entry));
        added
            .map(|entry| tree.kustomization_in(&entry).unwrap_or(entry))
            .chain(tree.kustomization_in(&self.directory))
            .collect()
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
