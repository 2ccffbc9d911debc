//! Argo CD's Application.

use globset::Glob;
use serde_json::{Map, Value, json};

use super::Deployment;
use crate::render::job::{Chart, Location, Overlay, Release, Task, Values, given, text};
use crate::repository::files::is_data_file;
use crate::repository::kustomization::items;
use crate::repository::path;

const OWN_CLUSTER: [&str; 2] = ["https://kubernetes.default.svc", "in-cluster"];

impl Deployment<'_> {
    pub(super) fn application(&mut self, spec: &Value) -> Vec<Task> {
        let destination = &spec["destination"];
        self.setting.namespace = given(&destination["namespace"]).map(str::to_owned);
        let cluster = given(&destination["name"]).or(given(&destination["server"]));
        if let Some(cluster) = cluster.filter(|it| !OWN_CLUSTER.contains(&it.trim_end_matches('/')))
        {
            self.setting.cluster = cluster.into();
        }
        let sources = match items(&spec["sources"]) {
            [] => spec
                .get("source")
                .map(std::slice::from_ref)
                .unwrap_or_default(),
            sources => sources,
        };
        let in_git = sources
            .iter()
            .filter(|it| given(&it["chart"]).is_none() && !is_oci(it));
        let revisions = in_git.map(|it| given(&it["targetRevision"]).unwrap_or("HEAD"));
        let mut revisions = Vec::from_iter(revisions);
        // These are names for the branch that is being changed.
        revisions.retain(|it| !["HEAD", "main", "master"].contains(it));
        self.pin(&revisions.into());
        sources
            .iter()
            .flat_map(|source| self.source(source))
            .collect()
    }

    fn source(&mut self, source: &Value) -> Vec<Task> {
        let tree = &self.revision.tree;
        let (url, version) = (text(&source["repoURL"]), text(&source["targetRevision"]));
        if let Some(name) = given(&source["chart"]) {
            let named_twice = url
                .strip_suffix(&format!("/{name}"))
                .filter(|_| is_oci(source));
            let chart = Chart::in_repository(named_twice.unwrap_or(&url), name, &version, false);
            return vec![self.release(source, chart)];
        }
        let Some(written) = given(&source["path"]) else {
            return Vec::new();
        };
        if is_oci(source) && path::join("", written).is_some_and(|it| it.is_empty()) {
            let chart = Chart::in_repository(path::parent(&url), path::name(&url), &version, false);
            return vec![self.release(source, chart)];
        }
        let directory = path::join("", written)
            .filter(|it| tree.exists(it) && !(it.is_empty() && self.repository.is_foreign(&url)));
        let Some(directory) = directory else {
            let reason = format!("its path {written} is not in this repository");
            return vec![match source.get("helm") {
                Some(_) => self.release(source, Chart::unknown(written, &version, reason)),
                None => Task::impossible(reason, source),
            }];
        };
        let overrides = path::child(&directory, ".argocd-source.yaml");
        if let Ok(written) = tree.text(&overrides) {
            self.miss(format!("{overrides} is not applied"), &written.into());
        }
        if source.get("plugin").is_some() {
            let contents = tree
                .within(&directory)
                .map(|file| format!("{:?}", tree.content(file)));
            let description = json!([source, Vec::from_iter(contents)]);
            vec![Task::impossible(
                "it needs a plugin, and none is run",
                &description,
            )]
        } else if source.get("directory").is_none() && tree.is_chart(&directory) {
            vec![self.release(source, Chart::local(&directory))]
        } else if source.get("directory").is_none() && tree.kustomization_in(&directory).is_some() {
            let edits = edits(&source["kustomize"]);
            vec![Task::Overlay(Overlay {
                directory,
                edits,
                ..Overlay::default()
            })]
        } else {
            self.files(&directory, &source["directory"])
        }
    }

    fn release(&mut self, source: &Value, chart: Chart) -> Task {
        let helm = &source["helm"];
        let namespace = given(&helm["namespace"]).map(str::to_owned);
        let mut release = Release {
            name: given(&helm["releaseName"])
                .unwrap_or(self.object.name())
                .into(),
            namespace: namespace.or(self.setting.namespace.clone()),
            chart,
            ..Release::default()
        };
        for file in items(&helm["valueFiles"]).iter().map(text) {
            match self.file_of(&release.chart, &file) {
                Some(values) => release.values.push(values),
                None if helm["ignoreMissingValueFiles"] == true || file == "values.yaml" => {}
                None => {
                    release.lacks_values = true;
                    self.miss(
                        format!("the values file {file} is not in the repository"),
                        &Value::Null,
                    );
                }
            }
        }
        let inline = given(&helm["values"]).map(|text| Values {
            text: text.into(),
            file: None,
        });
        let object = helm.get("valuesObject").filter(|it| it.is_object());
        release.values.extend(object.map(Values::inline).or(inline));
        for parameter in items(&helm["parameters"]) {
            let flag = if parameter["forceString"] == true {
                "--set-string"
            } else {
                "--set"
            };
            let value = text(&parameter["value"])
                .replace(
                    "$ARGOCD_APP_NAMESPACE",
                    release.namespace.as_deref().unwrap_or_default(),
                )
                .replace("$ARGOCD_APP_NAME", self.object.name());
            release
                .parameters
                .push(set(flag, &text(&parameter["name"]), &value));
        }
        for parameter in items(&helm["fileParameters"]) {
            let (name, file) = (text(&parameter["name"]), text(&parameter["path"]));
            match self.file_of(&release.chart, &file) {
                Some(found) => {
                    release
                        .parameters
                        .push(format!("--set-literal={name}={}", found.text));
                    // An empty layer makes the file one of the job's inputs.
                    release.values.insert(
                        0,
                        Values {
                            text: String::new(),
                            ..found
                        },
                    );
                }
                None => self.miss(
                    format!("the file {file} is not in the repository"),
                    parameter,
                ),
            }
        }
        Task::Release(release)
    }

    /// A file that is named from the chart, from the root, or from another source's root.
    fn file_of(&self, chart: &Chart, written: &str) -> Option<Values> {
        let file = match (written.split_once('/'), &chart.location) {
            (Some((first, rest)), _) if first.is_empty() || first.starts_with('$') => {
                path::join("", rest)
            }
            (_, Location::Local(directory)) => path::join(directory, written),
            _ => None,
        };
        Values::from_file(self.revision, &file?).ok()
    }

    fn files(&self, directory: &str, options: &Value) -> Vec<Task> {
        let matcher = |key| Some(Glob::new(given(&options[key])?).ok()?.compile_matcher());
        let (include, exclude) = (matcher("include"), matcher("exclude"));
        let is_taken = |name: &str| {
            (options["recurse"] == true || !name.contains('/'))
                && include.as_ref().is_none_or(|it| it.is_match(name))
                && !exclude.as_ref().is_some_and(|it| it.is_match(name))
        };
        let files = self.revision.tree.within(directory).filter(|file| {
            is_data_file(file)
                && path::below(directory, file).is_some_and(is_taken)
                && self.revision.tree.looks_like_manifest(file)
        });
        files.map(|file| Task::File(file.into())).collect()
    }
}

