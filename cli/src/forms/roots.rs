//! Where rendering starts: at the files that nothing else includes.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::PathBuf;

use serde_json::Value;

use super::walk::Walker;
use crate::manifest::recognise::{self, Deployer, SCALE_SET_CHART};
use crate::render::job::{
    Chart, Job, Overlay, Release, Setting, Task, Values, is_extra_values, is_part_of_chart,
};
use crate::render::object::{Rendered, Role};
use crate::render::variables::{Others, Variables};
use crate::repository::files::{Excluded, is_data_file};
use crate::repository::kustomization;
use crate::repository::{Reach, Repository, Revision, path};

/// Files that only talk about pools.
const PROSE: [&str; 8] = ["md", "markdown", "mdx", "rst", "adoc", "txt", "html", "svg"];
pub(crate) const NO_CHART: &str =
    "it holds values of a runner scale set, but nothing says which chart takes them";
pub(crate) const NO_MANIFEST: &str =
    "it is about pools, but is no manifest, overlay or chart; render it, and check the result";

/// What the arguments and `--exclude` leave in.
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

    fn holds(&self, path: &str) -> bool {
        self.paths.is_empty()
            || path::ancestors(path).any(|it| self.paths.iter().any(|own| own == it))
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
        match object.role {
            // One overlay often lists the deployers of everything, wanted or not.
            Role::Deployer(Deployer::FluxKustomization | Deployer::Application) => {
                !self.excludes(job)
                    && (self.is_below(job) || object.file.as_ref().is_some_and(|it| self.holds(it)))
            }
            _ => self.has_job(job),
        }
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
    let deployers = job
        .chain()
        .filter_map(|job| job.parent.as_ref()?.file.as_deref());
    let values = job
        .chain()
        .filter(|job| job.parent.is_none())
        .filter_map(|job| match &job.task {
            Task::Release(release) => release.values.last()?.file.as_deref(),
            _ => None,
        });
    job.chain()
        .filter_map(Job::entry)
        .chain(deployers)
        .chain(values)
}

