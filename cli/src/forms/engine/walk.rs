//! Follows the changed files up to the roots that lead to them, and renders from there down.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::Hash;
use std::sync::Arc;

use rayon::prelude::*;

use super::controller::{Upgrade, is_about_arc};
use super::suppliers::Suppliers;
use super::{Job, Rendered, Role, Scope, Task, deployment, object};
use crate::forms::FORMS;
use crate::manifest::recognise;
use crate::render::{Output, Renderer};
use crate::repository::{Index, Mentions, Reach, Repository, Tree, kustomization, path};

/// What was rendered of one revision.
#[derive(Default)]
pub(super) struct Side {
    pub objects: Vec<Arc<Rendered>>,
    pub failures: Vec<(Arc<Job>, String)>,
    pub done: Vec<(Arc<Job>, Arc<Output>)>,
    /// The files that some job reads or claims.
    pub taken: HashSet<String>,
    /// These two wait until the other revision shows whether they differ.
    deployers: Vec<Arc<Rendered>>,
    jobs: Vec<Job>,
    /// The jobs that were dropped because both revisions have them.
    common: Vec<Job>,
}

pub(super) struct Sides {
    pub old: Side,
    pub new: Side,
    /// The changed files, and those that a change affects.
    pub affected: BTreeSet<String>,
}

/// Renders one revision.
pub(super) struct Walker<'a> {
    pub suppliers: Suppliers<'a>,
    pub reach: &'a Reach,
    /// Whether ARC's scale sets are rendered even if they lie outside the reach.
    pub wants_scale_sets: bool,
}

pub(super) fn run(scope: Scope<'_>, renderer: &Renderer) -> Sides {
    let Repository { old, new, .. } = scope.repository;
    let indexes = [&old.index, &new.index];
    let mut affected = scope.repository.changed.clone();
    affected.extend(FORMS.iter().flat_map(|form| form.also_affected(&scope)));
    let (mut names, mut wants_scale_sets) = (BTreeSet::new(), false);
    // Flux finds values by name, and only rendering shows which of those changed. Another round
    // then takes in the files that name them. Nothing is rendered twice.
    loop {
        let mut seeds = affected.clone();
        if seeds.iter().any(|file| !scope.is_prose(file)) {
            seeds.extend(indexes.iter().flat_map(|it| it.reaching_anywhere.clone()));
        }
        if wants_scale_sets {
            let files = new
                .index
                .files()
                .filter(|(_, it)| it.names_pools || it.names_controller);
            seeds.extend(files.map(|(file, _)| file.to_owned()));
        }
        let reach = Index::reach(&indexes, seeds);
        let [old, new] = round([scope.other(), scope].map(|scope| Walker {
            suppliers: Suppliers::new(scope, renderer, &names),
            reach: &reach,
            wants_scale_sets,
        }));
        let known = names.len();
        names.extend(changed_suppliers(&old, &new));
        let is_upgrade_news = !wants_scale_sets && Upgrade::between(&old, &new).is_some();
        wants_scale_sets |= is_upgrade_news;
        if names.len() == known && !is_upgrade_news {
            return Sides { old, new, affected };
        }
        for (file, facts) in indexes.iter().flat_map(|index| index.files()) {
            if facts.deploys && names.iter().any(|name| facts.text.contains(name)) {
                affected.insert(file.into());
            }
        }
    }
}

fn round([of_old, of_new]: [Walker<'_>; 2]) -> [Side; 2] {
    let changed = &of_new.scope().repository.changed;
    let (mut old, mut new) = rayon::join(|| of_old.explore(), || of_new.explore());
    while [&old, &new]
        .iter()
        .any(|side| !side.deployers.is_empty() || !side.jobs.is_empty())
    {
        take_common(&mut old.deployers, &mut new.deployers, |object| {
            let setting = &object.job.setting;
            let place = (setting.via.clone(), setting.cluster.clone());
            Some((place, object.value.clone(), object.omissions.clone()))
        });
        for (side, walker) in [(&mut old, &of_old), (&mut new, &of_new)] {
            for object in std::mem::take(&mut side.deployers) {
                side.jobs
                    .extend(deployment::jobs(&object, &walker.suppliers));
            }
        }
        let [common_old, common_new] = take_common(&mut old.jobs, &mut new.jobs, |job| {
            let key = || (job.task.clone(), job.setting.clone(), job.inputs.clone());
            job.inputs.is_disjoint(changed).then(key)
        });
        old.common.extend(common_old);
        new.common.extend(common_new);
        let advance = |walker: &Walker<'_>, side: &mut Side| {
            walker.execute(std::mem::take(&mut side.jobs), side);
        };
        rayon::join(|| advance(&of_old, &mut old), || advance(&of_new, &mut new));
    }
    drop_abandoned_roots(&old, &mut new, of_new.scope().tree());
    let guarded = (old.objects.iter().chain(&new.objects)).filter(|it| it.role == Role::Guarded);
    let ranked = guarded.filter(|it| it.job.rank.is_some());
    let contested = HashSet::from_iter(ranked.map(|it| it.job.setting.via.clone()));
    of_old.let_last_source_win(&mut old, &contested);
    of_new.let_last_source_win(&mut new, &contested);
    [old, new]
}

