//! Lookups without a cluster.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{Failure, Lookups, Resource};

/// Answers lookups from a fixed set of objects. What is not among them does not exist.
#[derive(Debug, Clone, Default)]
pub struct Snapshot {
    objects: BTreeMap<(Resource, String, String), String>,
}

impl Snapshot {
    /// Objects of kinds that no rule reads are ignored.
    pub fn new(objects: Vec<Value>) -> Self {
        let entry = |object: Value| {
            let text = |pointer| {
                object
                    .pointer(pointer)
                    .and_then(Value::as_str)
                    .unwrap_or_default()
            };
            let resource = Resource::ALL.iter().find(|resource| {
                resource.kind() == text("/kind") && resource.api_version() == text("/apiVersion")
            })?;
            let (namespace, name) = (text("/metadata/namespace"), text("/metadata/name"));
            Some((
                (*resource, namespace.to_owned(), name.to_owned()),
                object.to_string(),
            ))
        };
        let objects = objects.into_iter().filter_map(entry).collect();
        Snapshot { objects }
    }
}

impl Lookups for Snapshot {
    fn get(&mut self, resource: Resource, namespace: &str, name: &str) -> Result<Vec<u8>, Failure> {
        let object = self
            .objects
            .get(&(resource, namespace.to_owned(), name.to_owned()));
        object
            .map(|json| json.clone().into_bytes())
            .ok_or(Failure::NotFound)
    }

    fn list(&mut self, resource: Resource) -> Result<Vec<u8>, Failure> {
        let of_kind = self
            .objects
            .iter()
            .filter(|((kind, ..), _)| *kind == resource);
        let items: Vec<_> = of_kind.map(|(_, json)| json.as_str()).collect();
        Ok(format!("{{\"items\":[{}]}}", items.join(",")).into_bytes())
    }
}
