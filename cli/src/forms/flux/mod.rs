//! Flux.

mod helm_release;
mod kustomization;
pub(super) mod sops;
mod source;
mod values;
mod variables;

use serde_json::Value;

use super::engine::Deployment;
use crate::render::job::{given, text};
pub(super) use helm_release::HelmRelease;
pub(super) use kustomization::Kustomization;
use sops::is_encrypted;
pub(crate) use variables::Variables;

/// Takes the cluster and the common metadata from a spec.
fn take_target(deployment: &mut Deployment<'_>) {
    let spec = deployment.spec();
    let name = |key: &str| given(&spec["kubeConfig"][key]["name"]);
    if let Some(name) = name("secretRef").or(name("configMapRef")) {
        deployment.setting.cluster = name.into();
    }
    deployment.setting.metadata = spec["commonMetadata"].clone();
}

/// Such as `Secret cluster-secrets`.
fn title_of(reference: &Value) -> String {
    format!("{} {}", text(&reference["kind"]), text(&reference["name"]))
}
