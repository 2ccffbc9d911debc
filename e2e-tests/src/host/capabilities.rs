//! Serves the guest's host calls.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::failure;

/// A read of the cluster: a get if it has a `name`, else a list in all namespaces.
// Unknown fields are refused, so that a selector is never silently ignored.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Query {
    pub api_version: String,
    pub kind: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub disable_cache: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field_masks: Option<Vec<String>>,
}

impl Query {
    fn parse(operation: &str, body: &[u8]) -> Result<Self, String> {
        let mut fields: serde_json::Map<String, serde_json::Value> =
            serde_json::from_slice(body).map_err(|error| error.to_string())?;
        fields.retain(|_, value| !value.is_null());
        let query: Self = serde_json::from_value(fields.into()).map_err(|e| e.to_string())?;
        match operation {
            "get_resource" if query.name.is_some() && query.disable_cache.is_some() => Ok(query),
            "list_resources_all" if query.name.is_none() && query.namespace.is_none() => Ok(query),
            _ => Err(format!("the test host does not serve this {operation}")),
        }
    }
}

/// What answers reads that are granted. Any closure will do.
pub trait Backend: Send + Sync {
    /// The bytes or the error that the guest receives, unchanged.
    fn answer(&self, query: &Query) -> Result<Vec<u8>, String>;
}

impl<F: Fn(&Query) -> Result<Vec<u8>, String> + Send + Sync> Backend for F {
    fn answer(&self, query: &Query) -> Result<Vec<u8>, String> {
        self(query)
    }
}

/// One call from the guest, and its answer.
#[derive(Clone, Debug, PartialEq)]
pub struct HostCall {
    /// Such as `kubernetes/get_resource` or `tracing/log`.
    pub capability: String,
    pub body: String,
    /// The body, if this is a well-formed read.
    pub query: Option<Query>,
    pub reply: Result<Vec<u8>, String>,
}

/// What a policy may read, and from where.
#[derive(Clone)]
pub struct Capabilities {
    backend: Arc<dyn Backend>,
    /// API versions and kinds; `None` grants them all.
    grants: Option<Vec<(String, String)>>,
}

impl Capabilities {
    /// Grants every kind.
    pub fn new(backend: impl Backend + 'static) -> Self {
        Self {
            backend: Arc::new(backend),
            grants: None,
        }
    }

    /// A policy without `contextAwareResources`.
    pub fn none() -> Self {
        Self::new(|_: &Query| Err(failure::no_client())).granting([])
    }

    /// Grants only these API versions and kinds, as `contextAwareResources` does.
    pub fn granting<'a>(self, kinds: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let owned = |(version, kind): (&str, &str)| (version.to_owned(), kind.to_owned());
        Self {
            grants: Some(kinds.into_iter().map(owned).collect()),
            ..self
        }
    }

    pub(super) fn serve(
        &self,
        binding: &str,
        namespace: &str,
        operation: &str,
        body: &[u8],
    ) -> HostCall {
        let mut query = None;
        let reply = match (binding, namespace, operation) {
            ("kubewarden", "tracing", "log") => Ok(Vec::new()),
            ("kubewarden", "kubernetes", _) => {
                Query::parse(operation, body).and_then(|parsed| self.read(query.insert(parsed)))
            }
            ("kubewarden", ..) => Err(format!("unknown namespace: {namespace}")),
            _ => Err(format!("unknown binding: {binding}")),
        };
        HostCall {
            capability: format!("{namespace}/{operation}"),
            body: String::from_utf8_lossy(body).into_owned(),
            query,
            reply,
        }
    }

    fn read(&self, query: &Query) -> Result<Vec<u8>, String> {
        let wanted = (query.api_version.clone(), query.kind.clone());
        match &self.grants {
            Some(grants) if !grants.contains(&wanted) => Err(failure::not_granted(query)),
            _ => self.backend.answer(query),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GET: &str = r#"{"api_version":"v1","kind":"Secret","name":"a","namespace":"ci","disable_cache":true,"field_masks":null}"#;

    fn get(grant: &str, body: &str) -> Result<Vec<u8>, String> {
        Capabilities::new(|_: &Query| Ok(b"any".to_vec()))
            .granting([("v1", grant)])
            .serve("kubewarden", "kubernetes", "get_resource", body.as_bytes())
            .reply
    }

    #[test]
    fn only_a_granted_kind_reaches_the_backend() {
        assert_eq!(get("Secret", GET).unwrap(), b"any");
        let refusal = get("Pod", GET).unwrap_err();
        assert!(refusal.contains("has not been granted access to Kubernetes v1/Secret"));
    }

    #[test]
    fn a_get_must_say_whether_to_use_the_cache() {
        assert!(get("Secret", &GET.replace("true", "null")).is_err());
    }
}
