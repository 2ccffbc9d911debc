//! Flux's HelmRelease.

use serde_json::Value;
use sha2::{Digest, Sha256};

use super::Deployment;
use super::flux::{is_encrypted, named};
use crate::render::job::{Chart, Location, Release, Task, Values, given, text};
use crate::render::object::Rendered;
use crate::repository::kustomization::items;
use crate::repository::path;

impl Deployment<'_> {
    pub(super) fn helm_release(&mut self, spec: &Value) -> Task {
        self.target(spec);
        let namespace = given(&spec["targetNamespace"]).or(self.object.namespace());
        self.setting.namespace = namespace.map(str::to_owned);
        let mut release = Release {
            name: release_name(spec, self.object.name()),
            namespace: self.setting.namespace.clone(),
            ..Release::default()
        };
        release.chart = match spec.get("chartRef") {
            Some(reference) => self.referenced_chart(reference, &mut release.values),
            None => self.chart(&spec["chart"]["spec"], self.object, &mut release.values),
        };
        for reference in items(&spec["valuesFrom"]) {
            self.take_values(reference, &mut release);
        }
        release
            .values
            .extend(spec.get("values").map(Values::inline));
        if !items(&spec["postRenderers"]).is_empty() {
            let reason = format!("the postRenderers of {} are not run", self.object.title());
            self.miss(reason, &spec["postRenderers"]);
        }
        Task::Release(release)
    }

    fn referenced_chart(&mut self, reference: &Value, values: &mut Vec<Values>) -> Chart {
        let Some(source) = self.look_up(reference, self.object) else {
            return Chart::unknown(&text(&reference["name"]), "", lacking(reference));
        };
        let spec = &source.value["spec"];
        if source.kind() == "HelmChart" {
            return self.chart(spec, &source, values);
        }
        let (url, wanted) = (text(&spec["url"]), &spec["ref"]);
        let url = url.trim_end_matches('/');
        let digest = given(&wanted["digest"]).map(|digest| format!("@{digest}"));
        // Renovate writes a digest after the tag.
        let version = given(&wanted["semver"]).map_or(text(&wanted["tag"]), str::to_owned);
        Chart {
            name: path::name(url).into(),
            version: version.split('@').next().unwrap_or_default().into(),
            location: Location::Remote {
                url: format!("{url}{}", digest.unwrap_or_default()),
                is_plain_http: spec["insecure"] == true,
            },
        }
    }

    /// The chart of a HelmChart's spec. Its `valuesFiles` go to `values`.
    fn chart(&mut self, spec: &Value, owner: &Rendered, values: &mut Vec<Values>) -> Chart {
        let (name, version) = (text(&spec["chart"]), text(&spec["version"]));
        let reference = &spec["sourceRef"];
        let tree = &self.revision.tree;
        let local = path::join("", &name)
            .filter(|_| reference["kind"] != "HelmRepository")
            .filter(|it| tree.is_chart(it) || tree.has(it));
        for file in items(&spec["valuesFiles"])
            .iter()
            .chain(spec.get("valuesFile"))
            .map(text)
        {
            let found = path::join("", &file).filter(|_| local.is_some());
            match found.and_then(|it| Values::from_file(self.revision, &it).ok()) {
                Some(layer) => values.push(layer),
                None if path::name(&file) == "values.yaml" => {}
                None => self.miss(
                    format!("the values file {file} is not in the repository"),
                    &Value::Null,
                ),
            }
        }
        if let Some(directory) = local {
            self.follow_source(reference, false);
            return Chart::local(&directory);
        }
        let source = self.look_up(reference, owner);
        match source
            .as_ref()
            .map(|source| (source.kind(), &source.value["spec"]))
        {
            Some(("HelmRepository", source)) => Chart::in_repository(
                &text(&source["url"]),
                &name,
                &version,
                source["insecure"] == true,
            ),
            Some((_, source)) => {
                let reason = format!("its chart {name} is in another repository");
                self.pin(&source["ref"]);
                Chart::unknown(&name, &version, reason)
            }
            None => Chart::unknown(&name, &version, lacking(reference)),
        }
    }

    fn take_values(&mut self, reference: &Value, release: &mut Release) {
        let key = given(&reference["valuesKey"]).unwrap_or("values.yaml");
        let source = self.look_up(reference, self.object);
        let value = source.and_then(|source| source.data().remove(key));
        match (value, given(&reference["targetPath"])) {
            (Some(value), _) if is_encrypted(&value) => {
                release.lacks_values = true;
                self.miss(
                    format!("the values in {} are encrypted", named(reference)),
                    &value.into(),
                );
            }
            (Some(value), Some(target)) => release.parameters.push(parameter(target, &value)),
            (Some(text), None) => release.values.push(Values { text, file: None }),
            (None, _) => {
                release.lacks_values = true;
                let reason = format!(
                    "the repository lacks the values in {}, key {key}",
                    named(reference)
                );
                self.miss(reason, reference);
            }
        }
    }
}

fn lacking(reference: &Value) -> String {
    format!(
        "the repository has no {} for it, which would say where its chart is",
        named(reference)
    )
}

/// Flux takes a quoted value for a string, and any other as `--set` would.
fn parameter(target: &str, value: &str) -> String {
    let unquoted = ['"', '\'']
        .iter()
        .find_map(|quote| value.strip_prefix(*quote)?.strip_suffix(*quote));
    match unquoted {
        Some(value) => super::argo::set("--set-string", target, value),
        None => super::argo::set("--set", target, value),
    }
}

fn release_name(spec: &Value, name: &str) -> String {
    /// Helm's limit. Flux ends a longer name in a hash.
    const LONGEST: usize = 53;
    let name = match (given(&spec["releaseName"]), given(&spec["targetNamespace"])) {
        (Some(name), _) => name.into(),
        (None, Some(namespace)) => format!("{namespace}-{name}"),
        (None, None) => name.to_owned(),
    };
    match name.len() > LONGEST {
        true => format!("{name:.40}-{:.12}", format!("{:x}", Sha256::digest(&name))),
        false => name,
    }
}
