//! Finds the ConfigMaps, Secrets and sources that Flux's objects name.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, PoisonError};

use serde_json::Value;

use super::walk::Walker;
use super::{Rendered, Scope};
use crate::render::Renderer;
use crate::render::job::{given, text};
use crate::repository::kustomization::items;
use crate::repository::{Facts, Index};

type ByKindAndName = HashMap<(String, String), Vec<Arc<Rendered>>>;

/// The suppliers of one revision. They are rendered when they are first asked for.
pub(crate) struct Suppliers<'a> {
    pub scope: Scope<'a>,
    pub renderer: &'a Renderer,
    /// The names of those that differ between the revisions.
    changed: &'a BTreeSet<String>,
    /// The way to a supplier can need others. Those are sought only nearby, so that it ends.
    may_search: bool,
    found: Mutex<ByKindAndName>,
}

impl<'a> Suppliers<'a> {
    pub fn new(scope: Scope<'a>, renderer: &'a Renderer, changed: &'a BTreeSet<String>) -> Self {
        Self {
            scope,
            renderer,
            changed,
            may_search: true,
            found: Mutex::default(),
        }
    }

    pub fn has_changed(&self, name: &str) -> bool {
        self.changed.contains(name)
    }

    /// Whether any `name` within a value is that of a supplier which changed.
    pub fn are_changed_in(&self, value: &Value) -> bool {
        match value {
            Value::Object(fields) => fields.iter().any(|(key, value)| {
                (key == "name" && self.has_changed(&text(value))) || self.are_changed_in(value)
            }),
            _ => items(value).iter().any(|item| self.are_changed_in(item)),
        }
    }

    /// What `reference` means in the cluster that `from` goes to.
    pub fn find(&self, reference: &Value, from: &Rendered) -> Option<Arc<Rendered>> {
        let (kind, name) = (text(&reference["kind"]), text(&reference["name"]));
        let namespace = given(&reference["namespace"]).or(from.namespace());
        let is_meant = |it: &Arc<Rendered>| {
            (it.kind(), it.name()) == (&*kind, &*name)
                && (namespace.zip(it.namespace())).is_none_or(|(one, other)| one == other)
        };
        let mut nearby = from.lineage().flat_map(Rendered::siblings);
        if let Some(found) = nearby.find(is_meant) {
            return Some(found);
        }
        let mut candidates = self.anywhere(&kind, &name);
        candidates.retain(is_meant);
        // Clusters have namesakes, and each keeps its files together.
        let home = from.job.chain().last()?.entry().unwrap_or_default();
        let closeness = |it: &Arc<Rendered>| {
            let theirs = it.job.chain().last().and_then(|root| root.entry());
            let parts = home.split('/').zip(theirs.unwrap_or_default().split('/'));
            (
                theirs == Some(home),
                parts.take_while(|(one, other)| one == other).count(),
            )
        };
        let best = candidates.iter().map(closeness).max()?;
        candidates.retain(|it| closeness(it) == best);
        let first = candidates.first()?;
        (candidates.iter().all(|it| it.value == first.value)).then(|| first.clone())
    }

    fn anywhere(&self, kind: &str, name: &str) -> Vec<Arc<Rendered>> {
        let found = || self.found.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (kind.to_owned(), name.to_owned());
        if let Some(known) = found().get(&key) {
            return known.clone();
        } else if !self.may_search || name.is_empty() {
            return Vec::new();
        }
        let index = self.scope.index();
        let files = index.files().filter(|it| self.defines(*it, kind, name));
        let nearby = Walker {
            wants_scale_sets: false,
            reach: &Index::reach(&[index], files.map(|(file, _)| file.to_owned())),
            suppliers: Suppliers {
                may_search: false,
                ..Self::new(self.scope, self.renderer, self.changed)
            },
        };
        let mut objects = nearby.explore().objects;
        objects.retain(|it| (it.kind(), it.name()) == (kind, name));
        found().insert(key, objects.clone());
        objects
    }

    fn defines(&self, (file, facts): (&str, &Facts), kind: &str, name: &str) -> bool {
        let generators = match kind {
            "Secret" => "secretGenerator",
            _ => "configMapGenerator",
        };
        // Every release that refers to the supplier has its name too, and need not be parsed.
        let text = &facts.text;
        let has_api = match kind {
            "ConfigMap" | "Secret" => {
                let mut versions = text.match_indices("v1");
                text.contains(generators) || versions.any(|(at, _)| !text[..at].ends_with('/'))
            }
            _ => text.contains("source.toolkit.fluxcd.io"),
        };
        let source = (has_api && text.contains(name)).then(|| self.scope.tree().source(file));
        let Some(Ok(source)) = source else {
            return false;
        };
        source.stream.roots().map(|root| root.to_value()).any(|it| {
            (it["kind"] == kind && it["metadata"]["name"] == name)
                || items(&it[generators]).iter().any(|it| it["name"] == name)
        })
    }
}
