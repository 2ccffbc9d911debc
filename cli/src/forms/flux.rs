//! Flux's Kustomization, and what it shares with a HelmRelease.

use serde_json::{Map, Value};

use super::Deployment;
use crate::render::job::{Overlay, Task, given, text};
use crate::render::variables::{Others, Variables};
use crate::repository::kustomization::items;
use crate::repository::{Tree, path};

/// The fields of the spec that become fields of the kustomization.
const EDITS: [(&str, &str); 8] = [
    ("targetNamespace", "namespace"),
    ("namePrefix", "namePrefix"),
    ("nameSuffix", "nameSuffix"),
    ("patches", "patches"),
    ("patchesStrategicMerge", "patchesStrategicMerge"),
    ("patchesJson6902", "patchesJson6902"),
    ("images", "images"),
    ("components", "components"),
];

impl Deployment<'_> {
    pub(super) fn flux_kustomization(&mut self, spec: &Value) -> Task {
        let tree = &self.revision.tree;
        let written = text(&spec["path"]);
        let directory = path::join("", &written).filter(|it| tree.exists(it) && !tree.has(it));
        let is_root = directory.as_deref() == Some("");
        let is_foreign = self.follow_source(&spec["sourceRef"], is_root);
        let Some(directory) = directory.filter(|_| !is_foreign) else {
            let reason = format!(
                "its path {} is not in this repository",
                path::shown(&written)
            );
            return Task::impossible(reason, spec);
        };
        self.target(spec);
        self.setting.variables = self.variables(&spec["postBuild"]);
        let set = EDITS
            .iter()
            .filter(|(field, _)| !spec[field].is_null() && spec[field] != "");
        let mut edits =
            Map::from_iter(set.map(|(field, key)| ((*key).into(), spec[field].clone())));
        // Old versions of the API hold a patch as an object, where kustomize wants its text.
        let as_text = |patch: &mut Value| *patch = patch.to_string().into();
        if let Some(Value::Array(patches)) = edits.get_mut("patchesStrategicMerge") {
            patches.iter_mut().for_each(as_text);
        }
        if let Some(Value::Array(patches)) = edits.get_mut("patchesJson6902") {
            (patches.iter_mut().filter_map(|it| it.get_mut("patch"))).for_each(as_text);
        }
        if let Some(Value::Array(components)) = edits.get_mut("components")
            && spec["ignoreMissingComponents"] == true
        {
            components
                .retain(|it| path::join(&directory, &text(it)).is_some_and(|it| tree.exists(&it)));
        }
        if tree.kustomization_in(&directory).is_none() {
            edits.insert("resources".into(), resources(tree, &directory).into());
        }
        Task::Overlay(Overlay {
            directory,
            edits,
            ..Overlay::default()
        })
    }

    /// Tells whether a source is another repository. Finding it can take a build, so that is done
    /// only if it changed, or for the root, which every repository has.
    pub(super) fn follow_source(&mut self, reference: &Value, is_root: bool) -> bool {
        if !is_root && !self.suppliers.has_changed(&text(&reference["name"])) {
            return false;
        }
        // An artifact is built from some directory, and hardly ever from the root.
        let is_artifact = given(&reference["kind"]).is_some_and(|kind| kind != "GitRepository");
        let Some(source) = self.suppliers.find(reference, self.object) else {
            return is_root && is_artifact;
        };
        let spec = &source.value["spec"];
        self.pin(&spec["ref"]);

        is_root && (is_artifact || self.repository.is_foreign(&text(&spec["url"])))
    }

    /// Takes the cluster and the common metadata from a spec.
    pub(super) fn target(&mut self, spec: &Value) {
        let config = &spec["kubeConfig"];
        if let Some(name) =
            given(&config["secretRef"]["name"]).or(given(&config["configMapRef"]["name"]))
        {
            self.setting.cluster = name.into();
        }
        self.setting.metadata = spec["commonMetadata"].clone();
    }

    fn variables(&mut self, post_build: &Value) -> Option<Variables> {
        post_build.as_object()?;
        let given = &self.suppliers.walker.options.variables;
        let mut variables = Variables {
            known: given.clone(),
            ..Variables::default()
        };
        for reference in items(&post_build["substituteFrom"]) {
            let Some(source) = self.look_up(reference, self.object) else {
                variables.others = Others::In(named(reference));
                continue;
            };
            for (name, value) in source.data() {
                if !is_encrypted(&value) {
                    variables.known.insert(name, value.replace('\n', ""));
                } else if !given.contains_key(&name) {
                    variables.known.remove(&name);
                    variables.encrypted.insert(name, value);
                }
            }
        }
        let inline = post_build["substitute"].as_object().into_iter().flatten();
        (variables.known)
            .extend(inline.map(|(name, value)| (name.clone(), text(value).replace('\n', ""))));
        Some(variables)
    }
}

/// Such as `Secret cluster-secrets`.
pub(super) fn named(reference: &Value) -> String {
    format!("{} {}", text(&reference["kind"]), text(&reference["name"]))
}

/// Whether SOPS wrote this value.
pub(super) fn is_encrypted(value: &str) -> bool {
    value.contains("ENC[AES256_GCM,")
}

/// What Flux lists for a directory without a kustomization: every manifest below it, except that
/// a directory with one stands for all that it holds.
fn resources(tree: &Tree, directory: &str) -> Vec<String> {
    let entry = |file| {
        let relative = path::below(directory, file)?;
        let is_overlay = |it: &&str| {
            !it.is_empty() && tree.kustomization_in(&path::child(directory, it)).is_some()
        };
        let is_manifest = || {
            (file.ends_with(".yaml") || file.ends_with(".yml"))
                && !path::ancestors(path::parent(file)).any(|it| tree.is_chart(it))
                && tree.looks_like_manifest(file)
        };
        let outermost = path::ancestors(path::parent(relative))
            .filter(is_overlay)
            .last();
        let is_hidden = relative.split('/').any(|part| part.starts_with('.'));
        (outermost.or_else(|| is_manifest().then_some(relative))).filter(|_| !is_hidden)
    };
    let mut entries = Vec::from_iter(tree.within(directory).filter_map(entry));
    entries.dedup();
    entries.into_iter().map(|it| format!("./{it}")).collect()
}
