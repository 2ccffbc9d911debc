//! Judges a working tree against a Git revision.
//!
//! The work has four stages, each in a module of its own:
//!
//! 1. `repository` lists both revisions, and finds which files refer to which.
//! 2. `walk` starts at the roots that lead to a change, and follows what they deploy. `forms`
//!    turns each object of Flux or Argo CD into jobs, and `render` runs those.
//! 3. A job that is the same in both revisions is dropped before it runs.
//! 4. `judge` pairs the objects that remain, and finds the lines that were edited.

mod judge;

use std::collections::BTreeMap;
use std::error::Error;
use std::path::PathBuf;

use crate::admission::{Inputs, assess};
use crate::forms::roots::Selection;
use crate::forms::walk::Walker;
use crate::manifest::change::Change;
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
    /// What `helm` and `kustomize` may do.
    pub limits: Limits,
}

impl Diff {
    /// The top of the working tree, from which the files in an report are named.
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
        let repository = Repository::open(&self.base, files)?;
        let selection = Selection::new(&repository, &self.paths, &files.excluded)?;
        let walker = Walker {
            repository: &repository,
            renderer: Renderer::new(&self.charts, self.limits, &self.root()?)?,
            selection,
            files,
            options: self,
            namespace: inputs.namespace.as_deref(),
        };
        judge::assess(&files.kinds, &repository, walker.run(), judge)
    }
}
