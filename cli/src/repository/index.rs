//! Which files of a revision refer to which, found without rendering anything.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use rayon::prelude::*;

use super::files::is_data_file;
use super::{Mentions, Tree, kustomization, path};
use crate::manifest::kinds::Kinds;
use crate::manifest::recognise;
use crate::systems::arc_scale_sets::controller::CONTROLLER;

/// What Flux looks up by name.
const SUPPLIERS: [&str; 6] = [
    "ConfigMap",
    "Secret",
    "configMapGenerator",
    "secretGenerator",
    "source.toolkit.fluxcd.io",
    "HelmRepository",
];

/// Gives the paths that a file makes some tool read, such as the values files of a Helmfile.
pub(crate) type Reads = fn(&str, &Tree) -> BTreeSet<String>;

/// What the text of a YAML or JSON file gives away.
#[derive(Clone, Default)]
pub(crate) struct Facts {
    /// It names a guarded kind, or ARC's chart or its values.
    pub names_pools: bool,
    /// It names the chart or the image of ARC's controller.
    pub names_controller: bool,
    /// It may hold or patch an object that deploys others.
    pub deploys: bool,
    /// It may hold or make what such an object looks up.
    pub supplies: bool,
    pub is_unreadable: bool,
    /// Kept only if the file deploys or supplies, since it is then searched for names.
    pub text: Arc<str>,
}

/// Some files, and all that lead to them.
#[derive(Default)]
pub(crate) struct Reach {
    pub files: BTreeSet<String>,
    /// Those files, and the directories above them.
    paths: HashSet<String>,
}

impl Reach {
    /// Whether the path is one of the files, or holds one.
    pub fn touches(&self, path: &str) -> bool {
        self.paths.contains(path)
    }
}

/// References from files to paths, in both directions.
#[derive(Default)]
struct Edges {
    targets: HashMap<String, Vec<String>>,
    sources: HashMap<String, Vec<String>>,
}

impl Edges {
    fn add(&mut self, file: &str, targets: impl IntoIterator<Item = String>) {
        for target in targets {
            (self.sources.entry(target.clone()).or_default()).push(file.into());
            self.targets.entry(file.into()).or_default().push(target);
        }
    }

    fn from(&self, file: &str) -> &[String] {
        self.targets.get(file).map_or(&[], Vec::as_slice)
    }

    fn to(&self, path: &str) -> &[String] {
        self.sources.get(path).map_or(&[], Vec::as_slice)
    }
}

#[derive(Default)]
pub(crate) struct Index {
    facts: BTreeMap<String, Facts>,
    /// From a kustomization or a `Chart.yaml` to the paths that are certainly read with it.
    includes: Edges,
    /// From any file to the paths that it may deploy.
    mentions: Edges,
    /// The files that compute their paths, and so may deploy any file.
    pub reaching_anywhere: BTreeSet<String>,
    patches: HashSet<String>,
    uses_flux: bool,
    /// Whether some GitRepository of Flux's may leave files out, or take in others.
    pub has_filtered_source: bool,
}

impl Index {
    /// `known` is the other revision, whose unchanged files need not be read again.
    pub fn new(tree: &Tree, kinds: &Kinds, reads: Reads, known: Option<(&Tree, &Self)>) -> Self {
        let facts_of = |file: &str| {
            let same = known.filter(|(other, _)| other.content(file) == tree.content(file));
            let facts = same.and_then(|(_, index)| index.facts.get(file).cloned());
            (
                file.to_owned(),
                facts.unwrap_or_else(|| Facts::of(file, tree, kinds)),
            )
        };
        let data_files = Vec::from_iter(tree.within("").filter(|file| is_data_file(file)));
        let mut index = Self {
            facts: data_files.par_iter().copied().map(facts_of).collect(),
            ..Self::default()
        };
        for file in data_files {
            let included = included_by(file, tree, &mut index.patches);
            index.includes.add(file, included);
        }
        for file in tree.within("") {
            index.mentions.add(file, reads(file, tree));
        }
        index.add_mentions_of_deployers(tree);
        let texts = || index.facts.values().map(|facts| &facts.text);
        index.uses_flux = texts().any(|text| text.contains("toolkit.fluxcd.io"));
        index.has_filtered_source = texts().any(|text| {
            let filters = ["ignore", "include", "sparseCheckout"];
            text.contains("source.toolkit.fluxcd.io") && filters.iter().any(|it| text.contains(it))
        });
        index
    }

    fn add_mentions_of_deployers(&mut self, tree: &Tree) {
        let deploying = self.facts.iter().filter(|(_, facts)| facts.deploys);
        let mut texts = BTreeMap::from_iter(deploying.map(|(file, it)| (&**file, it.text.clone())));
        // A chart of Applications has their paths in its values.
        let charts = texts.keys().filter_map(|it| tree.charts_around(it).next());
        for chart in BTreeSet::from_iter(charts) {
            for file in tree.within(chart).filter(|file| is_data_file(file)) {
                texts.insert(file, tree.text(file).unwrap_or_default().into());
            }
        }
        let found = texts.par_iter().map(|(file, text)| {
            // Most deployers are HelmReleases, and their values are full of variables.
            let mentions = Mentions::of_deployer(text, tree);
            let reaches_anywhere = recognise::generates_deployers(text)
                || (mentions.reach_anywhere() && recognise::deploys_paths(text));
            (*file, mentions, reaches_anywhere)
        });
        for (file, mentions, reaches_anywhere) in found.collect::<Vec<_>>() {
            let places = mentions.places().map(str::to_owned);
            self.mentions.add(file, places);
            (self.reaching_anywhere).extend(reaches_anywhere.then(|| file.into()));
        }
    }

