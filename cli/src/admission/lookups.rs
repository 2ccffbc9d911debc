//! Answers the policy's lookups with the cluster as it will be once the changes are applied: from
//! the other objects of the same environment, and then from the context or the live cluster.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use poolwarden::lookup::{Failure, Lookups, Query, Resource, Snapshot};
use serde_json::{Value, json};

use super::request::DEFAULT_NAMESPACE;
use super::server;
use super::world::{Rest, World, as_served, labels_of_namespace, resource_of};
use crate::manifest::change::Change;
use crate::manifest::key_of;
use crate::manifest::kinds::Kinds;

/// Namespace and name.
type Address = (String, String);

/// The changes that go to one cluster.
#[derive(Default)]
pub(super) struct Environment<'c> {
    changes: BTreeMap<Resource, Vec<&'c Change<'c>>>,
    /// Made when a kind is first asked for, which most never are.
    applied: BTreeMap<Resource, Applied>,
    namespace_labels: HashMap<&'c str, Value>,
}

/// What the changes make of the objects of one kind.
struct Applied {
    snapshot: Snapshot,
    fates: HashMap<Address, Fate>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Created,
    Kept,
    Deleted,
}

impl<'c> Environment<'c> {
    pub fn add(&mut self, change: &'c Change<'c>) {
        let manifest = change.subject();
        if let Some((name, labels)) = labels_of_namespace(manifest) {
            self.namespace_labels.entry(name).or_insert(labels);
        }
        // What SOPS has encrypted says nothing about the content that the cluster gets.
        let is_encrypted = manifest.node.get("sops").is_some();
        if let Some(resource) = resource_of(manifest).filter(|_| !is_encrypted) {
            self.changes.entry(resource).or_default().push(change);
        }
    }

    fn applied(&mut self, resource: Resource, namespace: Option<&str>) -> Option<&mut Applied> {
        let changes = self.changes.get(&resource)?;
        let apply = || Applied::new(resource, changes, namespace);
        Some(self.applied.entry(resource).or_insert_with(apply))
    }
}

impl Applied {
    fn new(resource: Resource, changes: &[&Change<'_>], given_namespace: Option<&str>) -> Self {
        let (mut objects, mut fates) = (Vec::new(), HashMap::new());
        for change in changes {
            let namespace = change
                .namespace(given_namespace)
                .unwrap_or(DEFAULT_NAMESPACE);
            let namespace = Kinds::built_in().namespace_for(change.subject(), namespace);
            let mut object = change.subject().sent_to(namespace);
            if change.new.is_none() {
                // An object that moves between files is deleted and created, and stays.
                fates.entry(key_of(&object)).or_insert(Fate::Deleted);
                continue;
            }
            let mut old = change.old.as_ref().map(|old| old.sent_to(namespace));
            server::prepare(&mut object, old.as_mut());
            let is_created = change.is_applied && old.is_none();
            let fate = if is_created {
                Fate::Created
            } else {
                Fate::Kept
            };
            fates.insert(key_of(&object), fate);
            objects.push(as_served(object, resource));
        }
        Self {
            snapshot: Snapshot::new(objects),
            fates,
        }
    }
}

/// The lookups of one request, and what came of them.
pub(super) struct Answers<'w, 'c> {
    world: &'w mut World,
    environment: &'w mut Environment<'c>,
    /// Whether some list showed objects, or a live cluster showed that there are none.
    pub has_listed: bool,
    /// The kinds that were listed, and of which neither the changes nor the context have any.
    pub listed_in_vain: BTreeSet<Resource>,
}

impl<'w, 'c> Answers<'w, 'c> {
    pub fn new(world: &'w mut World, environment: &'w mut Environment<'c>) -> Self {
        Self {
            world,
            environment,
            has_listed: false,
            listed_in_vain: BTreeSet::new(),
        }
    }

    /// `None` if no Namespace of that name was seen.
    pub fn labels_of(&self, namespace: &str) -> Option<&Value> {
        let stored = self.world.namespace_labels.get(namespace);
        stored.or(self.environment.namespace_labels.get(namespace))
    }
}

impl Rest {
    fn lookups(&mut self) -> Result<&mut dyn Lookups, Failure> {
        match self {
            Rest::Unknown => Err(Failure::OutOfSight),
            Rest::Context(context) => Ok(&mut context.snapshot),
            Rest::Live(live) => Ok(&mut **live),
        }
    }
}

impl Lookups for Answers<'_, '_> {
    fn get(&mut self, resource: Resource, namespace: &str, name: &str) -> Result<Vec<u8>, Failure> {
        let World { rest, .. } = self.world;
        let stored = rest
            .lookups()
            .and_then(|it| it.get(resource, namespace, name));
        let at = (namespace.to_owned(), name.to_owned());
        let applied = (self.environment).applied(resource, self.world.namespace.as_deref());
        let Some(applied) = applied.filter(|applied| applied.fates.contains_key(&at)) else {
            return stored;
        };
        let mut object = parse(&applied.snapshot.get(resource, namespace, name)?)?;
        if let Ok(stored) = stored {
            keep_state(&mut object, &parse(&stored)?);
        }
        Ok(object.to_string().into_bytes())
    }

    fn list(&mut self, resource: Resource) -> Result<Vec<u8>, Failure> {
        self.select(resource, &Query::default())
    }

    fn select(&mut self, resource: Resource, query: &Query) -> Result<Vec<u8>, Failure> {
        let World {
            rest, namespace, ..
        } = self.world;
        let mut found = BTreeMap::new();
        if let Ok(stored) = rest.lookups() {
            found = items(&stored.select(resource, query)?)?;
        }
        if let Some(applied) = self.environment.applied(resource, namespace.as_deref()) {
            let mut changed = items(&applied.snapshot.select(resource, query)?)?;
            changed.retain(|at, object| match found.get(at) {
                Some(stored) => {
                    keep_state(object, stored);
                    true
                }
                // A pool that is only now created has no members that another change could reach.
                None => applied.fates.get(at) != Some(&Fate::Created),
            });
            found.retain(|at, _| !applied.fates.contains_key(at));
            found.extend(changed);
        } else if matches!(rest, Rest::Context(context) if !context.held.contains(&resource)) {
            self.listed_in_vain.insert(resource);
        }
        if found.is_empty() && matches!(rest, Rest::Unknown) {
            return Err(Failure::OutOfSight);
        }
        self.has_listed |= !found.is_empty() || matches!(rest, Rest::Live(_));
        let list = json!({"items": Vec::from_iter(found.into_values())});
        Ok(list.to_string().into_bytes())
    }
}

/// Applying a manifest changes neither the uid of the stored object nor its status, which has
/// the number of its members.
fn keep_state(object: &mut Value, stored: &Value) {
    if !stored["status"].is_null() {
        object["status"] = stored["status"].clone();
    }
    if let (Some(metadata), Some(uid)) = (
        object["metadata"].as_object_mut(),
        stored["metadata"].get("uid"),
    ) {
        metadata.insert("uid".into(), uid.clone());
    }
}

fn parse(json: &[u8]) -> Result<Value, Failure> {
    serde_json::from_slice(json).map_err(|_| Failure::Garbled)
}

fn items(list: &[u8]) -> Result<BTreeMap<Address, Value>, Failure> {
    match parse(list)?.get_mut("items").map(Value::take) {
        Some(Value::Array(items)) => Ok(items.into_iter().map(|it| (key_of(&it), it)).collect()),
        _ => Err(Failure::Garbled),
    }
}
