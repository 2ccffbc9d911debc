//! Reading other objects from the cluster.

use super::resource::Resource;

/// Where other objects come from. Answers are JSON, and are not trusted to be well formed.
pub trait Lookups {
    /// One object, fresh from the API server. The namespace is empty for a cluster-scoped kind.
    fn get(&mut self, resource: Resource, namespace: &str, name: &str) -> Result<Vec<u8>, Failure>;
    /// All objects of a kind in all namespaces, as `{"items": […]}`.
    fn list(&mut self, resource: Resource) -> Result<Vec<u8>, Failure>;
    /// Like [`Lookups::list`], where only the objects that fit the query are wanted. Others may
    /// come too, so this needs writing only where it saves work.
    fn select(&mut self, resource: Resource, _query: &Query) -> Result<Vec<u8>, Failure> {
        self.list(resource)
    }
    /// Like [`Lookups::list`], for a kind that the settings declare.
    fn list_declared(&mut self, _api_version: &str, _kind: &str) -> Result<Vec<u8>, Failure> {
        Err(Failure::OutOfSight)
    }
}

/// Which objects of a list are wanted.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Query {
    /// Their namespace, or `None` for all.
    pub namespace: Option<String>,
    /// A dotted path, and the text that they have there.
    pub field: Option<(&'static str, String)>,
    /// A name that they have, or refer to somewhere in their `spec`. It only saves work: the rule
    /// that asks must still see where each object has it.
    pub mention: Option<String>,
    /// Whether those that are being deleted count too.
    pub(crate) includes_terminating: bool,
}

impl Query {
    pub(crate) fn in_namespace(namespace: &str) -> Self {
        Query {
            namespace: Some(namespace.to_owned()),
            ..Query::default()
        }
    }

    pub(crate) fn having(self, path: &'static str, value: &str) -> Self {
        let field = Some((path, value.to_owned()));
        Query { field, ..self }
    }

    pub(crate) fn mentioning(self, name: &str) -> Self {
        let mention = Some(name.to_owned());
        Query { mention, ..self }
    }

    pub(crate) fn with_terminating(self) -> Self {
        Query {
            includes_terminating: true,
            ..self
        }
    }
}

/// Why a lookup gave no object. Only `NotFound` means that there is none.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Failure {
    /// The object does not exist.
    NotFound,
    /// The cluster does not have this kind.
    NotServed,
    /// RBAC refuses the policy server.
    Forbidden,
    /// The policy's `contextAwareResources` lack this kind.
    NotGranted,
    /// The answer is not the object that was asked for.
    Garbled,
    /// Only a part of the cluster is known, as in a set of manifests, and the answer is not in it.
    /// The rules then do as they would without this lookup.
    OutOfSight,
    /// Anything else.
    Other,
}

impl Failure {
    /// Kubewarden's errors are plain text, without a code. That text is never passed on.
    pub fn from_host_error(text: &str) -> Self {
        let says = |words| text.contains(words);
        // Discovery fails with the same first words while an API is merely down.
        let is_404 = says("404 page not found") || says("code: 404");
        if says("has not been granted access") {
            Failure::NotGranted
        } else if says("Forbidden") && says("ApiError") {
            Failure::Forbidden
        } else if says("Cannot find ") && says(" named '") {
            Failure::NotFound
        } else if says("Cannot find resource ") || (says("error finding resource") && is_404) {
            Failure::NotServed
        } else {
            Failure::Other
        }
    }

    pub(crate) fn cause(self) -> &'static str {
        match self {
            Failure::NotFound => "it was not found",
            Failure::NotServed => "the cluster does not serve this kind",
            Failure::Forbidden => "RBAC has forbidden it to the policy server",
            Failure::NotGranted => "it is not granted in the policy's contextAwareResources",
            Failure::Garbled => "the reply was garbled",
            Failure::OutOfSight | Failure::Other => {
                "the lookup failed; see the policy server's log"
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_404_from_discovery_means_not_served() {
        for (cause, expected) in [
            ("ApiError: 404 page not found", Failure::NotServed),
            (
                "ApiError: no: NotFound (Status { code: 404 })",
                Failure::NotServed,
            ),
            (
                "ApiError: no: ServiceUnavailable (Status { code: 503 })",
                Failure::Other,
            ),
            (
                "ApiError: no: TooManyRequests (Status { code: 429 })",
                Failure::Other,
            ),
            (
                "ServiceError: cannot connect to 127.0.0.1:40443",
                Failure::Other,
            ),
        ] {
            let text = format!("error finding resource example.com/v1 / Farm: {cause}");
            assert_eq!(Failure::from_host_error(&text), expected, "{cause}");
        }
    }
}
