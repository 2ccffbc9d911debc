//! Where the cluster serves a kind.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use poolwarden::registry::kind_covers;
use serde_json::Value;

use super::error::ClusterError;
use super::objects::{Read, Selection};
use crate::estimate::object::{items, text};

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.');

/// The objects of one kind, in one API version.
#[derive(Clone, Debug)]
pub(crate) struct Collection {
    pub api_version: String,
    pub kind: String,
    pub plural: String,
    pub short_names: Vec<String>,
    pub is_namespaced: bool,
}

impl Collection {
    /// A cluster-scoped kind ignores the namespace.
    pub(super) fn path(&self, namespace: Option<&str>) -> String {
        let namespace = namespace.filter(|_| self.is_namespaced);
        let within = namespace.map(|name| format!("/namespaces/{}", escaped(name)));
        let (root, plural) = (root(&self.api_version), escaped(&self.plural));
        format!("{root}{}/{plural}", within.unwrap_or_default())
    }

    /// The object as `kubectl get` prints it. Items of a built-in kind's list lack their type.
    pub(super) fn stored(&self, mut object: Value) -> Read<Value> {
        let metadata = object.get_mut("metadata").and_then(Value::as_object_mut);
        let metadata = metadata.ok_or_else(ClusterError::garbled)?;
        metadata.remove("managedFields");
        object["apiVersion"] = self.api_version.as_str().into();
        object["kind"] = self.kind.as_str().into();
        Ok(object)
    }
}

pub(super) fn escaped(segment: &str) -> String {
    utf8_percent_encode(segment, ESCAPED_IN_PATHS).to_string()
}

fn root(api_version: &str) -> String {
    match api_version.split_once('/') {
        Some((group, version)) => format!("/apis/{}/{}", escaped(group), escaped(version)),
        None => format!("/api/{}", escaped(api_version)),
    }
}

pub(crate) trait Discovery {
    /// The document at one of discovery's paths. `None` if there is none.
    fn discover(&self, path: String) -> Read<Option<Value>>;

    /// The selected kind, or each kind that its `*` covers. Empty if none is served.
    fn collections(&self, selection: Selection<'_>) -> Read<Vec<Collection>> {
        let Selection {
            group,
            kind,
            versions,
            ..
        } = selection;
        if group.is_empty() {
            return self.collections_in("v1", kind);
        }
        let served = self
            .discover(format!("/apis/{}", escaped(group)))?
            .unwrap_or_default();
        let mut served = Vec::from_iter(
            items(&served["versions"])
                .iter()
                .map(|it| text(&it["version"])),
        );
        served.sort_by_key(|version| !versions.contains(version));
        for version in served {
            let found = self.collections_in(&format!("{group}/{version}"), kind)?;
            if !found.is_empty() {
                return Ok(found);
            }
        }
        Ok(Vec::new())
    }

    /// `None` if the kind is not served in this version.
    fn collection(&self, api_version: &str, kind: &str) -> Read<Option<Collection>> {
        let found = self.collections_in(api_version, kind)?;
        Ok(found.into_iter().find(|collection| collection.kind == kind))
    }

    fn collections_in(&self, api_version: &str, kind: &str) -> Read<Vec<Collection>> {
        let list = self.discover(root(api_version))?.unwrap_or_default();
        let is_wanted = |resource: &&Value| {
            let is_subresource = text(&resource["name"]).contains('/');
            kind_covers(kind, text(&resource["kind"])) && !is_subresource
        };
        let collection = |resource: &Value| Collection {
            api_version: api_version.to_owned(),
            kind: text(&resource["kind"]).to_owned(),
            plural: text(&resource["name"]).to_owned(),
            short_names: (items(&resource["shortNames"])
                .iter()
                .map(|it| text(it).into()))
            .collect(),
            is_namespaced: resource["namespaced"] == true,
        };
        Ok((items(&list["resources"])
            .iter()
            .filter(is_wanted)
            .map(collection))
        .collect())
    }
}
