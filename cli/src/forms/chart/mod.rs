//! A chart of the repository that no release names. Somebody installs it with values that are kept
//! elsewhere, so its own values show only a part of what an edit does.

mod open_edits;

use std::collections::BTreeSet;

use serde_json::Value;

use super::engine::{Evidence, Job, Scope, is_extra_values, is_part_of_chart};
use super::{Form, values_file};
use crate::render::job::{Chart, Values};
use crate::repository::files::is_data_file;
use crate::repository::kustomization::items;
use crate::repository::path;
pub(super) use open_edits::edits_left_open;

pub(super) const NO_RELEASE: &str = "no release names its chart, so only the chart's own values \
    and those of the command line were tried; other values may give other pools";

pub(super) struct OwnChart;

impl Form for OwnChart {
    fn roots(&self, file: &str, scope: &Scope<'_>) -> Option<Vec<Job>> {
        let tree = scope.tree();
        let outermost = tree.charts_around(file).last()?;
        let is_description = path::name(file) == "Chart.yaml";
        if !is_description && !is_extra_values(outermost, file) {
            return is_part_of_chart(outermost, file).then(Vec::new);
        }
        let chart = tree.charts_around(file).next()?;
        let description = path::child(chart, "Chart.yaml");
        let is_library = (tree.value(&description)).is_ok_and(|it| it["type"] == "library");
        let evidence = scope.evidence_in(scope.index().inputs(tree, &description));
        // The chart's own root renders the file of `--values`.
        if is_library || evidence == Evidence::NoPools || scope.given_values(file).is_some() {
            return Some(Vec::new());
        }
        let release = |values| scope.unnamed_release(&description, Chart::local(chart), values);
        let job = match is_description {
            true => scope.root(file, "chart", path::shown(chart), release(None)),
            false => {
                let values = Values::from_file(scope.revision, file).ok()?;
                values_file::release_of(file, release(Some(values)), scope)
            }
        };
        Some(vec![job])
    }

    /// An edit of the file of `--values` affects every chart that gets it.
    fn also_affected(&self, scope: &Scope<'_>) -> Vec<String> {
        let mut given = scope
            .repository
            .changed
            .iter()
            .filter_map(|it| scope.given_values(it));
        if !given.any(|values| values.fixed_text.is_none()) {
            return Vec::new();
        }
        descriptions(scope).map(str::to_owned).collect()
    }
}

fn descriptions<'s>(scope: &Scope<'s>) -> impl Iterator<Item = &'s str> {
    let files = scope.index().files().map(|(file, _)| file);
    files.filter(|file| path::name(file) == "Chart.yaml")
}

/// A chart that makes pools and that no deployer mentions, with the top-level values that it uses.
pub(super) type UnnamedChart<'s> = (&'s str, BTreeSet<String>);

pub(super) fn unnamed_charts<'s>(scope: &Scope<'s>) -> Vec<UnnamedChart<'s>> {
    let (tree, index) = (scope.tree(), scope.index());
    let unnamed = |description: &'s str| {
        let chart = path::parent(description);
        let files = index.inputs(tree, description);
        if !index.mentioners(chart).is_empty() || scope.evidence_in(&files) != Evidence::Pools {
            return None;
        }
        let read = |name| tree.value(&path::child(chart, name)).unwrap_or_default();
        let mut keys = values_used_in(&files, scope);
        keys.extend(top_keys(&read("values.yaml")).cloned());
        for dependency in items(&read("Chart.yaml")["dependencies"]) {
            let name = dependency["alias"].as_str().or(dependency["name"].as_str());
            keys.extend(name.map(str::to_owned));
        }
        Some((chart, keys))
    };
    descriptions(scope).filter_map(unnamed).collect()
}

/// The chart that a changed file seems to hold values for. That chart uses at least half of the
/// file's top-level keys, and one whose value changed.
pub(super) fn taker_of<'c>(
    file: &str,
    scope: &Scope<'_>,
    charts: impl FnOnce() -> &'c Vec<UnnamedChart<'c>>,
) -> Option<&'c str> {
    let is_in_chart = scope.tree().charts_around(file).next().is_some();
    let [old, new] = (is_data_file(file) && !is_in_chart).then(|| both_versions(file, scope))?;
    let keys = BTreeSet::from_iter(top_keys(&old).chain(top_keys(&new)));
    if keys.iter().any(|key| *key == "apiVersion") {
        return None;
    }
    let fits = |(_, used): &&UnnamedChart<'_>| {
        let known = Vec::from_iter(keys.iter().filter(|key| used.contains(**key)));
        2 * known.len() >= keys.len() && known.iter().any(|key| old[**key] != new[**key])
    };
    charts().iter().find(fits).map(|(chart, _)| *chart)
}

/// Whether a template that makes pools depends on the cluster, and the command line is silent.
pub(super) fn asks_the_cluster(job: &Job, scope: &Scope<'_>) -> bool {
    let mut templates = job.inputs.iter().filter(|file| is_template(file));
    scope.options.capabilities == Default::default()
        && templates.any(|file| {
            let text = scope.tree().text(file).unwrap_or_default();
            (text.contains(".Capabilities") || text.contains("lookup ")) && scope.names_pools(file)
        })
}

fn is_template(file: &str) -> bool {
    path::ancestors(file).any(|it| path::name(it) == "templates")
}

fn both_versions(file: &str, scope: &Scope<'_>) -> [Value; 2] {
    [scope.other(), *scope].map(|it| it.tree().value(file).unwrap_or_default())
}

fn top_keys(values: &Value) -> impl Iterator<Item = &String> {
    values.as_object().into_iter().flat_map(|map| map.keys())
}

/// The keys that follow `.Values` in some templates. An empty one means that all values are taken.
fn values_used_in<'f>(
    files: impl IntoIterator<Item = &'f String>,
    scope: &Scope<'_>,
) -> BTreeSet<String> {
    let mut keys = BTreeSet::new();
    for file in files.into_iter().filter(|file| is_template(file)) {
        let text = scope.tree().text(file).unwrap_or_default();
        for rest in text.split(".Values").skip(1) {
            let rest = rest.strip_prefix('.').unwrap_or_default();
            let key = rest
                .split(|c: char| !c.is_alphanumeric() && c != '_')
                .next();
            keys.extend(key.map(str::to_owned));
        }
    }
    keys
}
