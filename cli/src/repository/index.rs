//! Which files of a revision refer to which, found without rendering anything.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use super::{Tree, mentions, path};
use crate::manifest::kinds::Kinds;
use crate::manifest::recognise;
use crate::repository::files::is_data_file;
use crate::repository::kustomization;

/// What Flux looks up by name.
const SUPPLIERS: [&str; 6] = [
    "ConfigMap",
    "Secret",
    "configMapGenerator",
    "secretGenerator",
    "source.toolkit.fluxcd.io",
    "HelmRepository",
];

/// What a file's text gives away.
#[derive(Clone, Default)]
pub(crate) struct Facts {
    /// It names a guarded kind, or ARC's chart or its values.
    pub names_pools: bool,
    /// It may hold or patch an object that deploys others.
    pub deploys: bool,
    /// It may hold or make what such an object looks up.
    pub supplies: bool,
    /// Kept where it will be searched again.
    text: Arc<str>,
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

#[derive(Default)]
pub(crate) struct Index {
    facts: BTreeMap<String, Facts>,
    /// By kustomization or `Chart.yaml`, the paths that are read with it.
    includes: HashMap<String, Vec<String>>,
    includers: HashMap<String, Vec<String>>,
    /// By file, the paths that it may deploy.
    mentions: HashMap<String, BTreeSet<String>>,
    mentioners: HashMap<String, Vec<String>>,
    patches: HashSet<String>,
    uses_flux: bool,
}

impl Index {
    /// `known` is the other revision, whose unchanged files need not be read again.
    pub fn new(tree: &Tree, kinds: &Kinds, known: Option<(&Tree, &Self)>) -> Self {
        let mut index = Self::default();
        for file in tree.within("").filter(|file| is_data_file(file)) {
            let same = known.filter(|(other, _)| other.content(file) == tree.content(file));
            let facts = match same.and_then(|(_, index)| index.facts.get(file)) {
                Some(facts) => facts.clone(),
                None => Facts::of(&tree.text(file).unwrap_or_default(), kinds),
            };
            index.uses_flux |= facts.text.contains("toolkit.fluxcd.io");
            index.facts.insert(file.into(), facts);
            let included = included_by(file, tree, &mut index.patches);
            for target in &included {
                (index.includers.entry(target.clone()).or_default()).push(file.into());
            }
            if !included.is_empty() {
                index.includes.insert(file.into(), included);
            }
        }
        let deploying = index.facts.iter().filter(|(_, facts)| facts.deploys);
        let mut texts = BTreeMap::from_iter(deploying.map(|(file, it)| (&**file, it.text.clone())));
        // A chart of Applications has their paths in its values.
        let charts = texts.keys().filter_map(|file| chart_around(file, tree));
        for chart in BTreeSet::from_iter(charts) {
            for file in tree.within(chart).filter(|file| is_data_file(file)) {
                texts.insert(file, tree.text(file).unwrap_or_default().into());
            }
        }
        for (file, text) in texts {
            let targets = mentions(&text, tree);
            for target in &targets {
                (index.mentioners.entry(target.clone()).or_default()).push(file.into());
            }
            index.mentions.insert(file.into(), targets);
        }
        index
    }

    pub fn facts(&self, file: &str) -> Option<&Facts> {
        self.facts.get(file)
    }

    /// Whether rendering this file can bear on a pool.
    pub fn matters(&self, file: &str) -> bool {
        (self.facts(file))
            .is_some_and(|it| it.names_pools || it.deploys || (it.supplies && self.uses_flux))
    }

    pub fn is_patch(&self, file: &str) -> bool {
        self.patches.contains(file)
    }

    /// The kustomizations that list this very file.
    pub fn includers(&self, file: &str) -> impl Iterator<Item = &str> {
        self.includers
            .get(file)
            .into_iter()
            .flatten()
            .map(|it| &**it)
    }

    /// The files that deploy something and have this name in their text.
    pub fn deployers_naming<'i>(&'i self, name: &'i str) -> impl Iterator<Item = &'i str> {
        self.naming(name, |facts| facts.deploys)
    }

    /// The files that may supply something of this name.
    pub fn suppliers_naming<'i>(&'i self, name: &'i str) -> impl Iterator<Item = &'i str> {
        self.naming(name, |facts| facts.supplies)
    }

