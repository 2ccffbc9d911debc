//! A kustomization that nothing else includes or deploys.

use serde_json::{Map, Value};

use super::Form;
use super::engine::{Job, Scope, Task};
use crate::render::job::{Overlay, text};
use crate::repository::{Tree, kustomization, path};

pub(super) struct Kustomize;

impl Form for Kustomize {
    fn roots(&self, file: &str, scope: &Scope<'_>) -> Option<Vec<Job>> {
        let value = kustomization::is_file_name(file).then(|| scope.tree().value(file))?;
        let value = value.unwrap_or_default();
        // Flux's Kustomization is sometimes saved under kustomize's file name.
        if value.get("spec").is_some() {
            return None;
        } else if value["kind"] == "Component" {
            return Some(Vec::new());
        }
        let directory = path::parent(file);
        let task = Task::Overlay(Overlay {
            directory: directory.into(),
            capabilities: scope.capabilities(&Value::Null),
            ..Overlay::default()
        });
        let name = path::shown(directory);
        Some(vec![scope.root(file, "overlay", name, task)])
    }
}

/// Whether a kustomization differs between the revisions in what it does to its resources, and
/// not only in which it lists.
pub(super) fn changes_its_edits(file: &str, scope: &Scope<'_>) -> bool {
    let edits = |scope: &Scope<'_>| {
        let mut value = scope.tree().value(file).unwrap_or_default();
        (value.as_object_mut()).and_then(|fields| fields.remove("resources"));
        value
    };
    edits(scope) != edits(&scope.other())
}

/// The entry of `images` that an overlay itself has under this name.
pub(super) fn own_image(name: &Value, directory: &str, tree: &Tree) -> Value {
    let own = (tree.kustomization_in(directory)).and_then(|file| tree.value(&file).ok());
    let own = own.unwrap_or_default();
    let mut images = kustomization::items(&own["images"]).iter();
    (images.find(|it| it["name"] == *name).cloned()).unwrap_or_default()
}

/// Takes the components that the repository lacks out of a deployer's edits.
pub(super) fn drop_missing_components(
    edits: &mut Map<String, Value>,
    directory: &str,
    tree: &Tree,
) {
    if let Some(Value::Array(components)) = edits.get_mut("components") {
        components.retain(|it| path::join(directory, &text(it)).is_some_and(|it| tree.exists(&it)));
    }
}
