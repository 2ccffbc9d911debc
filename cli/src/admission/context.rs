//! What the given context says about the cluster: the objects that lookups see, and the labels
//! of namespaces.

use std::collections::{BTreeSet, HashMap};

use poolwarden::Settings;
use poolwarden::lookup::{Failure, Lookups, Query, Resource, Snapshot};
use serde_json::Value;

use crate::manifest::kinds::Kinds;
use crate::manifest::source::Manifest;

/// The cluster, as far as the input shows it.
pub(crate) struct Context {
    snapshot: Snapshot,
    /// The kinds of which it holds an object.
    pub held: BTreeSet<Resource>,
    listed: BTreeSet<Resource>,
    namespace_labels: HashMap<String, Value>,
    /// A real cluster, which then answers every lookup.
    pub live: Option<Box<dyn Lookups>>,
}

impl Context {
    /// `namespace` is for objects that name none.
    pub fn new(manifests: &[Manifest<'_>], namespace: &str) -> Self {
        // Only built-in kinds can be looked up.
        let kinds = Kinds::of([&Settings::default()].into_iter());
        let mut held = BTreeSet::new();
        let mut objects = Vec::new();
        for manifest in manifests {
            let is_its_kind = |resource: &&Resource| {
                resource.group() == manifest.group() && resource.kind() == manifest.kind
            };
            if let Some(resource) = Resource::ALL.iter().find(is_its_kind) {
                let kind = kinds.find(manifest.group(), manifest.kind);
                let is_cluster_scoped = kind.is_some_and(|kind| kind.is_cluster_scoped);
                let mut object = manifest.sent_to(Some(namespace).filter(|_| !is_cluster_scoped));
                // A server gives every object in the version that a lookup asks for.
                object["apiVersion"] = resource.api_version().into();
                held.insert(*resource);
                objects.push(object);
            }
        }
        let mut context = Self {
            snapshot: Snapshot::new(objects),
            held,
            listed: BTreeSet::new(),
            namespace_labels: HashMap::new(),
            live: None,
        };
        context.learn_namespaces(manifests);
        context
    }

    /// Notes the labels of the Namespaces among `manifests`. The first account of each counts.
    pub fn learn_namespaces(&mut self, manifests: &[Manifest<'_>]) {
        for manifest in manifests {
            if (manifest.group(), manifest.kind) == ("", "Namespace") {
                let labels = manifest.metadata("labels").map(|labels| labels.to_value());
                (self.namespace_labels.entry(manifest.name.into()))
                    .or_insert(labels.unwrap_or_default());
            }
        }
    }

    /// `None` if no Namespace of that name was seen.
    pub fn labels_of(&self, namespace: &str) -> Option<&Value> {
        self.namespace_labels.get(namespace)
    }

    /// The kinds that a rule listed, and of which there is no object at all.
    pub fn listed_in_vain(&self) -> impl Iterator<Item = Resource> {
        self.listed.difference(&self.held).copied()
    }
}

impl Lookups for Context {
    fn get(&mut self, resource: Resource, namespace: &str, name: &str) -> Result<Vec<u8>, Failure> {
        match &mut self.live {
            Some(live) => live.get(resource, namespace, name),
            None => self.snapshot.get(resource, namespace, name),
        }
    }

    fn list(&mut self, resource: Resource) -> Result<Vec<u8>, Failure> {
        self.select(resource, &Query::default())
    }

    fn select(&mut self, resource: Resource, query: &Query) -> Result<Vec<u8>, Failure> {
        if let Some(live) = &mut self.live {
            return live.select(resource, query);
        }
        self.listed.insert(resource);
        self.snapshot.select(resource, query)
    }
}