impl Walker<'_> {
    /// The files within `reach` that may be roots. One that can deploy another comes before it.
    pub(crate) fn candidates(&self, revision: &Revision, reach: &Reach) -> Vec<String> {
        let Revision { tree, index, .. } = revision;
        let mut files = BTreeSet::from_iter(reach.files.iter().map(|file| &**file));
        let holds_pools = |file: &&str| {
            index
                .facts(file)
                .is_some_and(|it| it.names_pools && !it.deploys)
        };
        // The manifests of a plain directory are applied together, and may repeat an object.
        let directories = files.iter().copied().filter(holds_pools).map(path::parent);
        for directory in BTreeSet::from_iter(directories) {
            let siblings = tree
                .within(directory)
                .filter(|it| path::parent(it) == directory);
            let is_plain = tree.kustomization_in(directory).is_none() && !tree.is_chart(directory);
            files.extend(siblings.filter(|it| is_plain && holds_pools(it)));
        }
        if revision.is_base {
            files.extend(self.newly_included(reach));
        }
        // A file that a kustomization lists in only one revision is not deployed in the other.
        let other = &self.repository.other(revision).index;
        files.retain(|file| {
            let mut includers = index.includers(file).chain(other.includers(file));
            tree.has(file) && !includers.any(|includer| tree.has(includer))
        });
        let mut files = Vec::from_iter(files.into_iter().map(str::to_owned));
        files.sort_by_cached_key(|file| {
            // An Application that lies in its own chart leads to the same files as the chart.
            let deploys = index.facts(file).is_some_and(|it| it.deploys);
            Reverse((index.descendants(tree, [&**file]).len(), deploys))
        });
        files
    }

    /// What new kustomizations list. Until now it may have been applied as it is.
    fn newly_included<'s>(&'s self, reach: &'s Reach) -> impl Iterator<Item = &'s str> {
        let Repository { old, new, .. } = self.repository;
        let added = reach
            .files
            .iter()
            .filter(|file| is_kustomization(file) && !old.tree.has(file));
        let included = added.flat_map(|file| new.index.inputs(&new.tree, file));
        included.filter_map(|file| old.tree.within(&file).next())
    }

    /// The job for a file that nothing has deployed, if it can bear on a pool.
    pub(crate) fn root(&self, revision: &Revision, file: &str) -> Option<Job> {
        let tree = &revision.tree;
        let chart = path::ancestors(path::parent(file))
            .filter(|it| tree.is_chart(it))
            .last();
        let (label, task) = match chart {
            _ if is_kustomization(file) && !is_flux_object(revision, file) => {
                overlay(revision, file)?
            }
            Some(chart) if is_extra_values(chart, file) || path::name(file) == "Chart.yaml" => {
                let chart = path::ancestors(path::parent(file)).find(|it| tree.is_chart(it))?;
                self.own_chart(revision, chart, file)?
            }
            Some(chart) if is_part_of_chart(chart, file) => return None,

            _ => self.loose_file(revision, file)?,
        };
        let has_variables = !self.options.variables.is_empty() && !matches!(task, Task::Release(_));
        let setting = Setting {
            via: vec![label],
            namespace: self.namespace.map(str::to_owned),
            variables: has_variables.then(|| self.given_variables()),
            ..Setting::default()
        };
        let mut job = Job::new(revision, task, setting);
        job.inputs.insert(file.into());
        Some(job)
    }

    fn given_variables(&self) -> Variables {
        Variables {
            known: self.options.variables.clone(),
            others: Others::Text,
            ..Variables::default()
        }
    }

    /// A chart of the repository that no release names, with its own values or a file beside them.
    fn own_chart(&self, revision: &Revision, chart: &str, file: &str) -> Option<(String, Task)> {
        let Revision { tree, index, .. } = revision;
        let description = path::child(chart, "Chart.yaml");
        let inputs = index.inputs(tree, &description);
        let is_library = tree
            .value(&description)
            .is_ok_and(|it| it["type"] == "library");
        let bears_on_pools = |file: &String| {
            index
                .facts(file)
                .is_some_and(|it| it.names_pools || it.deploys)
        };
        if is_library || !inputs.iter().any(bears_on_pools) {
            return None;
        }
        let mut release = self.guessed_release(&description, Chart::local(chart));
        if file == description {
            return Some((
                format!("chart {}", path::shown(chart)),
                Task::Release(release),
            ));
        }
        release.values.push(Values::from_file(revision, file).ok()?);
        Some((format!("values {file}"), Task::Release(release)))
    }

    fn loose_file(&self, revision: &Revision, file: &str) -> Option<(String, Task)> {
        let Revision { tree, index, .. } = revision;
        let extension = file.rsplit('.').next().unwrap_or_default().to_lowercase();
        let text = tree
            .text(file)
            .ok()
            .filter(|_| !PROSE.contains(&&*extension))?;
        let source = tree.parse(file, text.as_bytes()).ok();
        let data = source.as_ref().filter(|source| source.is_other_data());
        let has_keys = data
            .and_then(|it| it.stream.roots().next())
            .is_some_and(recognise::is_scale_set_values);
        let charts = &self.options.charts;
        let only_chart = charts.keys().next().filter(|_| charts.len() == 1);
        let is_named = self.selection.paths.iter().any(|path| path == file);
        if has_keys || (data.is_some() && is_named && only_chart.is_some()) {
            let name = only_chart.map_or(SCALE_SET_CHART, |name| name);
            let mut release = self.guessed_release(file, Chart::unknown(name, "", NO_CHART.into()));
            release.values.push(Values {
                text: self
                    .given_variables()
                    .substitute(&text, &mut Default::default()),
                file: Some(file.into()),
            });
            Some((format!("values {file}"), Task::Release(release)))
        } else if is_data_file(file) && data.is_none() {
            index
                .matters(file)
                .then(|| (format!("file {file}"), Task::File(file.into())))
        } else {
            let names_pools =
                self.files.kinds.are_named_in(&text) || recognise::names_scale_sets(&text);
            names_pools.then(|| {
                (
                    format!("file {file}"),
                    Task::impossible(NO_MANIFEST, &Value::Null),
                )
            })
        }
    }

    /// A release that somebody installs by hand, and is taken to name after the file.
    fn guessed_release(&self, file: &str, chart: Chart) -> Release {
        /// ARC's limit, which is below Helm's.
        const LONGEST: usize = 45;
        let words = |name: &str| {
            let name = name.to_lowercase();
            let words = name.split(|c: char| !c.is_ascii_alphanumeric());
            let telling =
                words.filter(|word| !["", "values", "chart", "yaml", "yml", "json"].contains(word));
            Vec::from_iter(telling).join("-")
        };
        let name = file.rsplit('/').map(words).find(|name| !name.is_empty());
        let name = format!("{:.LONGEST$}", name.as_deref().unwrap_or("release"));
        Release {
            name: name.trim_end_matches('-').into(),
            namespace: self.namespace.map(str::to_owned),
            chart,
            lacks_values: true,
            ..Release::default()
        }
    }
}

fn is_kustomization(file: &str) -> bool {
    kustomization::FILE_NAMES.contains(&path::name(file))
}

/// Flux's Kustomization is sometimes saved under kustomize's file name.
fn is_flux_object(revision: &Revision, file: &str) -> bool {
    revision
        .tree
        .value(file)
        .is_ok_and(|it| it.get("spec").is_some())
}

fn overlay(revision: &Revision, file: &str) -> Option<(String, Task)> {
    let is_component = revision
        .tree
        .value(file)
        .is_ok_and(|it| it["kind"] == "Component");
    let directory = path::parent(file);
    let overlay = Overlay {
        directory: directory.into(),
        ..Overlay::default()
    };
    (!is_component).then(|| {
        (
            format!("overlay {}", path::shown(directory)),
            Task::Overlay(overlay),
        )
    })
}
