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

struct Host;

impl Lookups for Host {
    fn get(&mut self, resource: Resource, namespace: &str, name: &str) -> Result<Vec<u8>, Failure> {
        let query = about(resource)
            .with(&["namespace"], namespace.into())
            .with(&["name"], name.into())
            .with(&["disable_cache"], Json::Flag(true));
        ask("get_resource", &query)
    }

    /// Each distinct list is a watch that never ends, so there is one for each kind, and not
    /// one for each namespace.
    fn list(&mut self, resource: Resource) -> Result<Vec<u8>, Failure> {
        let masks = Json::list(resource.listed_fields().iter().map(|mask| (*mask).into()));
        ask(
            "list_resources_all",
            &about(resource).with(&["field_masks"], masks),
        )
    }
}

fn about<'a>(resource: Resource) -> Json<'a> {
    Json::single("api_version", resource.api_version()).with(&["kind"], resource.kind().into())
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
