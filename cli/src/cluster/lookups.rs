//! The policy's lookups, made with the user's own rights.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use poolwarden::lookup::{Failure, Lookups, Query, Resource, Snapshot};
use serde_json::Value;

use super::error::ClusterError;
use super::objects::{Address, Objects, Selection, Stored};

/// Asks each question once, however many objects and policies have it.
pub(super) struct LiveLookups {
    source: Rc<dyn Objects>,
    objects: BTreeMap<(Resource, String, String), Result<Vec<u8>, Failure>>,
    /// By namespace, or `None` for all.
    lists: BTreeMap<(Resource, Option<String>), Result<Snapshot, Failure>>,
    failures: Rc<RefCell<Vec<ClusterError>>>,
}

impl LiveLookups {
    pub fn new(source: Rc<dyn Objects>) -> Self {
        Self {
            source,
            objects: BTreeMap::new(),
            lists: BTreeMap::new(),
            failures: Rc::default(),
        }
    }

    /// Fills up as lookups fail. The policy only warns about that, and in the server's terms.
    pub fn failures(&self) -> Rc<RefCell<Vec<ClusterError>>> {
        self.failures.clone()
    }

    fn fail(&self, error: ClusterError) -> Failure {
        self.failures.borrow_mut().push(error);
        Failure::Other
    }

    fn no_such_kind(&self) -> Failure {
        match self.source.is_dump() {
            true => Failure::OutOfSight,
            false => Failure::NotServed,
        }
    }

    fn read_object(
        &self,
        resource: Resource,
        namespace: &str,
        name: &str,
    ) -> Result<Vec<u8>, Failure> {
        let address = Address {
            api_version: resource.api_version(),
            kind: resource.kind(),
            namespace,
            name,
        };
        match self.source.get(address).map_err(|error| self.fail(error))? {
            Stored::Found(object) => Ok(as_asked(object, resource).to_string().into_bytes()),
            Stored::Absent => Err(Failure::NotFound),
            Stored::NoSuchKind => Err(self.no_such_kind()),
        }
    }

    fn read_list(&self, resource: Resource, namespace: Option<&str>) -> Result<Snapshot, Failure> {
        let versions = Vec::from_iter(resource.api_version().rsplit('/').next());
        let selection = Selection::of(resource.group(), resource.kind(), &versions);
        let mut objects = Vec::new();
        let mut keep = |object| objects.push(as_asked(object, resource));
        match self.source.list(selection.within(namespace), &mut keep) {
            Ok(true) => Ok(Snapshot::new(objects)),
            Ok(false) => Err(self.no_such_kind()),
            Err(error) => Err(self.fail(error)),
        }
    }
}

/// A dump may hold another version than the one that the policy asks for.
fn as_asked(mut object: Value, resource: Resource) -> Value {
    object["apiVersion"] = resource.api_version().into();
    object
}

impl Lookups for LiveLookups {
    fn get(&mut self, resource: Resource, namespace: &str, name: &str) -> Result<Vec<u8>, Failure> {
        let key = (resource, namespace.to_owned(), name.to_owned());
        if let Some(known) = self.objects.get(&key) {
            return known.clone();
        }
        let answer = self.read_object(resource, namespace, name);
        self.objects.insert(key, answer.clone());
        answer
    }

    fn list(&mut self, resource: Resource) -> Result<Vec<u8>, Failure> {
        self.select(resource, &Query::default())
    }

    fn select(&mut self, resource: Resource, query: &Query) -> Result<Vec<u8>, Failure> {
        let key = (resource, query.namespace.clone());
        let known = self.lists.remove(&key);
        let mut listed =
            known.unwrap_or_else(|| self.read_list(resource, query.namespace.as_deref()));
        let answer = match &mut listed {
            Ok(snapshot) => snapshot.select(resource, query),
            Err(failure) => Err(*failure),
        };
        self.lists.insert(key, listed);
        answer
    }
}
