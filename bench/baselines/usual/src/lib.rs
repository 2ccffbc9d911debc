//! A trivial policy, written the usual way with the SDK: when the spec changes, it stamps one
//! SHA-256. It has no rules and no forecast.

use k8s_openapi::api::core::v1::Secret;
use kubewarden_policy_sdk::host_capabilities::kubernetes::{GetResourceRequest, get_resource};
use kubewarden_policy_sdk::request::ValidationRequest;
use kubewarden_policy_sdk::settings::Validatable;
use kubewarden_policy_sdk::wapc_guest::{CallResult, register_function};
use kubewarden_policy_sdk::{
    accept_request, mutate_request, protocol_version_guest, validate_settings,
};
use serde::Deserialize;
use sha2::{Digest, Sha256};

#[derive(Default, Deserialize)]
struct Settings {
    /// A Secret whose data is hashed too. The benchmark names none, so this adds only size.
    secret: Option<String>,
}

impl Validatable for Settings {
    fn validate(&self) -> Result<(), String> {
        Ok(())
    }
}

#[unsafe(no_mangle)]
extern "C" fn wapc_init() {
    register_function("validate", validate);
    register_function("validate_settings", validate_settings::<Settings>);
    register_function("protocol_version", protocol_version_guest);
}

fn validate(payload: &[u8]) -> CallResult {
    let ValidationRequest { request, settings } = ValidationRequest::<Settings>::new(payload)?;
    let mut object = request.object;
    if object["spec"] == request.old_object["spec"] {
        return accept_request();
    }
    let mut hash = Sha256::new_with_prefix(serde_json::to_vec(&object["spec"])?);
    if let Some(name) = settings.secret {
        let secret: Secret = get_resource(&GetResourceRequest {
            api_version: "v1".to_owned(),
            kind: "Secret".to_owned(),
            name,
            namespace: Some(request.namespace),
            disable_cache: true,
            field_masks: None,
        })?;
        hash.update(serde_json::to_vec(&secret.data)?);
    }
    object["metadata"]["annotations"]["example.com/hash"] = format!("{:x}", hash.finalize()).into();
    mutate_request(object)
}
