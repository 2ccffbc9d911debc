//! Argo CD's Application.

use std::collections::BTreeSet;

use globset::Glob;
use serde_json::{Value, json};

use super::{helm, is_default_branch, overlay};
use crate::forms::engine::{Deployment, Job, Task, is_set};
use crate::forms::{Form, jsonnet};
use crate::render::job::{Chart, given, text};
use crate::repository::files::is_data_file;
use crate::repository::kustomization::items;
use crate::repository::{name_in_url, path};

const OWN_CLUSTER: [&str; 2] = ["https://kubernetes.default.svc", "in-cluster"];

/// First the keys that are applied here, then those that do not bear on what is rendered.
const KNOWN_KEYS: &str = "source sources sourceHydrator destination \
    project syncPolicy ignoreDifferences info revisionHistoryLimit";

const KNOWN_SOURCE_KEYS: &str = "
    repoURL path targetRevision chart ref plugin
    directory.recurse directory.include directory.exclude directory.jsonnet
    helm.releaseName helm.namespace helm.valueFiles helm.ignoreMissingValueFiles helm.values
    helm.valuesObject helm.parameters helm.fileParameters helm.kubeVersion helm.apiVersions
    kustomize.namePrefix kustomize.nameSuffix kustomize.namespace kustomize.images kustomize.replicas
    kustomize.patches kustomize.components kustomize.ignoreMissingComponents kustomize.commonLabels
    kustomize.labelWithoutSelector kustomize.labelIncludeTemplates kustomize.commonAnnotations
    kustomize.commonAnnotationsEnvsubst kustomize.kubeVersion kustomize.apiVersions

    name helm.version helm.passCredentials helm.skipCrds helm.skipTests helm.skipSchemaValidation
    kustomize.version kustomize.forceCommonLabels kustomize.forceCommonAnnotations";

pub(crate) struct Application;

impl Form for Application {
    fn recognises(&self, group: &str, kind: &str) -> bool {
        (group, kind) == ("argoproj.io", "Application")
    }

    fn expand(&self, deployment: &mut Deployment<'_>) -> Vec<Job> {
        let (spec, title) = (deployment.spec(), deployment.object.title());
        deployment.miss_unknown_keys(&title, "spec", spec, KNOWN_KEYS);
        if items(&spec["syncPolicy"]["syncOptions"])
            .contains(&"RespectIgnoreDifferences=true".into())
        {
            let ignored = json!({"ignoreDifferences": spec["ignoreDifferences"]});
            deployment.miss_unknown_keys(&title, "spec", &ignored, "source");
        }
        let destination = &spec["destination"];
        deployment.setting.namespace = given(&destination["namespace"]).map(str::to_owned);
        let cluster = given(&destination["name"]).or(given(&destination["server"]));
        if let Some(name) = cluster.filter(|it| !OWN_CLUSTER.contains(&it.trim_end_matches('/'))) {
            deployment.setting.cluster = name.into();
        }
        let sources = sources(spec);
        let in_git = sources.iter().filter(|it| !is_from_registry(it));
        let origins = BTreeSet::from_iter(in_git.map(|source| {
            let revision = given(&source["targetRevision"]).filter(|it| !is_default_branch(it));
            (name_in_url(&text(&source["repoURL"])), revision)
        }));
        deployment.pin_revision(&json!(origins));

        let mut jobs = Vec::new();
        let shared = deployment.setting.clone();
        for (rank, source) in sources.iter().enumerate() {
            (deployment.setting, deployment.consulted) = (shared.clone(), Default::default());
            let rank = (sources.len() > 1).then_some(rank);
            let own = jobs_of(source, deployment).into_iter();
            jobs.extend(own.map(|job| Job { rank, ..job }));
        }
        jobs
    }
}

/// The sources of an Application's spec, in whichever field it has them.
pub(super) fn sources(spec: &Value) -> &[Value] {
    let single = spec["sourceHydrator"]
        .get("drySource")
        .or(spec.get("source"));
    match items(&spec["sources"]) {
        [] => single.map(std::slice::from_ref).unwrap_or_default(),
        sources => sources,
    }
}

fn is_oci(source: &Value) -> bool {
    text(&source["repoURL"]).starts_with("oci://")
}

pub(super) fn is_from_registry(source: &Value) -> bool {
    is_set(&source["chart"]) || is_oci(source)
}