/// When a deployer goes, the files that it deployed stay behind and look like roots. Nothing applies
/// them any more, so their pools must not count as staying.
fn drop_abandoned_roots(old: &Side, new: &mut Side, tree: &Tree) {
    let (deployed, roots): (Vec<_>, Vec<_>) = old.attempted().partition(|it| it.parent.is_some());
    let deployed = HashSet::<_>::from_iter(deployed.iter().flat_map(|job| &job.inputs));
    let roots = HashSet::<_>::from_iter(roots.iter().map(|job| job.way()));
    let is_abandoned = |job: &Job| {
        let root = job.chain().last().unwrap_or(job);
        !roots.contains(&root.way())
            && root
                .first_file(tree)
                .is_some_and(|it| deployed.contains(&it))
    };
    new.objects.retain(|object| !is_abandoned(&object.job));
    new.failures.retain(|(job, _)| !is_abandoned(job));
    new.done.retain(|(job, _)| !is_abandoned(job));
}

impl Side {
    /// The jobs that were run, with or without success.
    pub fn attempted(&self) -> impl Iterator<Item = &Arc<Job>> {
        let failed = self.failures.iter().map(|(job, _)| job);
        failed.chain(self.done.iter().map(|(job, _)| job))
    }
}

impl<'a> Walker<'a> {
    fn scope(&self) -> Scope<'a> {
        self.suppliers.scope
    }

    /// Renders the roots that lead into the reach, and what they deploy on the way.
    pub fn explore(&self) -> Side {
        let scope = self.scope();
        let mut side = Side::default();
        let mut leaves = Vec::new();
        for file in self.candidates() {
            if side.taken.contains(&file) {
                continue;
            }
            let roots = FORMS.iter().find_map(|form| form.roots(&file, &scope));
            for job in roots.unwrap_or_default() {
                side.taken.extend(job.takes(scope.revision));
                // Only a deployer can take a later candidate. The rest can run side by side.
                match job.inputs.iter().any(|it| scope.index().deploys(it)) {
                    true => self.execute(vec![job], &mut side),
                    false => leaves.push(job),
                }
            }
        }
        self.execute(leaves, &mut side);
        side
    }

    /// The files within reach that may be roots. One that can deploy another comes before it.
    fn candidates(&self) -> Vec<String> {
        let scope = self.scope();
        let (tree, index, other) = (scope.tree(), scope.index(), scope.other().index());
        let mut files = self.reach.files.clone();
        let holds_pools =
            |file: &&str| (index.facts(file)).is_some_and(|it| it.names_pools && !it.deploys);
        // The manifests of a plain directory are applied together, and may repeat an object.
        let with_pools = self
            .reach
            .files
            .iter()
            .map(String::as_str)
            .filter(holds_pools);
        for directory in BTreeSet::from_iter(with_pools.map(path::parent)) {
            if tree.kustomization_in(directory).is_none() && !tree.is_chart(directory) {
                let siblings = tree.within(directory).filter(holds_pools);
                let siblings = siblings.filter(|it| path::parent(it) == directory);
                files.extend(siblings.map(str::to_owned));
            }
        }
        if scope.revision.is_base {
            // What a new kustomization lists may have been applied as it is until now.
            let is_added = |file: &&String| kustomization::is_file_name(file) && !tree.has(file);
            let added = self.reach.files.iter().filter(is_added);
            files.extend(added.flat_map(|file| other.inputs(scope.other().tree(), file)));
        }
        // A file that a kustomization lists in only one revision is not deployed in the other.
        files.retain(|file| {
            let mut includers = index.includers(file).iter().chain(other.includers(file));
            tree.has(file) && !includers.any(|includer| tree.has(includer))
        });
        let mut files = Vec::from_iter(files);
        files.sort_by_cached_key(|file| {
            let descendants = index.descendants(tree, [&**file]);
            let reaches_anywhere = !descendants.is_disjoint(&index.reaching_anywhere);
            // An Application that lies in its own chart leads to the same files as the chart.
            Reverse((reaches_anywhere, descendants.len(), index.deploys(file)))
        });
        files
    }

    /// Runs jobs, and then the jobs of their deployers as far as those lead into the reach.
    fn execute(&self, mut jobs: Vec<Job>, side: &mut Side) {
        while !jobs.is_empty() {
            let known = side.objects.len();
            self.render(std::mem::take(&mut jobs), side);
            let deployers = side.objects[known..].iter().filter(|object| {
                // Flux's first Kustomization, and many an Application, deploys itself.
                let place = |it: &Rendered| (it.title(), it.job.setting.cluster.clone());
                object.role == Role::Deployer
                    && !(object.lineage().skip(1)).any(|it| place(it) == place(object))
            });
            for object in deployers {
                if !self.leads_into_reach(object) {
                    side.deployers.push(object.clone());
                    continue;
                }
                for job in deployment::jobs(object, &self.suppliers) {
                    side.taken.extend(job.takes(self.scope().revision));
                    match self.is_within_reach(&job) {
                        true => jobs.push(job),
                        false => side.jobs.push(job),
                    }
                }
            }
        }
    }

    fn render(&self, mut jobs: Vec<Job>, side: &mut Side) {
        let scope = self.scope();
        jobs.retain(|job| self.is_worth_running(job));
        let run = |job: Job| {
            let job = Arc::new(job);
            let output = job.run(self.suppliers.renderer, scope.revision);
            let outcome = output.and_then(|it| Ok((object::read(&job, &it, scope)?, it)));
            (job, outcome)
        };
        for (job, outcome) in jobs.into_par_iter().map(run).collect::<Vec<_>>() {
            match outcome {
                Ok((objects, output)) => {
                    side.objects.extend(objects);
                    side.done.push((job, output));
                }
                Err(reason) => side.failures.push((job, reason)),
            }
        }
    }

    fn is_worth_running(&self, job: &Job) -> bool {
        let scope = self.scope();
        let matters = |scope: Scope<'_>, inputs: &BTreeSet<String>| {
            inputs.iter().any(|it| {
                scope.index().matters(it) || scope.has_remote_parts(it) || scope.names_pools(it)
            })
        };
        match &job.task {
            // If only one revision were rendered, a pool would seem to come or to go.
            Task::File(_) | Task::Overlay(_) => {
                let other = scope.other();
                matters(scope, &job.inputs) || matters(other, &job.task.inputs(other.revision))
            }
            Task::Generated(_) => true,
            Task::Release(_) | Task::Impossible { .. } | Task::Named(_) => {
                scope.options.selection.has_job(job)
                    || job.inputs.iter().any(|it| scope.index().deploys(it))
            }
        }
    }

    fn leads_into_reach(&self, deployer: &Rendered) -> bool {
        let text = deployer.value.to_string();
        self.wants_scale_sets
            || recognise::generates_deployers(&text)
            || self.is_reached_by(&text)
            || self.suppliers.are_changed_in(&deployer.value["spec"])
    }

    fn is_reached_by(&self, text: &str) -> bool {
        let mentions = Mentions::of_deployer(text, self.scope().tree());
        mentions.reach_anywhere() || mentions.places().any(|path| self.reach.touches(path))
    }

    fn is_within_reach(&self, job: &Job) -> bool {
        let deploys_within =
            |text: &str| recognise::names_deployer(text) && self.is_reached_by(text);
        match &job.task {
            Task::Generated(_) => true,
            _ if self.wants_scale_sets && is_about_arc(job, self.scope()) => true,
            // A chart from a registry can make Applications from its values.
            Task::Release(it) if it.values.iter().any(|it| deploys_within(&it.text)) => true,
            _ => job.inputs.iter().any(|file| self.reach.touches(file)),
        }
    }

    /// Where one source of a deployer gave a guarded object, an unchanged source may have the same
    /// object. So those are rendered too, and each object is kept from the last source that has it.
    fn let_last_source_win(&self, side: &mut Side, contested: &HashSet<Vec<String>>) {
        let mut others = std::mem::take(&mut side.common);
        others.retain(|job| contested.contains(&job.setting.via));
        let mut rendered = Side::default();
        self.render(others, &mut rendered);
        side.objects.extend(rendered.objects);
        let key = |it: &Rendered| {
            (
                it.job.setting.via.clone(),
                it.group().to_owned(),
                it.title(),
            )
        };
        let mut last = HashMap::new();
        for object in side.objects.iter().filter(|it| it.job.rank.is_some()) {
            let rank = last.entry(key(object)).or_default();
            *rank = object.job.rank.max(*rank);
        }
        (side.objects)
            .retain(|it| it.job.rank.is_none() || last.get(&key(it)) == Some(&it.job.rank));
    }
}

