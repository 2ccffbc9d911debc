//! Judges a working tree against a Git revision.
//!
//! 1. `repository` lists both revisions, and finds which files refer to which.
//! 2. `forms` renders what leads to a changed file, and names what it cannot render.
//! 3. `judge` pairs the rendered objects, has the policy assess those that differ, and finds the
//!    lines that were edited.

mod edits;
mod judge;
mod pairing;
mod places;
mod unresolved;
mod writes;

use std::collections::BTreeMap;
use std::error::Error;
use std::path::PathBuf;

use crate::admission::{Inputs, assess};
use crate::forms::{
    self,
    engine::{self, GivenValues, Options, Scope, Selection},
};
use crate::manifest::change::Change;
use crate::render::job::Capabilities;
use crate::render::{Limits, Renderer};
use crate::report::Report;
use crate::repository::files::Files;
use crate::repository::{self, Repository};

/// What to compare, and how to get what the repository lacks.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Diff {
    /// The revision that the working tree is compared with.
    pub base: String,
    /// If any, only what is in these, or is built or deployed from them, is judged.
    pub paths: Vec<PathBuf>,
    /// By a chart's name, the path or URL to take it from. `{version}` stands for its version.
    pub charts: BTreeMap<String, String>,
    /// Values for the `${NAME}` that the repository does not define.
    pub variables: BTreeMap<String, String>,
    /// Values files for the charts that no release names.
    pub values: Vec<PathBuf>,
    /// Arguments of Helm's `--set` for those charts.
    pub parameters: Vec<String>,
    /// The cluster's version, where the repository does not give it.
    pub kube_version: Option<String>,
    /// The APIs that the cluster serves, where the repository does not give them.
    pub api_versions: Vec<String>,
    /// By path from the root, bytes that stand in for a file of the working tree.
    pub drafts: BTreeMap<String, Vec<u8>>,
    /// What `helm` and `kustomize` may do.
    pub limits: Limits,
}

impl Diff {
    /// The top of the working tree, from which the files in a report are named.
    ///
    /// # Errors
    /// The current directory is in no Git working tree.
    pub fn root(&self) -> Result<PathBuf, String> {
        repository::root()
    }

    /// Compares the repository of the current directory. The old and new objects of `inputs` are
    /// not read.
    ///
    /// # Errors
    /// There is no such repository, revision or path, or the settings are invalid. What cannot be
    /// rendered is no error, but is named in the report.
    pub fn assess(&self, inputs: &Inputs, files: &Files) -> Result<Report, Box<dyn Error>> {
        let (policies, mut world) = inputs.prepare(None)?;
        self.assess_with(inputs, files, |changes| {
            Ok(assess(&changes, &policies, &mut world, |_| {})?)
        })
    }

    /// Gathers the changes, has `judge` assess them, and ties its report to the edited lines.
    /// `judge` may alter the changes, but must keep their order.
    pub(crate) fn assess_with(
        &self,
        inputs: &Inputs,
        files: &Files,
        judge: impl FnOnce(Vec<Change<'_>>) -> Result<Report, Box<dyn Error>>,
    ) -> Result<Report, Box<dyn Error>> {
        let repository = Repository::open(&self.base, files, &self.drafts, forms::reads)?;
        let values = self
            .values
            .iter()
            .map(|it| GivenValues::read(it, &repository));
        let options = Options {
            charts: &self.charts,
            variables: &self.variables,
            values: values.collect::<Result<_, _>>()?,
            parameters: &self.parameters,
            capabilities: Capabilities {
                kube_version: self.kube_version.clone(),
                api_versions: self.api_versions.clone(),
            },
            namespace: inputs.namespace.as_deref(),
            selection: Selection::new(&repository, &self.paths, &files.excluded)?,
            kinds: &files.kinds,
        };
        let scope = Scope {
            repository: &repository,
            revision: &repository.new,
            options: &options,
        };
        let renderer = Renderer::new(&self.charts, self.limits, &self.root()?)?;
        let rendered = engine::compare(scope, &renderer);
        // An interrupt is held back for as long as the renderer has its scratch directory.
        drop(renderer);
        judge::assess(&files.kinds, &repository, rendered, judge)
    }
}
