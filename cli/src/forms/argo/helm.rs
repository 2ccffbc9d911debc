//! A source of an Application that is a chart.

use globset::GlobBuilder;
use serde_json::Value;

use super::environment;
use crate::forms::engine::{Deployment, Job, Task};
use crate::render::job::{Chart, Location, Release, Values, given, text};
use crate::repository::kustomization::items;
use crate::repository::{Tree, path};

pub(super) fn job(source: &Value, chart: Chart, deployment: &mut Deployment<'_>) -> Job {
    let helm = &source["helm"];
    let name = given(&helm["releaseName"]).unwrap_or(deployment.object.name());
    let namespace = given(&helm["namespace"]).map(str::to_owned);
    let mut release = Release {
        name: name.into(),
        namespace: namespace.or(deployment.setting.namespace.clone()),
        chart,
        capabilities: deployment.scope.capabilities(helm),
        ..Release::default()
    };
    add_value_files(&mut release, source, deployment);
    let inline = given(&helm["values"]).map(|text| Values {
        text: text.into(),
        file: None,
    });
    let object = helm.get("valuesObject").filter(|it| it.is_object());
    release.values.extend(object.map(Values::inline).or(inline));
    for parameter in items(&helm["parameters"]) {
        let flag = match parameter["forceString"] == true {
            true => "--set-string",
            false => "--set",
        };
        let mut value = environment::expand(&text(&parameter["value"]), source, deployment);
        // A comma is part of the value, except in a list in braces.
        if !(value.starts_with('{') && value.ends_with('}')) {
            value = value.replace("\\,", ",").replace(',', "\\,");
        }
        let name = text(&parameter["name"]);
        release.parameters.push(format!("{flag}={name}={value}"));
    }
    for parameter in items(&helm["fileParameters"]) {
        let (name, written) = (text(&parameter["name"]), text(&parameter["path"]));
        let file = locate(&written, &release.chart, source, deployment);
        match file.and_then(|file| deployment.values_file(&file)) {
            Some(Values { text, file }) => {
                (release.parameters).push(format!("--set-literal={name}={text}"));
                deployment.consulted.extend(file);
            }
            None => deployment.miss(
                format!("the file {written} is not in the repository"),
                parameter,
            ),
        }
    }
    deployment.job(Task::Release(release))
}

/// A glob gives its files in order, except for those that another entry names by themselves.
fn add_value_files(release: &mut Release, source: &Value, deployment: &mut Deployment<'_>) {
    let helm = &source["helm"];
    let entries = items(&helm["valueFiles"]).iter().map(text);
    let entries = entries.map(|it| (locate(&it, &release.chart, source, deployment), it));
    let entries = Vec::from_iter(entries);
    for (pattern, written) in &entries {
        let matches = pattern
            .iter()
            .flat_map(|it| matching(it, deployment.scope.tree()));
        let mut is_found = false;
        for file in Vec::from_iter(matches) {
            let is_named = |entry: &Option<String>| entry.as_ref() == Some(&file);
            let is_elsewhere = !is_named(pattern) && entries.iter().any(|(it, _)| is_named(it));
            let is_repeat = release.values.iter().any(|it| is_named(&it.file));
            let layer = deployment.values_file(&file);
            is_found |= layer.is_some();
            (release.values).extend(layer.filter(|_| !is_elsewhere && !is_repeat));
        }
        let is_optional = helm["ignoreMissingValueFiles"] == true && pattern.is_some();
        if !is_found && !is_optional && written != "values.yaml" {
            release.lacks_values = true;
            let reason = format!("the values file {written} is not in the repository");
            deployment.miss(reason, &Value::Null);
        }
    }
}

/// The path of a file that is named from the chart, from the root, or from another source's root.
fn locate(
    written: &str,
    chart: &Chart,
    source: &Value,
    deployment: &mut Deployment<'_>,
) -> Option<String> {
    let references = items(&deployment.spec()["sources"]).iter();
    let mut references = references.filter_map(|it| given(&it["ref"]));
    let from_root = references.find_map(|name| {
        let rest = written.strip_prefix('$')?.strip_prefix(name)?;
        rest.starts_with('/').then_some(rest)
    });
    let expanded = environment::expand(from_root.unwrap_or(written), source, deployment);
    match &chart.location {
        _ if expanded.contains("://") => None,
        _ if expanded.starts_with('/') => path::join("", &expanded),
        Location::Local(directory) => path::join(directory, &expanded),
        _ => None,
    }
}

/// The files that match a glob, or else the path itself.
fn matching(pattern: &str, tree: &Tree) -> Vec<String> {
    let is_fixed = |path: &&str| !path.contains(['*', '?', '[']);
    let glob = GlobBuilder::new(pattern).literal_separator(true).build();
    let Some(glob) = glob.ok().filter(|_| !is_fixed(&pattern)) else {
        return vec![pattern.into()];
    };
    let matcher = glob.compile_matcher();
    let files = tree.within(path::ancestors(pattern).find(is_fixed).unwrap_or_default());
    let mut files = Vec::from_iter(files.filter(|it| matcher.is_match(it)).map(str::to_owned));
    // Argo CD takes a directory's own files before those of the directories in it.
    files.sort_by_cached_key(|file| path::parent(file).replace('/', "\0"));
    files
}