    fn naming<'i>(
        &'i self,
        name: &'i str,
        is_wanted: fn(&Facts) -> bool,
    ) -> impl Iterator<Item = &'i str> {
        let files = self.facts.iter();
        let files = files.filter(move |(_, it)| is_wanted(it) && it.text.contains(name));
        files.map(|(file, _)| &**file)
    }

    /// The files that are read with this one, and itself.
    pub fn inputs(&self, tree: &Tree, file: &str) -> BTreeSet<String> {
        closure(tree, [file], |file| {
            Vec::from_iter(self.includes.get(file).into_iter().flatten())
        })
    }

    /// The files that these read or may deploy, and themselves.
    pub fn descendants<'f>(
        &self,
        tree: &Tree,
        files: impl IntoIterator<Item = &'f str>,
    ) -> BTreeSet<String> {
        closure(tree, files, |file| {
            let included = self.includes.get(file).into_iter().flatten();
            Vec::from_iter(included.chain(self.mentions.get(file).into_iter().flatten()))
        })
    }

    /// The files that lead to `targets` in any of the revisions.
    pub fn reach(indexes: &[&Self], targets: impl IntoIterator<Item = String>) -> Reach {
        let mut reach = Reach::default();
        let mut pending = Vec::from_iter(targets);
        while let Some(file) = pending.pop() {
            for path in path::ancestors(&file) {
                if !reach.paths.insert(path.into()) {
                    break;
                }
                let maps = indexes
                    .iter()
                    .flat_map(|it| [&it.includers, &it.mentioners]);
                pending.extend(maps.filter_map(|map| map.get(path)).flatten().cloned());
            }
            reach.files.insert(file);
        }
        reach
    }
}

impl Facts {
    fn of(text: &str, kinds: &Kinds) -> Self {
        let deploys = recognise::names_deployer(text);
        let supplies = SUPPLIERS.iter().any(|word| text.contains(word));
        Self {
            names_pools: kinds.are_named_in(text) || recognise::names_scale_sets(text),
            deploys,
            supplies,
            text: if deploys || supplies { text } else { "" }.into(),
        }
    }
}

fn closure<'f, 'i>(
    tree: &Tree,
    files: impl IntoIterator<Item = &'f str>,
    next: impl Fn(&str) -> Vec<&'i String>,
) -> BTreeSet<String> {
    let (mut found, mut seen) = (BTreeSet::new(), HashSet::new());
    let mut pending = Vec::from_iter(files.into_iter().map(str::to_owned));
    while let Some(file) = pending.pop() {
        if found.insert(file.clone()) {
            let targets = next(&file).into_iter().filter(|it| seen.insert(*it));
            pending.extend(targets.flat_map(|it| tree.within(it)).map(str::to_owned));
        }
    }
    found
}

/// The innermost chart that holds a file.
fn chart_around<'f>(file: &'f str, tree: &Tree) -> Option<&'f str> {
    path::ancestors(path::parent(file)).find(|directory| tree.is_chart(directory))
}

/// Also adds to `patches` those of the files that are patches.
fn included_by(file: &str, tree: &Tree, patches: &mut HashSet<String>) -> Vec<String> {
    let directory = path::parent(file);
    let beside = |relative: &str| path::join(directory, relative);
    if path::name(file) == "Chart.yaml" {
        let chart = tree.value(file).unwrap_or_default();
        let dependencies = kustomization::items(&chart["dependencies"]).iter();
        let local = dependencies
            .filter_map(|it| beside(it["repository"].as_str()?.strip_prefix("file://")?));
        return local.chain([directory.to_owned()]).collect();
    } else if !kustomization::FILE_NAMES.contains(&path::name(file)) {
        return Vec::new();
    }
    let value = tree.value(file).unwrap_or_default();
    patches.extend(kustomization::patches(&value).filter_map(beside));
    let mut entries = kustomization::references(&value);
    // The configuration of a built-in transformer or generator can name further files.
    let configurations = kustomization::plugins(&value).filter_map(beside);
    for source in configurations.filter_map(|file| tree.source(&file).ok()) {
        for root in source.stream.roots() {
            entries.extend(kustomization::plugin_references(&root.to_value()));
        }
    }
    let local = entries.iter().filter(|entry| !recognise::is_remote(entry));
    let paths = local.filter_map(|entry| beside(entry));
    paths
        .map(|path| tree.kustomization_in(&path).unwrap_or(path))
        .collect()
}