fn jobs_of(source: &Value, deployment: &mut Deployment<'_>) -> Vec<Job> {
    let scope = deployment.scope;
    let (url, version) = (text(&source["repoURL"]), text(&source["targetRevision"]));
    let written = given(&source["path"]);
    let directory = written.and_then(|it| path::join("", it));
    let is_root = directory.as_deref() == Some("");
    let chart = if let Some(name) = given(&source["chart"]) {
        let named_twice = (url.strip_suffix(&format!("/{name}"))).filter(|_| is_oci(source));
        Chart::in_repository(named_twice.unwrap_or(&url), name, &version, false)
    } else if let Some((registry, name)) =
        url.rsplit_once('/').filter(|_| is_oci(source) && is_root)
    {
        Chart::in_repository(registry, name, &version, false)
    } else if let Some(directory) = directory.filter(|it| {
        scope.tree().exists(it)
            && !scope.tree().has(it)
            && !(is_root && scope.repository.is_foreign(&url))
    }) {
        return jobs_in(directory, source, deployment);
    } else if let Some(written) = written {
        let reason = format!("its path {written} is not in this repository");
        if !is_set(&source["helm"]) {
            return vec![deployment.job(Task::impossible(reason, source))];
        }
        Chart::unknown(written, &version, reason)
    } else {
        return Vec::new();
    };
    miss_unknown_keys(source, deployment);
    vec![helm::job(source, chart, deployment)]
}

fn miss_unknown_keys(source: &Value, deployment: &mut Deployment<'_>) {
    let owner = format!("a source of {}", deployment.object.title());
    deployment.miss_unknown_keys(&owner, "", source, KNOWN_SOURCE_KEYS);
}

/// The jobs for a source that is a directory of this repository.
fn jobs_in(directory: String, source: &Value, deployment: &mut Deployment<'_>) -> Vec<Job> {
    let tree = deployment.scope.tree();
    let source = &match with_overrides(source, &directory, deployment) {
        Ok(source) => source,
        Err(reason) => return vec![deployment.job(Task::impossible(reason, source))],
    };
    miss_unknown_keys(source, deployment);
    if source.get("plugin").is_some_and(|it| !it.is_null()) {
        let pools = tree
            .within(&directory)
            .filter(|it| deployment.scope.names_pools(it));
        let versions = Vec::from_iter(pools.map(|file| format!("{:?}", tree.content(file))));
        let task = Task::impossible(
            "it needs a plugin, and none is run",
            &json!([source, versions]),
        );
        return vec![deployment.unrendered(task, source)];
    }
    // The source's own options choose the tool. Without any, a kustomization comes before a chart.
    let asks_for = |tool: &str| is_set(&source[tool]);
    let is_overlay = tree.kustomization_in(&directory).is_some();
    if tree.is_chart(&directory) && (asks_for("helm") || !(is_overlay || asks_for("directory"))) {
        vec![helm::job(source, Chart::local(&directory), deployment)]
    } else if is_overlay && !asks_for("directory") {
        vec![overlay::job(source, directory, deployment)]
    } else {
        plain_files(&directory, &source["directory"], deployment)
    }
}

/// A source with the overrides that its directory holds, such as those of Image Updater.
fn with_overrides(
    source: &Value,
    directory: &str,
    deployment: &mut Deployment<'_>,
) -> Result<Value, String> {
    let (tree, object) = (deployment.scope.tree(), deployment.object);
    let (name, namespace) = (object.name(), object.namespace().unwrap_or_default());
    let mut merged = source.clone();
    for suffix in [
        String::new(),
        format!("-{name}"),
        format!("-{namespace}_{name}"),
    ] {
        let file = path::child(directory, &format!(".argocd-source{suffix}.yaml"));
        if tree.has(&file) {
            deployment.consulted.insert(file.clone());
            let overrides = Some(tree.value(&file)?).filter(Value::is_object);
            json_patch::merge(&mut merged, &overrides.unwrap_or(json!({})));
        }
    }
    Ok(merged)
}

fn plain_files(directory: &str, options: &Value, deployment: &Deployment<'_>) -> Vec<Job> {
    let tree = deployment.scope.tree();
    let matcher = |key| Some(Glob::new(given(&options[key])?).ok()?.compile_matcher());
    let (include, exclude) = (matcher("include"), matcher("exclude"));
    let is_taken = |name: &str| {
        (options["recurse"] == true || !name.contains('/'))
            && include.as_ref().is_none_or(|it| it.is_match(name))
            && !exclude.as_ref().is_some_and(|it| it.is_match(name))
    };
    let job = |file: &str| {
        if path::has_extension(file, &["jsonnet"]) {
            let named = jsonnet::named(json!([deployment.spec(), file]).to_string());
            let mut job = deployment.job(Task::Named(named));
            deployment.scope.add_reads(&mut job, [&file.to_owned()]);
            return Some(job);
        }
        let is_manifest = is_data_file(file) && tree.may_be_manifest(file);
        is_manifest.then(|| deployment.job(Task::File(file.into())))
    };
    let files = tree.within(directory);
    let files = files.filter(|file| path::below(directory, file).is_some_and(is_taken));
    files.filter_map(job).collect()
}