    pub fn facts(&self, file: &str) -> Option<&Facts> {
        self.facts.get(file)
    }

    pub fn files(&self) -> impl Iterator<Item = (&str, &Facts)> {
        self.facts.iter().map(|(file, facts)| (&**file, facts))
    }

    pub fn deploys(&self, file: &str) -> bool {
        self.facts(file).is_some_and(|facts| facts.deploys)
    }

    /// Whether rendering this file can bear on a pool.
    pub fn matters(&self, file: &str) -> bool {
        self.facts(file).is_some_and(|it| {
            it.names_pools
                || it.names_controller
                || it.deploys
                || it.is_unreadable
                || (it.supplies && self.uses_flux)
        })
    }

    pub fn is_patch(&self, file: &str) -> bool {
        self.patches.contains(file)
    }

    /// The kustomizations and charts that list this very path.
    pub fn includers(&self, path: &str) -> &[String] {
        self.includes.to(path)
    }

    /// The files that may deploy this very path.
    pub fn mentioners(&self, path: &str) -> &[String] {
        self.mentions.to(path)
    }

    /// The files that are read with this one, and itself.
    pub fn inputs(&self, tree: &Tree, file: &str) -> BTreeSet<String> {
        closure(tree, [file], &[&self.includes])
    }

    /// The files that these read or may deploy, and themselves.
    pub fn descendants<'f>(
        &self,
        tree: &Tree,
        files: impl IntoIterator<Item = &'f str>,
    ) -> BTreeSet<String> {
        closure(tree, files, &[&self.includes, &self.mentions])
    }

    /// The kustomizations and charts that read a file, directly or through others.
    pub fn readers(&self, file: &str) -> BTreeSet<String> {
        let mut readers = climb(&[&self.includes], [file.to_owned()]).files;
        readers.remove(file);
        readers
    }

    /// The files that lead to `targets` in any of the revisions.
    pub fn reach(indexes: &[&Self], targets: impl IntoIterator<Item = String>) -> Reach {
        let edges = indexes.iter().flat_map(|it| [&it.includes, &it.mentions]);
        climb(&Vec::from_iter(edges), targets)
    }
}

impl Facts {
    fn of(file: &str, tree: &Tree, kinds: &Kinds) -> Self {
        let Ok(text) = tree.text(file) else {
            return Self {
                is_unreadable: true,
                ..Self::default()
            };
        };
        let deploys = recognise::names_deployer(&text);
        let supplies = SUPPLIERS.iter().any(|word| text.contains(word));
        Self {
            names_pools: recognise::names_pools(&text, kinds),
            names_controller: text.contains(CONTROLLER),
            deploys,
            supplies,
            is_unreadable: false,
            text: if deploys || supplies { &text } else { "" }.into(),
        }
    }
}

fn climb(edges: &[&Edges], targets: impl IntoIterator<Item = String>) -> Reach {
    let mut reach = Reach::default();
    let mut pending = Vec::from_iter(targets);
    while let Some(file) = pending.pop() {
        for path in path::ancestors(&file) {
            if !reach.paths.insert(path.into()) {
                break;
            }
            pending.extend(edges.iter().flat_map(|it| it.to(path)).cloned());
        }
        reach.files.insert(file);
    }
    reach
}

fn closure<'f>(
    tree: &Tree,
    files: impl IntoIterator<Item = &'f str>,
    edges: &[&Edges],
) -> BTreeSet<String> {
    let (mut found, mut seen) = (BTreeSet::new(), HashSet::new());
    let mut pending = Vec::from_iter(files.into_iter().map(str::to_owned));
    while let Some(file) = pending.pop() {
        if found.insert(file.clone()) {
            let targets = edges.iter().flat_map(|it| it.from(&file));
            let targets = targets.filter(|it| seen.insert(*it));
            pending.extend(targets.flat_map(|it| tree.within(it)).map(str::to_owned));
        }
    }
    found
}

/// Also adds to `patches` those of the files that are patches.
fn included_by(file: &str, tree: &Tree, patches: &mut HashSet<String>) -> Vec<String> {
    let directory = path::parent(file);
    let beside = |relative: &str| path::join(directory, relative);
    if path::name(file) == "Chart.yaml" {
        let urls = tree.dependency_urls(directory);
        let local = (urls.iter()).filter_map(|url| beside(url.strip_prefix("file://")?));
        return local.chain([directory.to_owned()]).collect();
    } else if !kustomization::is_file_name(file) {
        return Vec::new();
    }
    let value = tree.value(file).unwrap_or_default();
    patches.extend(kustomization::patches(&value).filter_map(beside));
    let mut entries = kustomization::references(&value);
    // The configuration of a built-in transformer or generator can name further files.
    let configurations = kustomization::plugins(&value).filter_map(beside);
    let configurations = configurations.flat_map(|path| tree.within(&path));
    for source in configurations.filter_map(|file| tree.source(file).ok()) {
        for root in source.stream.roots() {
            entries.extend(kustomization::plugin_references(&root.to_value()));
        }
    }
    let local = entries.iter().filter(|entry| !recognise::is_remote(entry));
    let entry = |path: String| {
        let submodule = tree.unreadable_at(&path).map(str::to_owned);
        submodule.or(tree.kustomization_in(&path)).unwrap_or(path)
    };
    local.filter_map(|it| beside(it)).map(entry).collect()
}
