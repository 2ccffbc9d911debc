//! `helm template`, for a release.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use serde_json::{Value, json};

use super::{Output, Renderer, tool};
use crate::diff::job::{Chart, Doubts, Location, Release, given, text};
use crate::diff::repository::{Revision, path, write};
use crate::kustomization::items;
use crate::recognise::{SCALE_SET_CHART, SCALE_SET_VALUES};

/// ARC's chart looks its controller up in the cluster, unless this value names it.
const CONTROLLER: &str = "controllerServiceAccount";
/// How deep charts of the repository may depend on each other, which ends a loop.
const DEPENDENCY_DEPTH: usize = 8;

impl Renderer {
    pub(super) fn template(
        &self,
        release: &Release,
        revision: &Revision,
    ) -> Result<Output, String> {
        let folder = self.folder()?;
        let mut doubts = Doubts::new();
        let chart = match &release.chart.location {
            Location::Local(source) => {
                let copy = folder.path().join("chart");
                self.assemble(source, &copy, revision, &mut doubts, DEPENDENCY_DEPTH)?;
                copy
            }
            _ => self.charts.get(&release.chart, &mut doubts)?,
        };
        let run = |homes| {
            self.run_helm(
                release,
                &chart,
                &stand_ins(release, &chart, homes),
                folder.path(),
            )
        };
        let text = run(known_homes(release, &chart)).or_else(|error| {
            // A fork or a wrapper of ARC's chart gives itself away by this error.
            match error.contains(CONTROLLER) {
                true => run(likely_homes(release, &chart)),
                false => Err(error),
            }
        })?;
        Ok(Output { text, doubts })
    }

    fn run_helm(
        &self,
        release: &Release,
        chart: &Path,
        stand_ins: &Value,
        folder: &Path,
    ) -> Result<String, String> {
        let mut helm = Command::new("helm");
        helm.current_dir(folder).arg("template");
        // Left out, the namespace would be that of the user's kubeconfig.
        let namespace = release.namespace.as_deref().unwrap_or("default");
        helm.arg(format!("--namespace={namespace}"));
        // A schema can refer to others by URL.
        helm.args(self.is_offline.then_some("--skip-schema-validation"));
        let stand_ins = stand_ins.to_string();
        let layers = release.values.iter().map(|values| &values.text);
        for (index, layer) in [&stand_ins].into_iter().chain(layers).enumerate() {
            let file = format!("values-{index}.yaml");
            write(&folder.join(&file), layer.as_bytes())?;
            helm.arg(format!("--values={file}"));
        }
        helm.args(&release.parameters);
        helm.args(["--", &release.name]).arg(chart);
        tool::helm(&mut helm, folder).map_err(|mut error| {
            for (index, values) in release.values.iter().enumerate() {
                let name = values.file.as_deref().unwrap_or("its values");
                error = error.replace(&format!("values-{}.yaml", index + 1), name);
            }
            error
        })
    }

    /// Copies a chart of the repository, with the dependencies that it does not hold itself.
    fn assemble(
        &self,
        source: &str,
        copy: &Path,
        revision: &Revision,
        doubts: &mut Doubts,
        depth: usize,
    ) -> Result<(), String> {
        let tree = &revision.tree;
        if tree.has(source) {
            return tree.copy(source, copy);
        }
        let depth = depth
            .checked_sub(1)
            .ok_or("its charts depend on each other")?;
        for file in tree.within(source) {
            tree.copy(file, &copy.join(path::below(source, file).unwrap_or(file)))?;
        }
        let read = |name| tree.value(&path::child(source, name));
        let description = read("requirements.yaml").or_else(|_| read("Chart.yaml"))?;
        let lock = read("Chart.lock").unwrap_or_default();
        for (index, dependency) in items(&description["dependencies"]).iter().enumerate() {
            let (name, url) = (text(&dependency["name"]), text(&dependency["repository"]));
            let is_held = tree.within(&path::child(source, "charts")).any(|file| {
                let entry = path::below(source, file).and_then(|it| it.split('/').nth(1));
                entry.is_some_and(|entry| is_entry_of(entry, &name))
            });
            let place = copy.join(format!("charts/dependency-{index}"));
            if is_held || url.is_empty() {
                continue;
            } else if let Some(relative) = url.strip_prefix("file://") {
                let inner = path::join(source, relative)
                    .ok_or_else(|| format!("its dependency {name} is outside the repository"))?;
                self.assemble(&inner, &place, revision, doubts, depth)?;
                continue;
            }
            let chart = Chart::in_repository(&url, &name, &locked(dependency, &lock), false);
            let found = self.charts.get(&chart, doubts)?;
            let place = if found.is_dir() {
                place
            } else {
                place.with_extension("tgz")
            };
            copy_all(&found, &place)
                .map_err(|error| format!("cannot copy the chart {name}: {error}"))?;
            if self.charts.is_overridden(&name) {
                accept_any_version(copy, index)?;
            }
        }
        Ok(())
    }
}