/// Takes out of both lists the items that have an equal in the other. `None` equals nothing.
fn take_common<T, K: Hash + Eq>(
    old: &mut Vec<T>,
    new: &mut Vec<T>,
    key: impl Fn(&T) -> Option<K>,
) -> [Vec<T>; 2] {
    let old_keys = HashSet::<K>::from_iter(old.iter().filter_map(&key));
    let mut common = HashSet::new();
    let of_new = Vec::from_iter(new.extract_if(.., |item| {
        let shared = key(item).filter(|key| old_keys.contains(key));
        shared.map(|key| common.insert(key)).is_some()
    }));
    let of_old = old.extract_if(.., |item| {
        key(item).is_some_and(|key| common.contains(&key))
    });
    [of_old.collect(), of_new]
}

/// The names of the ConfigMaps, Secrets and sources that differ between the revisions.
fn changed_suppliers(old: &Side, new: &Side) -> Vec<String> {
    let mut balance: HashMap<_, isize> = HashMap::new();
    for (side, step) in [(old, -1), (new, 1)] {
        for it in side.objects.iter().filter(|object| object.is_supplier()) {
            let key = (it.name(), &it.job.setting.via, &it.value, &it.omissions);
            *balance.entry(key).or_default() += step;
        }
    }
    balance.retain(|(name, ..), count| *count != 0 && !name.is_empty());
    (balance.into_keys().map(|(name, ..)| name.to_owned())).collect()
}
