//! What is known of the cluster apart from the changes themselves.

use std::collections::{BTreeSet, HashMap};

use poolwarden::lookup::{Lookups, Resource, Snapshot};
use serde_json::Value;

use super::request::{DEFAULT_NAMESPACE, Requester};
use crate::manifest::kinds::Kinds;
use crate::manifest::source::{InputError, Manifest, Source};

/// The cluster that the changes go to, and who sends them.
pub(crate) struct World {
    pub(super) rest: Rest,
    /// For objects that name none.
    pub(super) namespace: Option<String>,
    pub(super) requester: Requester,
    pub(super) namespace_labels: HashMap<String, Value>,
}

/// The objects that are not among the changes.
pub(super) enum Rest {
    Unknown,
    Context(Context),
    Live(Box<dyn Lookups>),
}

/// The objects of `--context`. What is not among them does not exist.
pub(super) struct Context {
    pub snapshot: Snapshot,
    /// The kinds of which it holds an object.
    pub held: BTreeSet<Resource>,
    /// The name of its first file, if it holds no object at all.
    pub empty_file: Option<String>,
    pub has_only_namespaces: bool,
}

impl World {
    /// With a `live` cluster, the context gives only the labels of namespaces.
    pub(super) fn new(
        context: Option<&[Source]>,
        live: Option<Box<dyn Lookups>>,
        namespace: Option<&str>,
    ) -> Result<Self, InputError> {
        let manifests = Manifest::all_in(context.unwrap_or_default())?;
        let mut namespace_labels = HashMap::new();
        for (name, labels) in manifests.iter().filter_map(labels_of_namespace) {
            namespace_labels.entry(name.to_owned()).or_insert(labels);
        }
        let rest = match (live, context) {
            (Some(live), _) => Rest::Live(live),
            (None, Some(sources)) => Rest::Context(Context::new(sources, &manifests, namespace)),
            (None, None) => Rest::Unknown,
        };
        Ok(Self {
            rest,
            namespace: namespace.map(str::to_owned),
            requester: Requester::default(),
            namespace_labels,
        })
    }

    pub(super) fn kinds_in_context(&self) -> Vec<Resource> {
        match &self.rest {
            Rest::Context(context) => context.held.iter().copied().collect(),
            _ => Vec::new(),
        }
    }
}

impl Context {
    fn new(sources: &[Source], manifests: &[Manifest<'_>], namespace: Option<&str>) -> Self {
        let kinds = Kinds::built_in();
        let (mut held, mut objects) = (BTreeSet::new(), Vec::new());
        for manifest in manifests {
            if let Some(resource) = resource_of(manifest) {
                let namespace = namespace.unwrap_or(DEFAULT_NAMESPACE);
                let object = manifest.sent_to(kinds.namespace_for(manifest, namespace));
                objects.push(as_served(object, resource));
                held.insert(resource);
            }
        }
        let first_file = sources.first().map_or("", Source::name);
        Self {
            snapshot: Snapshot::new(objects),
            held,
            empty_file: manifests.is_empty().then(|| first_file.to_owned()),
            has_only_namespaces: manifests.iter().all(|it| it.kind == "Namespace"),
        }
    }
}

/// The lookup that can find this object.
pub(super) fn resource_of(manifest: &Manifest<'_>) -> Option<Resource> {
    let mut all = Resource::ALL.iter().copied();
    all.find(|resource| resource.kind() == manifest.kind && resource.group() == manifest.group())
}

/// A server gives every object in the version that a lookup asks for.
pub(super) fn as_served(mut object: Value, resource: Resource) -> Value {
    object["apiVersion"] = resource.api_version().into();
    object
}

/// The name and the labels, if the object is a Namespace.
pub(super) fn labels_of_namespace<'a>(manifest: &Manifest<'a>) -> Option<(&'a str, Value)> {
    ((manifest.group(), manifest.kind) == ("", "Namespace")).then(|| {
        let labels = manifest.metadata("labels").map(|labels| labels.to_value());
        (manifest.name, labels.unwrap_or_default())
    })
}