/// Whether an entry of a chart's `charts` is the dependency of this name.
fn is_entry_of(entry: &str, name: &str) -> bool {
    let version = entry
        .strip_prefix(name)
        .and_then(|rest| rest.strip_prefix('-'));
    entry == name
        || version.is_some_and(|it| {
            it.trim_start_matches('v')
                .starts_with(|c: char| c.is_ascii_digit())
        })
}

/// The version that `Chart.lock` chose from a dependency's range.
fn locked(dependency: &Value, lock: &Value) -> String {
    let wanted = text(&dependency["version"]);
    let entry = (items(&lock["dependencies"]).iter()).find(|it| it["name"] == dependency["name"]);
    match entry {
        Some(entry) if semver::Version::parse(&wanted).is_err() => text(&entry["version"]),
        _ => wanted,
    }
}

/// Helm would ignore the alias and the condition of a dependency whose version does not fit.
fn accept_any_version(chart: &Path, dependency: usize) -> Result<(), String> {
    let file = chart.join("Chart.yaml");
    let mut description = read_value(&file);
    match description.pointer_mut(&format!("/dependencies/{dependency}/version")) {
        Some(version) => *version = ">=0.0.0-0".into(),
        None => return Ok(()),
    }
    write(&file, description.to_string().as_bytes())
}

fn copy_all(from: &Path, to: &PathBuf) -> io::Result<()> {
    fs::create_dir_all(to.parent().unwrap_or(to))?;
    if !from.is_dir() {
        return fs::copy(from, to).map(drop);
    }
    for entry in fs::read_dir(from)? {
        let name = entry?.file_name();
        copy_all(&from.join(&name), &to.join(&name))?;
    }
    Ok(())
}

fn read_value(file: &Path) -> Value {
    first_value(&fs::read(file).unwrap_or_default())
}

fn first_value(bytes: &[u8]) -> Value {
    let stream = crate::reader::read(bytes).ok();
    let root = stream.as_ref().and_then(|stream| stream.roots().next());
    root.map(|root| root.to_value()).unwrap_or_default()
}

/// The keys under which ARC's chart gets its values. An empty one stands for the top.
fn known_homes(release: &Release, chart: &Path) -> BTreeSet<String> {
    let description = read_value(&chart.join("Chart.yaml"));
    let is_arc = |name: &str| name.starts_with(SCALE_SET_CHART) && !name.contains("-controller");
    let dependencies = items(&description["dependencies"]).iter();
    let homes = dependencies
        .filter(|it| is_arc(&text(&it["name"])))
        .map(|it| given(&it["alias"]).map_or(text(&it["name"]), str::to_owned));
    let name = given(&description["name"]).unwrap_or(&release.chart.name);
    homes.chain(is_arc(name).then(String::new)).collect()
}

fn likely_homes(release: &Release, chart: &Path) -> BTreeSet<String> {
    let layers = release
        .values
        .iter()
        .map(|it| first_value(it.text.as_bytes()));
    let mut homes = BTreeSet::from([String::new(), SCALE_SET_CHART.into()]);
    for layer in layers.chain([read_value(&chart.join("values.yaml"))]) {
        let sections = layer.as_object().into_iter().flatten();
        let likely =
            sections.filter(|(_, it)| SCALE_SET_VALUES.iter().any(|key| it.get(key).is_some()));
        homes.extend(likely.map(|(key, _)| key.clone()));
    }
    homes
}

/// Values for what ARC's chart insists on. All that the repository sets overrides them.
fn stand_ins(release: &Release, chart: &Path, homes: BTreeSet<String>) -> Value {
    let mut wanted =
        json!({CONTROLLER: {"name": "arc-gha-rs-controller", "namespace": "arc-systems"}});
    if release.lacks_values {
        wanted["githubConfigUrl"] = "https://github.com/unknown".into();
        let layers = release.values.iter().map(|values| &values.text);
        // A string here would clash with a mapping there.
        if !(layers.chain(&release.parameters)).any(|it| it.contains("githubConfigSecret")) {
            wanted["githubConfigSecret"] = "unknown".into();
        }
    }
    let defaults = read_value(&chart.join("values.yaml"));
    let mut all = serde_json::Map::new();
    for home in homes {
        let own = if home.is_empty() {
            &defaults
        } else {
            &defaults[&home]
        };
        let mut values = wanted.as_object().cloned().unwrap_or_default();
        values.retain(|key, _| given(&own[key]).or(given(&own[key]["name"])).is_none());
        match home.is_empty() {
            true => all.extend(values),
            false => drop(all.insert(home, values.into())),
        }
    }
    all.into()
}
