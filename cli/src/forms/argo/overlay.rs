//! A source of an Application that is a kustomization.

use serde_json::{Map, Value, json};

use super::environment;
use crate::forms::engine::{Deployment, Job, Task, is_set};
use crate::forms::kustomize;
use crate::render::job::{Overlay, text};
use crate::repository::Tree;
use crate::repository::kustomization::items;

/// The options that are fields of a kustomization as they are.
const SAME: [&str; 6] = [
    "namePrefix",
    "nameSuffix",
    "namespace",
    "commonAnnotations",
    "patches",
    "components",
];

pub(super) fn job(source: &Value, directory: String, deployment: &mut Deployment<'_>) -> Job {
    let (options, tree) = (&source["kustomize"], deployment.scope.tree());
    let mut expand = |value: &Value| environment::expand(&text(value), source, deployment);
    let mut expand_map = |key: &str| {
        let entries = options[key].as_object().into_iter().flatten();
        Value::from_iter(entries.map(|(key, value)| (key.clone(), expand(value))))
    };
    let mut edits = Map::from_iter(SAME.map(|key| (key.into(), options[key].clone())));
    if options["commonAnnotationsEnvsubst"] == true {
        edits.insert("commonAnnotations".into(), expand_map("commonAnnotations"));
    }
    if is_set(&options["commonLabels"]) {
        let labels = json!([{
            "pairs": expand_map("commonLabels"),
            "includeSelectors": options["labelWithoutSelector"] != true,
            "includeTemplates": options["labelIncludeTemplates"] == true,
        }]);
        edits.insert("labels".into(), labels);
    }
    let images = items(&options["images"]).iter();
    let images = images.map(|it| image(&expand(it), &directory, tree));
    edits.insert("images".into(), images.collect());
    // Argo CD also takes a count in quotes.
    let replicas = items(&options["replicas"]).iter().map(|entry| {
        let count = text(&entry["count"]).parse::<u64>().map(Value::from);
        json!({"name": entry["name"], "count": count.unwrap_or(entry["count"].clone())})
    });
    edits.insert("replicas".into(), replicas.collect());
    if options["ignoreMissingComponents"] == true {
        kustomize::drop_missing_components(&mut edits, &directory, tree);
    }
    edits.retain(|_, value| is_set(value));
    deployment.job(Task::Overlay(Overlay {
        directory,
        edits,
        capabilities: deployment.scope.capabilities(options),
    }))
}

/// An entry of `images` from `[NAME=]IMAGE[:TAG][@DIGEST]`. A `*` keeps the overlay's own part.
fn image(written: &str, directory: &str, tree: &Tree) -> Value {
    let (name, new) = written.split_once('=').unzip();
    let new = new.unwrap_or(written);
    let (new, digest) = new.split_once('@').unwrap_or((new, ""));
    let (new, tag) =
        (new.rsplit_once(':').filter(|(_, tag)| !tag.contains('/'))).unwrap_or((new, ""));
    let mut image = json!({"name": name.unwrap_or(new)});
    for (key, part) in [("newName", new), ("newTag", tag), ("digest", digest)] {
        image[key] = match part {
            "*" => kustomize::own_image(&image["name"], directory, tree)[key].take(),
            _ => part.into(),
        };
    }
    image
}
