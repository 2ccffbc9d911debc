//! Where the cluster serves a kind.

use serde_json::Value;

use super::{Cluster, ClusterError, escaped};

/// The objects of one kind, in one API version.
#[derive(Clone, Debug)]
pub(crate) struct Collection {
    api_version: String,
    kind: String,
    plural: String,
    is_namespaced: bool,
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
    pub(super) fn stored(&self, mut object: Value) -> Result<Value, ClusterError> {
        let metadata = object.get_mut("metadata").and_then(Value::as_object_mut);
        let metadata = metadata.ok_or_else(ClusterError::garbled)?;
        metadata.remove("managedFields");
        object["apiVersion"] = self.api_version.as_str().into();
        object["kind"] = self.kind.as_str().into();
        Ok(object)
    }
}

fn root(api_version: &str) -> String {
    match api_version.split_once('/') {
        Some((group, version)) => format!("/apis/{}/{}", escaped(group), escaped(version)),
        None => format!("/api/{}", escaped(api_version)),
    }
}

impl Cluster {
    /// The kind in the version that the server likes best of `versions`, or else in any other.
    /// `None` if it is not served.
    pub(crate) fn find_kind(
        &self,
        group: &str,
        kind: &str,
        versions: &[impl AsRef<str>],
    ) -> Result<Option<Collection>, ClusterError> {
        if group.is_empty() {
            return self.collection("v1", kind);
        }
        let served = self.discover(format!("/apis/{}", escaped(group)))?;
        let served = served.iter().filter_map(|it| it["versions"].as_array());
        let mut served = Vec::from_iter(served.flatten().filter_map(|it| it["version"].as_str()));
        served.sort_by_key(|version| !versions.iter().any(|known| known.as_ref() == *version));
        let mut found = served
            .iter()
            .map(|version| self.collection(&format!("{group}/{version}"), kind));
        found.find_map(Result::transpose).transpose()
    }

    /// `None` if the kind is not served in this version.
    pub(crate) fn collection(
        &self,
        api_version: &str,
        kind: &str,
    ) -> Result<Option<Collection>, ClusterError> {
        let list = self.discover(root(api_version))?;
        let resources = list.iter().filter_map(|list| list["resources"].as_array());
        Ok(resources.flatten().find_map(|resource| {
            let plural = resource["name"].as_str()?;
            let is_subresource = plural.contains('/');
            (resource["kind"] == kind && !is_subresource).then(|| Collection {
                api_version: api_version.to_owned(),
                kind: kind.to_owned(),
                plural: plural.to_owned(),
                is_namespaced: resource["namespaced"] == true,
            })
        }))
    }

    fn discover(&self, path: String) -> Result<Option<Value>, ClusterError> {
        if let Some(known) = self.discovered.borrow().get(&path) {
            return Ok(known.clone());
        }
        let answer = self.runtime.block_on(self.fetch(&path))?;
        self.discovered.borrow_mut().insert(path, answer.clone());
        Ok(answer)
    }

    /// Fails unless an API server answers. Any other web server's 404 would read as "not served".
    pub(crate) fn confirm(&self) -> Result<(), ClusterError> {
        let secrets = self.collection("v1", "Secret");
        match secrets.and_then(|found| found.ok_or_else(ClusterError::garbled)) {
            Ok(_) => Ok(()),
            Err(error) => Err(ClusterError::Unreachable(error.to_string())),
        }
    }
}
