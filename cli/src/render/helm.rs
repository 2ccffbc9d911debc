//! `helm template`, for a release.

use std::path::Path;

use serde_json::Value;

use super::complaint::Given;
use super::stand_ins::{CONTROLLER, known_homes, likely_homes, stand_ins};
use super::tool::Tool;
use super::values::read_value;
use super::{Output, Renderer};
use crate::render::job::{Capabilities, Chart, Location, Omissions, Release, text};
use crate::report::secrets::Secrets;
use crate::repository::kustomization::items;
use crate::repository::{Revision, path, write};

/// How deep charts of the repository may depend on each other, which ends a loop.
const DEPENDENCY_DEPTH: usize = 8;

impl Renderer {
    pub(super) fn template(
        &self,
        release: &Release,
        revision: &Revision,
    ) -> Result<Output, String> {
        let Location::Local(source) = &release.chart.location else {
            return self.release_on_disk(release);
        };
        let folder = self.folder()?;
        let (chart, mut omissions) = (folder.path().join("chart"), Omissions::new());
        self.assemble(source, &chart, revision, &mut omissions, DEPENDENCY_DEPTH)?;
        if release.replaces_defaults && chart.is_dir() {
            write(&chart.join("values.yaml"), b"")?;
        }
        let text = self.render_chart(release, &chart, folder.path())?;
        Ok(Output { text, omissions })
    }

    /// Renders a release whose chart is in no revision. A local one is read from the disk.
    pub fn release_on_disk(&self, release: &Release) -> Result<Output, String> {
        let folder = self.folder()?;
        let (place, mut omissions) = (folder.path().join("chart"), Omissions::new());
        let chart = self.charts.copy(&release.chart, &place, &mut omissions)?;
        let text = self.render_chart(release, &chart, folder.path())?;
        Ok(Output { text, omissions })
    }

    fn render_chart(
        &self,
        release: &Release,
        chart: &Path,
        folder: &Path,
    ) -> Result<String, String> {
        let run = |homes| self.run_helm(release, chart, &stand_ins(release, chart, homes), folder);
        run(known_homes(release, chart)).or_else(|error| {
            // A fork or a wrapper of ARC's chart gives itself away by this error.
            match error.contains(CONTROLLER) {
                true => run(likely_homes(release, chart)),
                false => Err(error),
            }
        })
    }

    fn run_helm(
        &self,
        release: &Release,
        chart: &Path,
        stand_ins: &Value,
        folder: &Path,
    ) -> Result<String, String> {
        // Left out, the namespace would be that of the user's kubeconfig.
        let namespace = release.namespace.as_deref().unwrap_or("default");
        let mut arguments = vec!["template".into(), format!("--namespace={namespace}")];
        let Capabilities {
            kube_version,
            api_versions,
        } = &release.capabilities;
        arguments.extend(kube_version.iter().map(|it| format!("--kube-version={it}")));
        arguments.extend(api_versions.iter().map(|it| format!("--api-versions={it}")));
        // A schema can refer to others by URL.
        arguments.extend(
            self.limits
                .is_offline
                .then(|| "--skip-schema-validation".into()),
        );
        let stand_ins = stand_ins.to_string();
        let layers = release.values.iter().map(|values| &values.text);
        for (index, layer) in layers.chain([&stand_ins]).enumerate() {
            let file = format!("values-{index}.yaml");
            write(&folder.join(&file), layer.as_bytes())?;
            arguments.push(format!("--values={file}"));
        }
        arguments.extend(release.parameters.iter().cloned());
        arguments.extend([
            "--".into(),
            release.name.clone(),
            chart.display().to_string(),
        ]);
        let helm = Tool::find("helm", self.limits)?;
        (helm.run(&arguments, folder, || private(release, chart))).map_err(|mut error| {
            for (index, values) in release.values.iter().enumerate() {
                let name = values.file.as_deref().unwrap_or("its values");
                error = error.replace(&format!("values-{index}.yaml"), name);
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
        omissions: &mut Omissions,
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
                self.assemble(&inner, &place, revision, omissions, depth)?;
                continue;
            }
            let chart = Chart::in_repository(&url, &name, &locked(dependency, &lock), false);
            self.charts.copy(&chart, &place, omissions)?;
            if self.charts.is_overridden(&name) {
                accept_any_version(copy, index)?;
            }
        }
        Ok(())
    }
}

/// The values that Helm's error must not show.
fn private(release: &Release, chart: &Path) -> Secrets {
    let mut given = Given::default();
    given.add_path(&release.chart.name);
    given.add_value(&read_value(&chart.join("values.yaml")));
    (release.values.iter()).for_each(|values| given.add_file(&values.text));
    let assigned = release
        .parameters
        .iter()
        .filter_map(|it| it.splitn(3, '=').nth(2));
    assigned.for_each(|value| given.add_text(value));
    given.secrets()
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
