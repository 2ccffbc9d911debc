//! The waPC entry, and lookups through Kubewarden's host calls.

use kubewarden_policy_sdk::protocol_version_guest;
use kubewarden_policy_sdk::wapc_guest::{host_call, register_function};

use crate::api::protocol;
use crate::json::Json;
use crate::kube::lookups::{Failure, Lookups};
use crate::kube::resource::Resource;

#[expect(unsafe_code, reason = "the host finds this export by its name")]
#[unsafe(no_mangle)]
extern "C" fn wapc_init() {
    register_function("validate", |payload| {
        Ok(protocol::validate(payload, &mut Host))
    });
    register_function("validate_settings", |payload| {
        Ok(protocol::validate_settings(payload))
    });
    register_function("protocol_version", protocol_version_guest);
}

const LIST: &str = "list_resources_all";

struct Host;

impl Lookups for Host {
    fn get(&mut self, resource: Resource, namespace: &str, name: &str) -> Result<Vec<u8>, Failure> {
        let mut query = Json::single("name", name).with(&["disable_cache"], Json::Flag(true));
        if !namespace.is_empty() {
            query = query.with(&["namespace"], namespace.into());
        }
        ask_in_served_version("get_resource", resource, &query)
    }

    /// Each distinct list is a watch that never ends, so there is one for each kind, and not
    /// one for each namespace.
    fn list(&mut self, resource: Resource) -> Result<Vec<u8>, Failure> {
        let masks = Json::list(resource.listed_fields().iter().map(|mask| (*mask).into()));
        ask_in_served_version(LIST, resource, &Json::single("field_masks", masks))
    }

    fn list_declared(&mut self, api_version: &str, kind: &str) -> Result<Vec<u8>, Failure> {
        ask(LIST, &about(api_version, kind, &Json::Null))
    }
}

/// An older installation serves only an older version, and its objects must not pass for absent.
fn ask_in_served_version(
    operation: &str,
    resource: Resource,
    query: &Json<'_>,
) -> Result<Vec<u8>, Failure> {
    let ask_in = |version| ask(operation, &about(version, resource.kind(), query));
    match (ask_in(resource.api_version()), resource.older_api_version()) {
        (Err(Failure::NotServed), Some(older)) => match ask_in(older) {
            Err(Failure::NotGranted) => Err(Failure::NotServed),
            answer => answer,
        },
        (answer, _) => answer,
    }
}

fn about<'a>(api_version: &'a str, kind: &'a str, query: &Json<'a>) -> Json<'a> {
    query
        .with(&["api_version"], api_version.into())
        .with(&["kind"], kind.into())
}

fn ask(operation: &str, query: &Json<'_>) -> Result<Vec<u8>, Failure> {
    host_call(
        "kubewarden",
        "kubernetes",
        operation,
        query.to_json().as_bytes(),
    )
    .map_err(|error| Failure::from_host_error(&error.to_string()))
}
