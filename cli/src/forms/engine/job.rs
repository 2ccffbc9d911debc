//! One thing to render, with all that its result depends on.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::Value;

use super::Rendered;
use crate::forms::{self, flux::Variables};
use crate::render::job::{Location, Omissions, Overlay, Release};
use crate::render::{Output, Renderer};
use crate::report::secrets::Secrets;
use crate::repository::{Revision, Tree, kustomization, path};

pub(crate) struct Job {
    pub task: Task,
    pub setting: Setting,
    /// What a report calls it, such as `overlay` or `HelmRelease ci/linux`.
    pub what: String,
    /// The files of the repository that it reads.
    pub inputs: BTreeSet<String>,
    /// Files that it does not render, and that are not to be judged by themselves either.
    pub claimed: BTreeSet<String>,
    /// The file that describes it, if that is no input.
    pub own_file: Option<String>,
    /// The object that it stands for.
    pub parent: Option<Arc<Rendered>>,
    /// The ConfigMaps and Secrets that gave it values or variables, and its chart's source.
    pub suppliers: Vec<Arc<Rendered>>,
    /// Its place among the sources of one deployer. A later source overrides an earlier one.
    pub rank: Option<usize>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Task {
    /// A file of plain manifests.
    File(String),
    /// An object that a controller makes, as JSON.
    Generated(String),
    Overlay(Overlay),
    Release(Release),
    /// A render that cannot be done. If it changes and holds pools, the run fails.
    Impossible {
        reason: String,
        /// What the deployer says about it, so that a change shows.
        description: String,
    },
    Named(Named),
}

/// Work that `diff` leaves to another tool. It is named as unchecked, and fails no run by itself.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Named {
    pub reason: String,
    /// How to check it.
    pub command: String,
    /// The text that it depends on beside its files, so that a change shows.
    pub description: String,
    /// Whether it takes a chart or the like from outside the repository.
    pub has_remote_parts: bool,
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
    pub omissions: Omissions,
    pub secrets: Secrets,
}

impl Job {
    pub fn new(revision: &Revision, task: Task) -> Self {
        Self {
            inputs: task.inputs(revision),
            task,
            setting: Setting::default(),
            what: String::new(),
            claimed: BTreeSet::new(),
            own_file: None,
            parent: None,
            suppliers: Vec::new(),
            rank: None,
        }
    }

    pub fn run(&self, renderer: &Renderer, revision: &Revision) -> Result<Arc<Output>, String> {
        let text = match &self.task {
            Task::Overlay(overlay) => return renderer.overlay(overlay, &self.inputs, revision),
            Task::Release(release) => return renderer.release(release, &self.inputs, revision),
            Task::Impossible { reason, .. } | Task::Named(Named { reason, .. }) => {
                return Err(reason.clone());
            }
            Task::Generated(text) => text.clone(),
            Task::File(file) => crate::yaml::decode(&revision.tree.bytes(file)?)
                .map_err(|error| format!("{file}:{}: {}", error.line, error.cause))?,
        };
        let omissions = Omissions::new();
        Ok(Arc::new(Output { text, omissions }))
    }

    /// Whether it is a render at all, and not only the reason why there is none.
    pub fn is_render(&self) -> bool {
        !matches!(self.task, Task::Impossible { .. } | Task::Named(_))
    }

    /// This job, then the one that made its deployer, and so on.
    pub fn chain(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |job| Some(&*job.parent.as_ref()?.job))
    }

    /// What it has in common with its counterpart in the other revision. An Application can give
    /// a job for each of its files, so those are told apart.
    pub fn way(&self) -> (&[String], Option<&str>) {
        let file = self.entry().filter(|_| matches!(self.task, Task::File(_)));
        (&self.setting.via, file)
    }

    /// The files that are not to be judged by themselves. A manifest beside a chart still is,
    /// and so is the file of another tool, such as a `fleet.yaml`.
    pub fn takes<'j>(&'j self, revision: &'j Revision) -> impl Iterator<Item = String> {
        let is_beside_chart = |file: &str| {
            matches!(self.task, Task::Release(_))
                && !(self.entry()).is_some_and(|chart| is_part_of_chart(chart, file))
                && (revision.tree.may_be_manifest(file)
                    || !forms::reads(file, &revision.tree).is_empty())
        };
        let rendered = self.inputs.iter().filter(|_| self.is_render());
        let rendered = rendered.filter(move |file| !is_beside_chart(file));
        rendered.chain(&self.claimed).cloned()
    }

    /// The directory of its chart, if that is in the repository.
    pub fn local_chart(&self) -> Option<&str> {
        match &self.task {
            Task::Release(release) => match &release.chart.location {
                Location::Local(chart) => Some(chart),
                _ => None,
            },
            _ => None,
        }
    }

    /// The file that it starts from, such as a kustomization.
    pub fn first_file(&self, tree: &Tree) -> Option<String> {
        match (&self.task, &self.own_file, self.local_chart()) {
            (Task::Overlay(overlay), ..) => tree.kustomization_in(&overlay.directory),
            (_, Some(file), _) | (Task::File(file), ..) => Some(file.clone()),
            (_, None, chart) => chart.map(|chart| path::child(chart, "Chart.yaml")),
        }
    }

    /// The file or directory that it starts from, if that is in the repository.
    pub fn entry(&self) -> Option<&str> {
        match &self.task {
            Task::File(file) => Some(file),
            Task::Overlay(overlay) => Some(&overlay.directory),
            Task::Release(_) => self.local_chart().or(self.own_file.as_deref()),
            _ => self.own_file.as_deref(),
        }
    }
}

impl Task {
    pub fn impossible(reason: impl Into<String>, description: &Value) -> Self {
        Self::Impossible {
            reason: reason.into(),
            description: description.to_string(),
        }
    }

    pub fn inputs(&self, revision: &Revision) -> BTreeSet<String> {
        let Revision { tree, index, .. } = revision;
        match self {
            Self::File(file) => BTreeSet::from([file.clone()]),
            Self::Overlay(overlay) => (entries(overlay, revision).iter())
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
            Self::Generated(_) | Self::Impossible { .. } | Self::Named(_) => BTreeSet::new(),
        }
    }
}

/// The kustomizations and files that a build starts from.
fn entries(overlay: &Overlay, revision: &Revision) -> Vec<String> {
    let tree = &revision.tree;
    let added = kustomization::references(&Value::Object(overlay.edits.clone())).into_iter();
    let added = added.filter_map(|entry| path::join(&overlay.directory, &entry));
    added
        .map(|entry| tree.kustomization_in(&entry).unwrap_or(entry))
        .chain(tree.kustomization_in(&overlay.directory))
        .collect()
}

/// Whether Helm gives a file in a chart a meaning of its own.
pub(crate) fn is_part_of_chart(chart: &str, file: &str) -> bool {
    const PARTS: [&str; 5] = ["templates", "charts", "crds", "values.yaml", "Chart.lock"];
    let first = path::below(chart, file).and_then(|name| name.split('/').next());
    path::name(file) == "Chart.yaml" || first.is_some_and(|name| PARTS.contains(&name))
}

/// Whether a file in a chart holds the values of one release, like `values-prod.yaml`.
pub(crate) fn is_extra_values(chart: &str, file: &str) -> bool {
    path::below(chart, file).is_some_and(|name| name.contains("values"))
        && path::has_extension(file, &["yaml", "yml"])
        && !is_part_of_chart(chart, file)
}
