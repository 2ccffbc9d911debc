//! Flux's Kustomization.

use serde_json::{Map, Value};

use super::source::{self, Artifact};
use super::{Variables, take_target};
use crate::forms::engine::{Deployment, Job, Scope, Task, is_set};
use crate::forms::{Form, kustomize};
use crate::render::job::{Overlay, text};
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

/// First the keys that are applied here, then those that do not bear on what is rendered.
const KNOWN_KEYS: &str = "
    path sourceRef targetNamespace namePrefix nameSuffix patches patchesStrategicMerge
    patchesJson6902 images components ignoreMissingComponents commonMetadata kubeConfig decryption
    postBuild.substitute postBuild.substituteFrom postBuild.substituteStrategy

    interval retryInterval timeout dependsOn prune deletionPolicy force wait suspend healthChecks
    healthCheckExprs serviceAccountName validation";

/// Of the directories that Flux leaves out by default, those that can hold manifests.
const CI_DIRECTORIES: [&str; 2] = [".github", ".circleci"];

pub(crate) struct Kustomization;

impl Form for Kustomization {
    fn recognises(&self, group: &str, kind: &str) -> bool {
        (group, kind) == ("kustomize.toolkit.fluxcd.io", "Kustomization")
    }

    fn expand(&self, deployment: &mut Deployment<'_>) -> Vec<Job> {
        let (spec, scope) = (deployment.spec(), deployment.scope);
        let tree = scope.tree();
        let written = text(&spec["path"]);
        let directory = path::join("", &written).filter(|it| tree.exists(it) && !tree.has(it));
        let is_root = directory.as_deref() == Some("");
        let artifact = Artifact::of(&spec["sourceRef"], is_root, deployment);
        let Some(directory) = directory.filter(|_| !artifact.is_foreign) else {
            let shown = path::shown(&written);
            let reason = format!("its path {shown} is not in this repository");
            return vec![deployment.job(Task::impossible(reason, spec))];
        };
        deployment.miss_unknown_keys(&deployment.object.title(), "spec", spec, KNOWN_KEYS);
        take_target(deployment);
        deployment.setting.variables = Variables::of(&spec["postBuild"], deployment);
        let mut edits = edits(spec, &directory, tree);
        let mut left_out = Vec::new();
        if tree.kustomization_in(&directory).is_none() {
            let mut found = Vec::from_iter(tree.within(&directory));
            left_out.extend(found.extract_if(.., |file| artifact.leaves_out(file)));
            edits.insert(
                "resources".into(),
                resources(found, &directory, tree).into(),
            );
        }
        let mut job = deployment.job(Task::Overlay(Overlay {
            directory,
            edits,
            capabilities: scope.capabilities(&Value::Null),
        }));
        let (lacking, inputs) = (job.inputs.into_iter()).partition(|it| artifact.leaves_out(it));
        (job.claimed, job.inputs) = (lacking, inputs);
        job.claimed.extend(left_out.into_iter().map(str::to_owned));
        vec![job]
    }

    fn also_affected(&self, scope: &Scope<'_>) -> Vec<String> {
        source::newly_filtered(scope)
    }
}

fn edits(spec: &Value, directory: &str, tree: &Tree) -> Map<String, Value> {
    let set = EDITS.iter().filter(|(field, _)| is_set(&spec[field]));
    let mut edits = Map::from_iter(set.map(|(field, key)| ((*key).into(), spec[field].clone())));
    // Old versions of the API hold a patch as an object, where kustomize wants its text.
    let as_text = |patch: &mut Value| *patch = patch.to_string().into();
    if let Some(Value::Array(patches)) = edits.get_mut("patchesStrategicMerge") {
        patches.iter_mut().for_each(as_text);
    }
    if let Some(Value::Array(patches)) = edits.get_mut("patchesJson6902") {
        (patches.iter_mut().filter_map(|it| it.get_mut("patch"))).for_each(as_text);
    }
    if spec["ignoreMissingComponents"] == true {
        kustomize::drop_missing_components(&mut edits, directory, tree);
    }
    if let Some(Value::Array(images)) = edits.get_mut("images") {
        for image in images.iter_mut().filter(|image| image.is_object()) {
            let own = kustomize::own_image(&image["name"], directory, tree);
            // The tag and the digest both choose the version, so they go as a pair.
            for keys in [&["newName"][..], &["newTag", "digest"]] {
                if !keys.iter().any(|key| is_set(&image[key])) {
                    keys.iter().for_each(|key| image[key] = own[key].clone());
                }
            }
        }
    }
    edits
}

/// What Flux lists for a directory without a kustomization: every manifest below it, except that
/// a directory with one stands for all that it holds.
fn resources(files: Vec<&str>, directory: &str, tree: &Tree) -> Vec<String> {
    let entry = |file| {
        let relative = path::below(directory, file)?;
        let is_overlay = |it: &&str| {
            !it.is_empty() && tree.kustomization_in(&path::child(directory, it)).is_some()
        };
        let is_manifest = || {
            path::has_extension(file, &["yaml", "yml"])
                && tree.charts_around(file).next().is_none()
                && tree.may_be_manifest(file)
        };
        let outermost = (path::ancestors(path::parent(relative)).filter(is_overlay)).last();
        let is_for_ci = file.split('/').any(|part| CI_DIRECTORIES.contains(&part));
        (outermost.or_else(|| is_manifest().then_some(relative))).filter(|_| !is_for_ci)
    };
    let mut entries = Vec::from_iter(files.into_iter().filter_map(entry));
    entries.dedup();
    entries.into_iter().map(|it| format!("./{it}")).collect()
}
