//! Lookups without a cluster.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::lookups::{Failure, Lookups, Query};
use super::resource::{Resource, group_of};
use crate::json::{self, Json, Plan};

/// Namespace and name.
type Address = (String, String);
/// The objects of a kind by each text at or below one path, and by namespace.
type Index = BTreeMap<String, BTreeMap<String, BTreeSet<Address>>>;

/// Answers lookups from a fixed set of objects. What is not among them does not exist.
#[derive(Debug, Clone, Default)]
pub struct Snapshot {
    objects: BTreeMap<Resource, BTreeMap<Address, String>>,
    /// The objects of all other kinds, by API group and kind.
    others: BTreeMap<(String, String), Vec<String>>,
    /// Made on first use, so that judging many objects does not read each list many times.
    indexes: BTreeMap<(Resource, &'static str), Index>,
}

impl Snapshot {
    /// An object counts in any version of its API, as it does on a server.
    pub fn new(objects: Vec<Value>) -> Self {
        let mut snapshot = Snapshot::default();
        for object in objects {
            let text = |pointer| {
                let value = object.pointer(pointer).and_then(Value::as_str);
                value.unwrap_or_default().to_owned()
            };
            let (kind, api_version) = (text("/kind"), text("/apiVersion"));
            let group = group_of(&api_version);
            let resource = Resource::ALL
                .iter()
                .find(|resource| resource.kind() == kind && resource.group() == group);
            if let Some(resource) = resource {
                let address = (text("/metadata/namespace"), text("/metadata/name"));
                let of_kind = snapshot.objects.entry(*resource).or_default();
                of_kind.insert(address, object.to_string());
            } else {
                let of_kind = snapshot.others.entry((group.to_owned(), kind)).or_default();
                of_kind.push(object.to_string());
            }
        }
        snapshot
    }
}

impl Lookups for Snapshot {
    fn get(&mut self, resource: Resource, namespace: &str, name: &str) -> Result<Vec<u8>, Failure> {
        let of_kind = self.objects.entry(resource).or_default();
        let object = of_kind.get(&(namespace.to_owned(), name.to_owned()));
        object
            .map(|json| json.clone().into_bytes())
            .ok_or(Failure::NotFound)
    }

    fn list(&mut self, resource: Resource) -> Result<Vec<u8>, Failure> {
        Ok(as_list(self.objects.entry(resource).or_default().values()))
    }

    fn list_declared(&mut self, api_version: &str, kind: &str) -> Result<Vec<u8>, Failure> {
        let name = (group_of(api_version).to_owned(), kind.to_owned());
        Ok(as_list(self.others.entry(name).or_default().iter()))
    }

    fn select(&mut self, resource: Resource, query: &Query) -> Result<Vec<u8>, Failure> {
        let objects = self.objects.entry(resource).or_default();
        let mention = query.mention.clone().map(|name| ("spec", name));
        // Every object is filed under the empty text, so a query without a condition finds them all.
        let (path, value) = query
            .field
            .clone()
            .or(mention)
            .unwrap_or(("kind", String::new()));
        let index = self.indexes.entry((resource, path));
        let index = index.or_insert_with(|| index_by(path, objects));
        let by_namespace = index.entry(value).or_default();
        let addresses: Vec<_> = match &query.namespace {
            Some(namespace) => by_namespace.get(namespace).into_iter().flatten().collect(),
            None => by_namespace.values().flatten().collect(),
        };
        let found = addresses.into_iter().filter_map(|at| objects.get(at));
        Ok(as_list(found))
    }
}

fn index_by(path: &str, objects: &BTreeMap<Address, String>) -> Index {
    let mut index = Index::new();
    for (address @ (namespace, name), text) in objects {
        let object = json::parse(text, Plan::Tree).unwrap_or_default();
        let mut texts = vec!["", name];
        collect_texts(object.at(path), &mut texts);
        for text in texts {
            let by_namespace = index.entry(text.to_owned()).or_default();
            let addresses = by_namespace.entry(namespace.clone()).or_default();
            addresses.insert(address.clone());
        }
    }
    index
}

fn collect_texts<'j>(value: &'j Json<'_>, texts: &mut Vec<&'j str>) {
    texts.extend(Some(value.text()).filter(|text| !text.is_empty()));
    let members = value.members().iter().map(|(_, member)| member);
    for child in members.chain(value.items()) {
        collect_texts(child, texts);
    }
}

fn as_list<'o>(objects: impl Iterator<Item = &'o String>) -> Vec<u8> {
    let items: Vec<_> = objects.map(String::as_str).collect();
    format!("{{\"items\":[{}]}}", items.join(",")).into_bytes()
}