fn is_oci(source: &Value) -> bool {
    text(&source["repoURL"]).starts_with("oci://")
}

/// One of Helm's `--set` options. A comma is part of the value, except in a list in braces.
pub(super) fn set(flag: &str, name: &str, value: &str) -> String {
    match value.starts_with('{') && value.ends_with('}') {
        true => format!("{flag}={name}={value}"),
        false => format!(
            "{flag}={name}={}",
            value.replace("\\,", ",").replace(',', "\\,")
        ),
    }
}

fn edits(options: &Value) -> Map<String, Value> {
    let same = [
        "namePrefix",
        "nameSuffix",
        "namespace",
        "commonAnnotations",
        "patches",
        "components",
        "replicas",
    ];
    let set = same
        .iter()
        .filter(|key| !options[key].is_null() && options[key] != "");
    let mut edits = Map::from_iter(set.map(|key| ((*key).into(), options[key].clone())));
    if let Some(labels) = options.get("commonLabels") {
        let labels = json!([{
            "pairs": labels,
            "includeSelectors": options["labelWithoutSelector"] != true,
            "includeTemplates": options["labelIncludeTemplates"] == true,
        }]);
        edits.insert("labels".into(), labels);
    }
    if let Some(images) = options["images"].as_array() {
        edits.insert(
            "images".into(),
            images.iter().map(|it| image(&text(it))).collect(),
        );
    }
    edits
}

/// An entry of `images` from the form `[NAME=]IMAGE[:TAG][@DIGEST]`.
fn image(written: &str) -> Value {
    let (name, new) = written
        .split_once('=')
        .map_or((None, written), |(name, new)| (Some(name), new));
    let (new, digest) = new.split_once('@').unwrap_or((new, ""));
    let (new, tag) =
        (new.rsplit_once(':').filter(|(_, tag)| !tag.contains('/'))).unwrap_or((new, ""));
    json!({"name": name.unwrap_or(new), "newName": new, "newTag": tag, "digest": digest})
}
