//! Renders what a change can reach, in both revisions.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::Hash;
use std::sync::Arc;

use rayon::prelude::*;

use super::roots::Selection;
use super::suppliers::Suppliers;
use crate::manifest::recognise::{self, CHECK, Deployer};
use crate::render::Renderer;
use crate::render::job::{Job, Task};
use crate::render::object::{self, Rendered, Role};
use crate::report::unchecked::{Cause, Unchecked};
use crate::repository::files::Files;
use crate::repository::kustomization;
use crate::repository::{Index, Reach, Repository, Revision, mentions, path};
use crate::tasks::diff::Diff;

const NO_RELEASE: &str = "no release names its chart, so only the chart's own values were tried; \
    if it is installed with others, render it with those, and check the result";

pub(crate) struct Walker<'a> {
    pub repository: &'a Repository,
    pub renderer: Renderer,
    pub selection: Selection<'a>,
    pub files: &'a Files,
    pub options: &'a Diff,
    pub namespace: Option<&'a str>,
}

/// What was rendered of one revision.
#[derive(Default)]
pub(crate) struct Side {
    pub objects: Vec<Arc<Rendered>>,
    pub failures: Vec<(Arc<Job>, String)>,
    /// The jobs that ran, with what each had to do without.
    pub done: Vec<(Arc<Job>, crate::render::job::Doubts)>,
    /// These wait until the other revision shows whether they differ.
    deployers: Vec<(Arc<Rendered>, Deployer)>,
    jobs: Vec<Job>,
    /// The files that some job reads.
    taken: HashSet<String>,
}

/// The base's side and the working tree's.
pub(crate) struct Sides {
    pub old: Side,
    pub new: Side,
    /// What changed, and is out of reach.
    pub unread: Vec<Unchecked>,
}

