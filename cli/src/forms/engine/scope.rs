//! What a form can see of one revision and of the command line.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;

use super::{Job, Named, Selection, Task};
use crate::forms::flux::Variables;
use crate::manifest::kinds::Kinds;
use crate::render::job::{Capabilities, Chart, Release, Values};
use crate::repository::files::lossy_text;
use crate::repository::kustomization;
use crate::repository::{Index, Repository, Revision, Tree};

/// What the command line adds to the repository.
pub(crate) struct Options<'a> {
    /// By a chart's name, the place that `--chart` gives for it.
    pub charts: &'a BTreeMap<String, String>,
    pub variables: &'a BTreeMap<String, String>,
    pub values: Vec<GivenValues>,
    /// The arguments of `--set`.
    pub parameters: &'a [String],
    pub capabilities: Capabilities,
    pub namespace: Option<&'a str>,
    pub selection: Selection<'a>,
    pub kinds: &'a Kinds,
}

/// An argument of `--values`.
pub(crate) struct GivenValues {
    /// Its path from the root, if it is in the repository.
    pub file: Option<String>,
    /// The text for both revisions, unless each has its own version of the file.
    pub fixed_text: Option<String>,
}

impl GivenValues {
    pub fn read(argument: &Path, repository: &Repository) -> Result<Self, String> {
        let file = repository.find(argument);
        let revisions = [&repository.old, &repository.new];
        let is_in_both = |file: &String| revisions.iter().all(|it| it.tree.has(file));
        let fixed_text = match file.as_ref().is_some_and(is_in_both) {
            true => None,
            false => Some(lossy_text(&std::fs::read(argument).map_err(|error| {
                format!("--values: {} cannot be read: {error}", argument.display())
            })?)),
        };
        Ok(Self { file, fixed_text })
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub repository: &'a Repository,
    pub revision: &'a Revision,
    pub options: &'a Options<'a>,
}

impl<'a> Scope<'a> {
    pub fn tree(&self) -> &'a Tree {
        &self.revision.tree
    }

    pub fn index(&self) -> &'a Index {
        &self.revision.index
    }

    /// The same for the other revision.
    pub fn other(&self) -> Self {
        let revision = self.repository.other(self.revision);
        Self { revision, ..*self }
    }

    /// A job that starts at `file`. Reports call it `what`, such as `overlay`, and `name`.
    pub fn root(&self, file: &str, what: &str, name: &str, task: Task) -> Job {
        let mut job = Job::new(self.revision, task);
        job.what = what.into();
        job.setting.via = vec![format!("{what} {name}")];
        job.setting.namespace = self.options.namespace.map(str::to_owned);
        if !self.options.variables.is_empty() && !matches!(job.task, Task::Release(_)) {
            job.setting.variables = Some(Variables::only(self.options.variables));
        }
        job.inputs.insert(file.into());
        job
    }

    /// A job for a file of a tool that `diff` does not run. It is named as unchecked if the file or
    /// one of `reads` changes, unless all of those are in sight and none of them is about pools.
    pub fn named<'f>(
        &self,
        file: &str,
        what: &str,
        named: Named,
        reads: impl IntoIterator<Item = &'f String>,
    ) -> Job {
        let mut job = self.root(file, what, file, Task::Named(named));
        job.inputs.clear();
        self.add_reads(&mut job, reads);
        job.claimed.insert(file.into());
        // The description stands for the file, so that one release in it can change by itself.
        job.inputs.remove(file);
        job.own_file = Some(file.into());
        job
    }

    /// Notes what the tool of a job that is not rendered would read.
    pub fn add_reads<'f>(&self, job: &mut Job, reads: impl IntoIterator<Item = &'f String>) {
        let Revision { tree, index, .. } = self.revision;
        let files = reads.into_iter().flat_map(|path| tree.within(path));
        job.inputs.extend(index.descendants(tree, files));
        // Manifests, overlays and charts are still worth rendering by themselves. Values are only
        // if the command line gives a chart for them.
        let is_data = |file: &&String| {
            self.options.charts.is_empty()
                && !kustomization::is_file_name(file)
                && tree.charts_around(file).next().is_none()
                && !tree.may_be_manifest(file)
        };
        job.claimed = job.inputs.iter().filter(is_data).cloned().collect();
    }

    /// What a chart learns about the cluster. `stated` may have a deployer's `kubeVersion` and
    /// `apiVersions`.
    pub fn capabilities(&self, stated: &Value) -> Capabilities {
        self.options
            .capabilities
            .below(stated)
            .or_serving(self.options.kinds)
    }

    /// A release that somebody installs by hand. It is taken to be named after `file`, and gets
    /// the command line's values on top of `own_values`.
    pub fn unnamed_release(&self, file: &str, chart: Chart, own_values: Option<Values>) -> Task {
        let layer = |given: &GivenValues| match (&given.fixed_text, &given.file) {
            (None, Some(file)) => Values::from_file(self.revision, file),
            (text, _) => Ok(Values {
                text: text.clone().unwrap_or_default(),
                file: None,
            }),
        };
        let given = self.options.values.iter().map(layer);
        let values = match own_values.map(Ok).into_iter().chain(given).collect() {
            Ok(values) => values,
            Err(reason) => return Task::impossible(reason, &Value::Null),
        };
        let parameters = self.options.parameters.iter();
        Task::Release(Release {
            name: release_name(file),
            namespace: self.options.namespace.map(str::to_owned),
            chart,
            values,
            parameters: parameters.map(|it| format!("--set={it}")).collect(),
            lacks_values: true,
            capabilities: self.capabilities(&Value::Null),
            ..Release::default()
        })
    }

    /// The argument of `--values` that is this file.
    pub fn given_values(&self, file: &str) -> Option<&'a GivenValues> {
        (self.options.values.iter()).find(|it| it.file.as_deref() == Some(file))
    }
}

/// The last part of a path that has more than words such as `values`.
fn release_name(file: &str) -> String {
    /// ARC's limit, which is below Helm's.
    const LONGEST: usize = 45;
    const GENERIC: [&str; 6] = ["", "values", "chart", "yaml", "yml", "json"];
    let words = |name: &str| {
        let name = name.to_lowercase();
        let words = name.split(|c: char| !c.is_ascii_alphanumeric());
        Vec::from_iter(words.filter(|word| !GENERIC.contains(word))).join("-")
    };
    let name = file.rsplit('/').map(words).find(|name| !name.is_empty());
    let name = format!("{:.LONGEST$}", name.as_deref().unwrap_or("release"));
    name.trim_end_matches('-').into()
}
