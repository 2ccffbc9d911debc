//! Argo CD's ApplicationSet. It gives an Application for each set of parameters that its generators
//! find. One whose parameters only Argo CD can know is named.

use serde_json::{Value, json};

use super::generators::{Generators, Parameters, Unknown};
use super::template::Style;
use super::{application, git_generator};
use crate::forms::Form;
use crate::forms::engine::{Deployment, Job, Named, Task, is_set, lay_over};
use crate::manifest::recognise::DIFF;
use crate::render::job::{given, text};
use crate::repository::files::is_data_file;
use crate::repository::kustomization::items;
use crate::repository::{Mentions, path};

/// First the keys that are applied here, then those that do not bear on what is rendered.
const KNOWN_KEYS: &str = "generators template templatePatch goTemplate goTemplateOptions \
    applyNestedSelectors syncPolicy strategy preservedFields ignoreApplicationDifferences";

pub(crate) struct ApplicationSet;

impl Form for ApplicationSet {
    fn recognises(&self, group: &str, kind: &str) -> bool {
        (group, kind) == ("argoproj.io", "ApplicationSet")
    }

    fn expand(&self, deployment: &mut Deployment<'_>) -> Vec<Job> {
        let spec = deployment.spec();
        deployment.miss_unknown_keys(&deployment.object.title(), "spec", spec, KNOWN_KEYS);
        deployment.pin_revision(&git_generator::pinned_revisions(&spec["generators"]).into());
        deployment.setting.namespace = deployment.object.namespace().map(str::to_owned);
        let style = Style::of(spec, deployment.scope.tree());
        let mut jobs = Vec::new();
        for generator in items(&spec["generators"]) {
            let mut template = spec["template"].clone();
            let kinds = generator.as_object().into_iter().flat_map(|it| it.values());
            for own in kinds.filter_map(|it| it.get("template")) {
                lay_over(&mut template, &without_empty(own));
            }
            let mut generators = Generators {
                style: &style,
                deployment,
            };
            for parameters in generators.parameters(generator) {
                deployment.consulted.clone_from(&parameters.files);
                jobs.push(job(&template, parameters, &style, deployment));
            }
        }
        jobs
    }
}

/// A generator's template must have some keys, and leaves those empty that it does not mean to set.
fn without_empty(value: &Value) -> Value {
    let Value::Object(fields) = value else {
        return value.clone();
    };
    let set = fields.iter().filter(|(_, value)| is_set(value));
    set.map(|(key, it)| (key.clone(), without_empty(it)))
        .collect()
}

fn job(
    template: &Value,
    parameters: Parameters,
    style: &Style<'_>,
    deployment: &Deployment<'_>,
) -> Job {
    let patch = text(&deployment.spec()["templatePatch"]);
    let values = &parameters.values;
    let unknown = match parameters.unknown {
        Some(unknown) => unknown,
        None => match application(template, &patch, values, style) {
            Ok(application) => return deployment.job(Task::Generated(application.to_string())),
            Err(error) => Unknown {
                reason: format!("its template cannot be evaluated: {error}"),
                cause: values.clone(),
            },
        },
    };
    let spec = style.fill_known(&template["spec"], values);
    let patch = style.fill_known(&patch.into(), values);
    unrendered(&spec, &patch, unknown, deployment)
}

fn application(
    template: &Value,
    patch: &str,
    parameters: &Value,
    style: &Style<'_>,
) -> Result<Value, String> {
    let mut application = json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "Application"});
    let patch = style.fill(&patch.into(), parameters)?;
    let patch = (style.tree.value_in("", text(&patch).as_bytes()))
        .map_err(|_| "its templatePatch gives no YAML")?;
    for part in [style.fill(template, parameters)?, patch] {
        if part.is_object() {
            json_patch::merge(&mut application, &part);
        }
    }
    match given(&application["metadata"]["name"]) {
        Some(_) => Ok(application),
        None => Err("it gives an Application without a name".into()),
    }
}

/// The job for Applications whose spec is known only in part. It reads whatever the rest can mean.
fn unrendered(spec: &Value, patch: &Value, unknown: Unknown, deployment: &Deployment<'_>) -> Job {
    let (scope, tree) = (deployment.scope, deployment.scope.tree());
    let sources = application::sources(spec);
    let is_remote = |source: &Value| {
        let place = json!({"path": source["path"]}).to_string();
        let is_elsewhere = || Mentions::of_deployer(&place, tree).files(tree).is_empty();
        application::is_from_registry(source) || (is_set(&source["path"]) && is_elsewhere())
    };
    let mut job = deployment.job(Task::Named(Named {
        reason: unknown.reason,
        command: format!("{DIFF} --values FILE --set KEY=VALUE"),
        description: json!([spec, patch, unknown.cause]).to_string(),
        has_remote_parts: sources.iter().any(is_remote),
    }));
    // The URL of a repository is no path, whatever its variables may mean.
    let mut sources = sources.to_vec();
    (sources.iter_mut().filter_map(Value::as_object_mut)).for_each(|it| drop(it.remove("repoURL")));
    let mut files = Mentions::of_deployer(&json!([sources, patch]).to_string(), tree).files(tree);
    files.retain(|file| is_data_file(file) || path::has_extension(file, &["jsonnet"]));
    scope.add_reads(&mut job, &files);
    job
}
