//! The two places that a report gets its objects from.

use std::cell::OnceCell;
use std::collections::HashMap;

use poolwarden::{KindInfo, keys};
use serde_json::Value;

use crate::admission::policies::{KUBEWARDEN, POLICY_KINDS, is_poolwardens};
use crate::cluster::installed::Installed;
use crate::cluster::{Cluster, ClusterError, Selection};
use crate::manifest::source::{InputError, Manifest, Source};

pub(crate) trait Objects {
    /// Completes "no runner set … names it".
    const PLACE: &str;

    fn policies(&self) -> Result<Installed, ClusterError>;
    /// Of a kind that is selected by label, only the metadata need be there.
    fn each(&self, kind: &KindInfo<'_>, visit: &mut dyn FnMut(Value)) -> Result<(), ClusterError>;
    /// `None` only if it is known not to exist.
    fn secret(&self, namespace: &str, name: &str) -> Result<Option<Value>, ClusterError>;
}

pub(crate) struct Live<'a> {
    cluster: &'a Cluster,
    namespace: Option<&'a str>,
    /// By namespace and name. One list spares a request for each of them.
    tracked_secrets: OnceCell<HashMap<(String, String), Value>>,
}

impl<'a> Live<'a> {
    pub fn new(cluster: &'a Cluster, namespace: Option<&'a str>) -> Self {
        Self {
            cluster,
            namespace,
            tracked_secrets: OnceCell::new(),
        }
    }

    fn selection(&self, labels: Option<&'a str>) -> Selection<'a> {
        Selection {
            namespace: self.namespace,
            labels,
            is_metadata_only: false,
        }
    }
}

impl Objects for Live<'_> {
    const PLACE: &'static str = "in its namespace";

    fn policies(&self) -> Result<Installed, ClusterError> {
        self.cluster.installed()
    }

    fn each(&self, kind: &KindInfo<'_>, visit: &mut dyn FnMut(Value)) -> Result<(), ClusterError> {
        let Some(collection) = (self.cluster).find_kind(kind.group, kind.kind, &kind.versions)?
        else {
            return Ok(());
        };
        if kind.labels.is_empty() {
            return self.cluster.list(&collection, self.selection(None), visit);
        }
        kind.labels.iter().try_for_each(|label| {
            let selector = match label.value {
                Some(value) => format!("{}={value}", label.key),
                None => label.key.to_owned(),
            };
            let selection = Selection {
                labels: Some(&selector),
                is_metadata_only: true,
                ..self.selection(None)
            };
            self.cluster.list(&collection, selection, visit)
        })
    }

    fn secret(&self, namespace: &str, name: &str) -> Result<Option<Value>, ClusterError> {
        let Some(secrets) = self.cluster.collection("v1", "Secret")? else {
            return Ok(None);
        };
        let tracked = self.tracked_secrets.get_or_init(|| {
            let mut tracked = HashMap::new();
            let selection = self.selection(Some(keys::TRACK_CREDENTIALS));
            // Someone who may not list Secrets may still get this one.
            let _ = self.cluster.list(&secrets, selection, &mut |secret| {
                let text = |key| secret["metadata"][key].as_str().map(str::to_owned);
                tracked.extend(text("namespace").zip(text("name")).map(|key| (key, secret)));
            });
            tracked
        });
        match tracked.get(&(namespace.to_owned(), name.to_owned())) {
            Some(secret) => Ok(Some(secret.clone())),
            None => self.cluster.get(&secrets, namespace, name),
        }
    }
}

/// By namespace and name, so that an object in two dumps counts once.
type ByName<'a> = HashMap<(&'a str, &'a str), Manifest<'a>>;

pub(crate) struct Dump<'a> {
    /// By group and kind.
    by_kind: HashMap<(&'a str, &'a str), ByName<'a>>,
    namespace: Option<&'a str>,
}

impl<'a> Dump<'a> {
    pub fn new(sources: &'a [Source], namespace: Option<&'a str>) -> Result<Self, InputError> {
        let mut by_kind: HashMap<_, HashMap<_, _>> = HashMap::new();
        for manifest in Manifest::all_in(sources)? {
            let of_kind = by_kind.entry((manifest.group(), manifest.kind));
            let key = (manifest.namespace.unwrap_or_default(), manifest.name);
            of_kind.or_default().insert(key, manifest);
        }
        Ok(Self { by_kind, namespace })
    }

    fn of_kind(&self, group: &'a str, kind: &'a str) -> impl Iterator<Item = &Manifest<'a>> {
        let found = self.by_kind.get(&(group, kind));
        found.into_iter().flat_map(HashMap::values)
    }
}

fn stored(manifest: &Manifest<'_>) -> Value {
    manifest.sent_to(manifest.namespace)
}

impl Objects for Dump<'_> {
    const PLACE: &'static str = "in this dump";

    fn policies(&self) -> Result<Installed, ClusterError> {
        let mut all =
            Vec::from_iter((POLICY_KINDS.iter()).flat_map(|kind| self.of_kind(KUBEWARDEN, kind)));
        all.sort_by_key(|policy| (policy.namespace, policy.name));
        let ours = Vec::from_iter(all.into_iter().map(stored).filter(is_poolwardens));
        let source = || Source::of_objects("the dump's policies", &ours);
        Ok(Installed {
            policies: (!ours.is_empty()).then(source).transpose()?,
            without_namespaced: None,
        })
    }

    fn each(&self, kind: &KindInfo<'_>, visit: &mut dyn FnMut(Value)) -> Result<(), ClusterError> {
        let is_elsewhere = |manifest: &Manifest<'_>| {
            let both = self.namespace.zip(manifest.namespace);
            both.is_some_and(|(wanted, own)| wanted != own)
        };
        let is_kind = |(group, name): &(&str, &str)| *group == kind.group && *name == kind.kind;
        let of_kind = self.by_kind.iter().filter(|(key, _)| is_kind(key));
        let manifests = of_kind.flat_map(|(_, manifests)| manifests.values());
        manifests
            .filter(|manifest| !is_elsewhere(manifest))
            .for_each(|manifest| visit(stored(manifest)));
        Ok(())
    }

    fn secret(&self, namespace: &str, name: &str) -> Result<Option<Value>, ClusterError> {
        let secrets = self.by_kind.get(&("", "Secret"));
        match secrets.and_then(|secrets| secrets.get(&(namespace, name))) {
            Some(secret) => Ok(Some(stored(secret))),
            None => Err(ClusterError::Failed("it is not in the dump".into())),
        }
    }
}
