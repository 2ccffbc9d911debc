//! The webhook configurations by which Gardener's virtual garden calls the Shoots' policies.
//!
//! Kubewarden cannot run in that cluster, and its controller registers webhooks only in its own.

use anyhow::{Context, Result};
use poolwarden_cli::deploy::{Deployment, POLICY_KIND};
use serde_json::{Value, json};

use super::Files;

const SYSTEM: &str = "gardener-shoots";
/// The Service of Kubewarden's default PolicyServer.
const SERVER: &str = "policy-server-default.kubewarden.svc";
/// It is no base64, so the API server refuses a configuration in which it was not replaced.
const CA_PLACEHOLDER: &str = "CA_BUNDLE";
/// What Kubewarden copies from a policy to its webhook.
const COPIED: [&str; 6] = [
    "failurePolicy",
    "matchConditions",
    "matchPolicy",
    "objectSelector",
    "rules",
    "timeoutSeconds",
];

pub fn add_to(files: &mut Files) -> Result<()> {
    let systems = Deployment::built_in();
    let shoots = systems
        .iter()
        .find(|system| system.id == SYSTEM)
        .context(SYSTEM)?;
    let approval = shoots.add_on("approval").context("the Shoots' gate")?;
    for (name, objects) in [
        ("virtual-garden", &shoots.base),
        ("virtual-garden-gate", &approval.objects),
    ] {
        let policies = objects
            .iter()
            .filter(|object| object["kind"] == POLICY_KIND);
        let configurations = Vec::from_iter(policies.map(configuration));
        let kustomization = json!({
            "apiVersion": "kustomize.config.k8s.io/v1beta1",
            "kind": "Kustomization",
            "resources": ["resources.yaml"],
        });
        let folder = format!("deploy/{SYSTEM}/{name}");
        files.add_yaml(&format!("{folder}/kustomization.yaml"), &[kustomization])?;
        files.add_yaml(&format!("{folder}/resources.yaml"), &configurations)?;
    }
    Ok(())
}

fn configuration(policy: &Value) -> Value {
    let (metadata, spec) = (&policy["metadata"], &policy["spec"]);
    let name = metadata["name"].as_str().unwrap_or_default();
    let mut webhook = json!({
        "name": format!("{name}.poolwarden.io"),
        "admissionReviewVersions": ["v1"],
        "sideEffects": "None",
        // A `service` would be looked up in the virtual garden.
        "clientConfig": {
            "url": format!("https://{SERVER}/validate/clusterwide-{name}"),
            "caBundle": CA_PLACEHOLDER,
        },
    });
    for key in COPIED.into_iter().filter(|key| !spec[key].is_null()) {
        webhook[key] = spec[key].clone();
    }
    let kind = if spec["mutating"] == true {
        "MutatingWebhookConfiguration"
    } else {
        "ValidatingWebhookConfiguration"
    };
    json!({
        "apiVersion": "admissionregistration.k8s.io/v1",
        "kind": kind,
        // The policy's annotations are for Kubewarden's audit scanner.
        "metadata": {"name": name, "labels": metadata["labels"]},
        "webhooks": [webhook],
    })
}