impl Walker<'_> {
    pub fn run(&self) -> Sides {
        let Repository { old, new, .. } = self.repository;
        let mut seeds = self.repository.changed.clone();
        let mut names = BTreeSet::new();
        // Flux finds values by name, and only rendering shows which of those changed. Another
        // round then takes in what names them. Nothing is rendered twice.
        loop {
            let reach = Index::reach(&[&old.index, &new.index], seeds.iter().cloned());
            let mut sides = self.round(&reach, &names);
            let known = names.len();
            names.extend(changed_suppliers(&sides));
            if names.len() == known {
                for side in [&mut sides.old, &mut sides.new] {
                    side.objects
                        .retain(|object| self.selection.has_object(object));
                    side.failures.retain(|(job, _)| self.selection.has_job(job));
                    side.done.retain(|(job, _)| self.selection.has_job(job));
                }
                sides.unread = self.unread(&sides.new);
                return sides;
            }
            for name in &names {
                let files = old
                    .index
                    .deployers_naming(name)
                    .chain(new.index.deployers_naming(name));
                seeds.extend(files.map(str::to_owned));
            }
        }
    }

    fn unread(&self, side: &Side) -> Vec<Unchecked> {
        let Repository {
            new,
            changed,
            changed_submodules,
            ..
        } = self.repository;
        let is_stranded = |file: &&String| {
            new.index.facts(file).is_some_and(|it| it.names_pools)
                && new.index.includers(file).next().is_some()
                && !side.taken.contains(*file)
        };
        let gap = |what, path, reason| Unchecked::new(Cause::NotRendered, what, path, reason);
        let stranded = changed.iter().filter(is_stranded).map(|file| {
            gap(
                "file",
                file,
                "no overlay includes the kustomization that lists it",
            )
        });
        let submodules = changed_submodules
            .iter()
            .map(|path| gap("submodule", path, "diff does not look into submodules"));
        let templates = side
            .done
            .iter()
            .flat_map(|(job, _)| job.unreleased_templates());
        let templates = BTreeSet::from_iter(templates.filter(|file| changed.contains(*file)));
        let templates = templates.into_iter().map(|file| {
            Unchecked::new(Cause::PartlyRendered, "template", file, NO_RELEASE).with_command(CHECK)
        });
        stranded
            .chain(submodules)
            .chain(templates)
            .filter(|gap| self.selection.has_path(&gap.file))
            .collect()
    }

    fn round(&self, reach: &Reach, names: &BTreeSet<String>) -> Sides {
        let Repository {
            old, new, changed, ..
        } = self.repository;
        let suppliers = [old, new].map(|revision| Suppliers::new(self, revision, names));
        let [of_old, of_new] = &suppliers;
        let (mut old, mut new) = rayon::join(
            || self.explore(reach, of_old),
            || self.explore(reach, of_new),
        );
        while [&old, &new]
            .iter()
            .any(|side| !side.deployers.is_empty() || !side.jobs.is_empty())
        {
            drop_common(&mut old.deployers, &mut new.deployers, |(object, _)| {
                let setting = &object.job.setting;
                Some((
                    setting.via.clone(),
                    setting.cluster.clone(),
                    object.value.clone(),
                    object.doubts.clone(),
                ))
            });
            for (side, suppliers) in [(&mut old, of_old), (&mut new, of_new)] {
                for (object, deployer) in std::mem::take(&mut side.deployers) {
                    side.jobs.extend(super::jobs(&object, deployer, suppliers));
                }
            }
            drop_common(&mut old.jobs, &mut new.jobs, |job| {
                let is_same = !job.inputs.iter().any(|file| changed.contains(file));
                is_same.then(|| (job.task.clone(), job.setting.clone()))
            });
            let advance = |side: &mut Side, suppliers| {
                let jobs = std::mem::take(&mut side.jobs);
                self.execute(jobs, side, reach, suppliers);
            };
            rayon::join(|| advance(&mut old, of_old), || advance(&mut new, of_new));
        }
        Sides {
            old,
            new,
            unread: Vec::new(),
        }
    }

    /// Renders the roots of one revision that lead into `reach`, and what they deploy on the way.
    pub fn explore(&self, reach: &Reach, suppliers: &Suppliers<'_>) -> Side {
        let revision = suppliers.revision;
        let mut side = Side::default();
        let mut leaves = Vec::new();
        for file in self.candidates(revision, reach) {
            let is_free = !side.taken.contains(&file);
            let Some(job) = is_free.then(|| self.root(revision, &file)).flatten() else {
                continue;
            };
            side.taken.extend(job.takes(revision));
            // Only what deploys can take a later candidate. The rest can run side by side.
            let deploys = |file: &String| revision.index.facts(file).is_some_and(|it| it.deploys);
            match job.inputs.iter().any(deploys) {
                true => self.execute(vec![job], &mut side, reach, suppliers),
                false => leaves.push(job),
            }
        }
        self.execute(leaves, &mut side, reach, suppliers);
        side
    }

    /// Runs jobs, and then the jobs of their deployers as far as those lead into `reach`.
    fn execute(
        &self,
        mut jobs: Vec<Job>,
        side: &mut Side,
        reach: &Reach,
        suppliers: &Suppliers<'_>,
    ) {
        let revision = suppliers.revision;
        while !jobs.is_empty() {
            jobs.retain(|job| self.is_worth_running(job, revision));
            let run = |job: Job| {
                let job = Arc::new(job);
                let outcome = self.renderer.render(&job, revision).and_then(|output| {
                    Ok((
                        object::read(&job, &output, revision, &self.files.kinds)?,
                        output,
                    ))
                });
                (job, outcome)
            };
            let outcomes: Vec<_> = std::mem::take(&mut jobs).into_par_iter().map(run).collect();
            let known = side.objects.len();
            for (job, outcome) in outcomes {
                match outcome {
                    Ok((objects, output)) => {
                        side.objects.extend(objects);
                        side.done.push((job, output.doubts.clone()));
                    }
                    Err(reason) => side.failures.push((job, reason)),
                }
            }
            for object in &side.objects[known..] {
                let Role::Deployer(deployer) = object.role else {
                    continue;
                };
                // Flux's first Kustomization, and many an Application, deploys itself.
                let is_repeat = object.lineage().skip(1).any(|it| {
                    it.title() == object.title()
                        && it.job.setting.cluster == object.job.setting.cluster
                });
                if is_repeat {
                    continue;
                } else if !leads_into(object, reach, suppliers) {
                    side.deployers.push((object.clone(), deployer));
                    continue;
                }
                for job in super::jobs(object, deployer, suppliers) {
                    side.taken.extend(job.takes(revision));
                    let is_reached = job.inputs.iter().any(|file| reach.touches(file));
                    let is_unknown = deployer == Deployer::Other;
                    if is_reached || is_unknown {
                        jobs.push(job)
                    } else {
                        side.jobs.push(job)
                    }
                }
            }
        }
    }

    fn is_worth_running(&self, job: &Job, revision: &Revision) -> bool {
        let Revision { tree, index, .. } = revision;
        let has_remote = |file: &String| {
            kustomization::FILE_NAMES.contains(&path::name(file))
                && tree.value(file).map_or(true, |it| {
                    kustomization::references(&it)
                        .iter()
                        .any(|entry| recognise::is_remote(entry))
                })
        };
        match &job.task {
            Task::File(file) => index.matters(file),
            Task::Overlay(_) => job
                .inputs
                .iter()
                .any(|file| index.matters(file) || has_remote(file)),
            Task::Release(_) | Task::Impossible { .. } => {
                self.selection.has_job(job)
                    || job
                        .inputs
                        .iter()
                        .any(|it| index.facts(it).is_some_and(|it| it.deploys))
            }
        }
    }
}

fn leads_into(deployer: &Rendered, reach: &Reach, suppliers: &Suppliers<'_>) -> bool {
    let spec = &deployer.value["spec"];
    let paths = mentions(&spec.to_string(), &suppliers.revision.tree);
    paths.iter().any(|path| reach.touches(path)) || suppliers.are_changed_in(spec)
}

/// Takes out of both lists the items that have an equal in the other. `None` equals nothing.
fn drop_common<T, K: Hash + Eq>(old: &mut Vec<T>, new: &mut Vec<T>, key: impl Fn(&T) -> Option<K>) {
    let old_keys = HashSet::<K>::from_iter(old.iter().filter_map(&key));
    let mut common = HashSet::new();
    new.retain(
        |item| match key(item).filter(|key| old_keys.contains(key)) {
            Some(key) => {
                common.insert(key);
                false
            }
            None => true,
        },
    );
    old.retain(|item| key(item).is_none_or(|key| !common.contains(&key)));
}

fn changed_suppliers(sides: &Sides) -> impl Iterator<Item = String> {
    let mut balance: HashMap<_, isize> = HashMap::new();
    for (side, step) in [(&sides.old, -1), (&sides.new, 1)] {
        for object in side.objects.iter().filter(|object| object.is_supplier()) {
            let key = (
                object.name(),
                &object.job.setting.via,
                &object.value,
                &object.doubts,
            );
            *balance.entry(key).or_default() += step;
        }
    }
    let changed = balance
        .into_iter()
        .filter(|((name, ..), count)| *count != 0 && !name.is_empty());
    changed.map(|((name, ..), _)| name.to_owned())
}
