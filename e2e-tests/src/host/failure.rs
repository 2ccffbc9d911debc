//! The errors of Kubewarden's host calls. They carry no code, so the policy
//! depends on this wording.

use super::Query;

fn of_callback(cause: &str) -> String {
    format!("Callback evaluation failure: {cause}")
}

/// The object does not exist.
pub fn not_found(query: &Query) -> String {
    of_callback(&format!(
        "Cannot find {}/{} named '{}' inside of namespace '{:?}'",
        query.api_version,
        query.kind,
        query.name.as_deref().unwrap_or_default(),
        query.namespace
    ))
}

/// The API group is served, but not this kind.
pub fn kind_not_served(query: &Query) -> String {
    let Query {
        api_version, kind, ..
    } = query;
    of_callback(&format!("Cannot find resource {api_version}/{kind}"))
}

/// No CRD of the API group is installed.
pub fn group_not_served(query: &Query) -> String {
    let Query {
        api_version, kind, ..
    } = query;
    of_callback(&format!(
        "error finding resource {api_version} / {kind}: ApiError: 404 page not found"
    ))
}

/// The API server refused a get, such as with the reason `Forbidden`.
pub fn api_error(message: &str, reason: &str) -> String {
    of_callback(&format!("ApiError: {message}: {reason}"))
}

/// The kind is not among the policy's `contextAwareResources`.
pub fn not_granted(query: &Query) -> String {
    format!(
        "Policy has not been granted access to Kubernetes {}/{} resources. The violation has been reported.",
        query.api_version, query.kind
    )
}

/// The host runs without a cluster.
pub fn no_client() -> String {
    of_callback("kube::Client was not initialized properly")
}
