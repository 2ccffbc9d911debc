//! What the paths on the command line and `--exclude` leave in.

use std::path::PathBuf;

use super::{Job, Rendered, Role};
use crate::repository::files::Excluded;
use crate::repository::{Repository, path};

pub(crate) struct Selection<'a> {
    paths: Vec<String>,
    excluded: &'a Excluded,
}

impl<'a> Selection<'a> {
    pub fn new(
        repository: &Repository,
        paths: &[PathBuf],
        excluded: &'a Excluded,
    ) -> Result<Self, String> {
        let find = |path: &PathBuf| {
            let missing = || format!("{}: neither revision has this path", path.display());
            repository.find(path).ok_or_else(missing)
        };
        let paths = paths.iter().map(find).collect::<Result<_, _>>()?;
        Ok(Self { paths, excluded })
    }

    /// Whether this very file is an argument.
    pub fn names(&self, file: &str) -> bool {
        self.paths.iter().any(|path| path == file)
    }

    fn holds(&self, path: &str) -> bool {
        self.paths.is_empty() || path::ancestors(path).any(|it| self.names(it))
    }

    pub fn has_path(&self, path: &str) -> bool {
        self.holds(path) && !self.excluded.matches(path)
    }

    pub fn has_job(&self, job: &Job) -> bool {
        !self.excludes(job)
            && (self.is_below(job)
                || job.inputs.iter().any(|it| self.holds(it))
                || job.parent.as_ref().is_some_and(|it| self.has_object(it)))
    }

    pub fn has_object(&self, object: &Rendered) -> bool {
        let job = &object.job;
        // One overlay often lists the deployers of everything, wanted or not. A HelmRelease is
        // different, since it stands among the manifests of what it installs.
        if object.role == Role::Deployer && object.kind() != "HelmRelease" {
            let is_held = object.file.as_ref().is_some_and(|it| self.holds(it));
            return !self.excludes(job) && (is_held || self.is_below(job));
        }
        self.has_job(job)
    }

    /// Whether the job, or something that led to it, starts in one of the paths.
    fn is_below(&self, job: &Job) -> bool {
        self.paths.is_empty() || starts(job).any(|path| self.holds(path))
    }

    fn excludes(&self, job: &Job) -> bool {
        starts(job).any(|path| self.excluded.matches(path))
    }
}

/// Where the job and those before it start, and the files of their deployers.
fn starts(job: &Job) -> impl Iterator<Item = &str> {
    job.chain().flat_map(|job| {
        let deployer = job.parent.as_ref().and_then(|it| it.file.as_deref());
        let places = [job.entry(), job.own_file.as_deref(), deployer];
        places.into_iter().flatten()
    })
}
