//! A Kustomize component that gives one set of settings to every policy of `deploy/`.

use serde_json::{Value, json};

use super::declared::{self, PolicyOptions, read_settings};
use super::outage::exemption_condition;
use super::{POLICY_KIND, ROLE_LABEL, Role, SYSTEM_LABEL};
use crate::manifest::source::{InputError, Source};
use crate::yaml::emit;

/// The add-ons set these, and they differ between the policies.
const OWN_TO_EACH: [&str; 2] = ["gate", "lookups"];

/// The text of its `kustomization.yaml`. Kustomize cannot derive a gate's conditions from settings,
/// so this does.
///
/// # Errors
/// The source is not one document of valid settings.
pub fn settings_component(source: &Source, options: &PolicyOptions) -> Result<String, InputError> {
    let (written, _) = read_settings(source)?;
    let add = |path: &str, value: &Value| json!({"op": "add", "path": path, "value": value});
    let mut for_all = Vec::new();
    for (key, value) in written.as_object().into_iter().flatten() {
        if !OWN_TO_EACH.contains(&key.as_str()) && !value.is_null() {
            for_all.push(add(&format!("/spec/settings/{key}"), value));
        }
    }
    for (key, value) in options.spec() {
        for_all.push(add(&format!("/spec/{key}"), &value));
    }
    let for_gates = exemption_condition(&written).map(|it| add("/spec/matchConditions/-", &it));
    // The policies of declared kinds are printed with their settings.
    let ours = format!("{SYSTEM_LABEL},{SYSTEM_LABEL}!={}", declared::ID);
    let gates = format!("{ours},{ROLE_LABEL}={}", Role::ApprovalGate.as_str());
    let mut patches = Vec::new();
    for (selector, operations) in [(ours, for_all), (gates, Vec::from_iter(for_gates))] {
        if !operations.is_empty() {
            let target = json!({"kind": POLICY_KIND, "labelSelector": selector});
            patches.push(json!({"target": target, "patch": format!("{:#}\n", json!(operations))}));
        }
    }
    Ok(emit::fresh_document(&json!({
        "apiVersion": "kustomize.config.k8s.io/v1alpha1",
        "kind": "Component",
        "patches": patches,
    })))
}
