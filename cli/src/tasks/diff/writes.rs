//! Rendered objects as the changes that the policy judges, and as what its lookups find.

use std::collections::HashSet;
use std::sync::Arc;
use std::{ptr, slice};

use poolwarden::lookup::Resource;
use serde_json::Value;

use crate::forms::engine::{Job, Rendered, Task};
use crate::manifest::change::Change;
use crate::manifest::source::{InputError, Manifest, Source};
use crate::report::Origin;
use crate::repository::{Repository, Revision, path};

/// An object that is created, edited or deleted, with the texts that its [`Change`] borrows.
pub(super) struct Write<'a> {
    pub old: Option<&'a Rendered>,
    pub new: Option<&'a Rendered>,
    pub origin: Origin,
    pub renamed_to: Option<String>,
    /// If not, the object stays as it is, and is there for a new controller to find.
    pub is_applied: bool,
    sources: [Option<Source>; 2],
}

impl<'a> Write<'a> {
    /// The new object comes with the value that is judged for it.
    ///
    /// # Errors
    /// The API server would not take the object.
    pub fn new(
        old: Option<&'a Rendered>,
        new: Option<(&'a Rendered, &Value)>,
        origin: Origin,
    ) -> Result<Self, InputError> {
        let (new, value) = new.unzip();
        let [before, after] = [old.map(|it| &it.value), value].map(|it| it.map(source).transpose());
        let sources = [before?, after?];
        for source in sources.iter().flatten() {
            let manifests = Manifest::all_in(slice::from_ref(source))?;
            manifests.iter().try_for_each(Manifest::check_name)?;
        }
        Ok(Self {
            old,
            new,
            origin,
            renamed_to: None,
            is_applied: true,
            sources,
        })
    }

    pub fn change(&self) -> Change<'_> {
        let [old, new] = (self.sources.each_ref()).map(|side| manifests(side.as_ref()?).pop());
        Change {
            environment: environment(self.job()),
            origin: Some(self.origin.clone()),
            renamed_to: self.renamed_to.clone(),
            is_strict: true,
            is_applied: self.is_applied,
            ..Change::new(old, new)
        }
    }

    fn job(&self) -> &'a Job {
        &self.new.or(self.old).expect("a write has an object").job
    }
}

/// The objects that stay as they are beside some write, each with the job that stands for its own.
pub(super) struct Bystanders<'a>(Vec<(Source, &'a Job)>);

impl<'a> Bystanders<'a> {
    pub fn of(writes: &[Write<'a>], objects: &'a [Arc<Rendered>], repository: &Repository) -> Self {
        let environments = HashSet::<_>::from_iter(writes.iter().map(|it| environment(it.job())));
        let written =
            HashSet::<_>::from_iter(writes.iter().flat_map(|it| it.new).map(ptr::from_ref));
        let is_wanted = |object: &&Rendered| {
            let is_its_kind =
                |it: &Resource| (it.group(), it.kind()) == (object.group(), object.kind());
            (object.kind() == "Namespace" || Resource::ALL.iter().any(is_its_kind))
                && !written.contains(&ptr::from_ref(*object))
                && environments.contains(&environment(&object.job))
        };
        let rendered = objects.iter().map(|it| &**it).filter(is_wanted);
        let rendered = rendered.filter_map(|it| Some((source(&it.value).ok()?, &*it.job)));
        let mut found = Vec::from_iter(rendered);

        // A plain file is a job of its own, so the unchanged files beside it were never rendered.
        let mut directories = HashSet::new();
        for job in writes.iter().map(Write::job) {
            if let Task::File(file) = &job.task
                && directories.insert((environment(job), path::parent(file)))
            {
                let files = plain_files(&repository.new, path::parent(file));
                let unchanged = files.filter(|file| !repository.changed.contains(*file));
                let sources = unchanged.filter_map(|file| repository.new.tree.source(file).ok());
                found.extend(sources.map(|source| (source, job)));
            }
        }
        Self(found)
    }

    pub fn changes(&self) -> impl Iterator<Item = Change<'_>> {
        self.0.iter().flat_map(|(source, job)| {
            manifests(source).into_iter().map(|mut manifest| {
                manifest.namespace = manifest.namespace.or(job.setting.namespace.as_deref());
                Change::bystander(manifest, environment(job))
            })
        })
    }
}

/// The files directly in a directory that may hold a pool, and that no kustomization takes.
fn plain_files<'r>(revision: &'r Revision, directory: &'r str) -> impl Iterator<Item = &'r str> {
    let Revision { tree, index, .. } = revision;
    tree.within(directory).filter(move |file| {
        path::parent(file) == directory
            && index.facts(file).is_some_and(|facts| facts.names_pools)
            && index.includers(file).is_empty()
    })
}

/// Objects share a cluster if one root deploys them to the same destination. Plain files that
/// nothing deploys share one with the others in their directory.
fn environment(job: &Job) -> String {
    let root = match (&job.parent, &job.task) {
        (None, Task::File(file)) => path::parent(file),
        _ => job.setting.via.first().map_or("", |root| root),
    };
    format!("{root}\n{}", job.setting.cluster)
}

fn source(object: &Value) -> Result<Source, InputError> {
    Source::of_objects("", slice::from_ref(object))
}

fn manifests(source: &Source) -> Vec<Manifest<'_>> {
    Manifest::all_in(slice::from_ref(source)).unwrap_or_default()
}
