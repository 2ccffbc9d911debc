//! The policy's lookups, made with the user's own rights.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use poolwarden::lookup::{Failure, Lookups, Query, Resource, Snapshot};

use super::{Cluster, ClusterError, Collection, Selection};

/// Asks the cluster each question once, however many objects and policies have it.
pub(super) struct LiveLookups {
    cluster: Rc<Cluster>,
    objects: BTreeMap<(Resource, String, String), Result<Vec<u8>, Failure>>,
    /// By namespace, or `None` for all.
    lists: BTreeMap<(Resource, Option<String>), Result<Snapshot, Failure>>,
    failures: Rc<RefCell<Vec<ClusterError>>>,
}

impl LiveLookups {
    pub fn new(cluster: Rc<Cluster>) -> Self {
        Self {
            cluster,
            objects: BTreeMap::new(),
            lists: BTreeMap::new(),
            failures: Rc::default(),
        }
    }

    /// Fills up as lookups fail. The policy only warns about that, and in the server's terms.
    pub fn failures(&self) -> Rc<RefCell<Vec<ClusterError>>> {
        self.failures.clone()
    }

    fn ask<T>(
        &self,
        resource: Resource,
        read: impl FnOnce(&Collection) -> Result<T, ClusterError>,
    ) -> Result<T, Failure> {
        let collection = self
            .cluster
            .collection(resource.api_version(), resource.kind());
        let answer = collection.and_then(|served| served.as_ref().map(read).transpose());
        let answer = answer.map_err(|error| {
            self.failures.borrow_mut().push(error);
            Failure::Other
        });
        answer?.ok_or(Failure::NotServed)
    }
}

impl Lookups for LiveLookups {
    fn get(&mut self, resource: Resource, namespace: &str, name: &str) -> Result<Vec<u8>, Failure> {
        let key = (resource, namespace.to_owned(), name.to_owned());
        if let Some(known) = self.objects.get(&key) {
            return known.clone();
        }
        let object = self.ask(resource, |collection| {
            self.cluster.get(collection, namespace, name)
        });
        let answer =
            object.and_then(|object| Ok(object.ok_or(Failure::NotFound)?.to_string().into_bytes()));
        self.objects.insert(key, answer.clone());
        answer
    }

    fn list(&mut self, resource: Resource) -> Result<Vec<u8>, Failure> {
        self.select(resource, &Query::default())
    }

    fn select(&mut self, resource: Resource, query: &Query) -> Result<Vec<u8>, Failure> {
        let key = (resource, query.namespace.clone());
        let mut listed = self.lists.remove(&key).unwrap_or_else(|| {
            self.ask(resource, |collection| {
                let selection = Selection {
                    namespace: query.namespace.as_deref(),
                    ..Selection::default()
                };
                let mut objects = Vec::new();
                (self.cluster).list(collection, selection, &mut |object| objects.push(object))?;
                Ok(Snapshot::new(objects))
            })
        });
        let answer = match &mut listed {
            Ok(snapshot) => snapshot.select(resource, query),
            Err(failure) => Err(*failure),
        };
        self.lists.insert(key, listed);
        answer
    }
}
