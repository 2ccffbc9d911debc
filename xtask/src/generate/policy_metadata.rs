//! `policy-metadata.yml`, which `annotate` puts into the module.

use anyhow::Result;
use poolwarden::Settings;
use poolwarden::lookup::Resource;
use poolwarden_cli::deploy::{REPOSITORY, WRITES, admission_rules, grants};
use serde_json::from_value;

use crate::metadata::{Metadata, VERSION};

pub const DESCRIPTION: &str = "Forecasts rollouts of CI-runner and worker-node pools, and guards their selectors, finalizers and credentials";
const KEYWORDS: &str = "actions-runner-controller, cluster-api, gardener, hypershift, karpenter, rancher, rollout, finalizer";

pub fn metadata() -> Result<Metadata> {
    // Metadata cannot select by label, and `kwctl scaffold manifest` would turn
    // a rule for Secrets into a fail-closed webhook on every one of them.
    let settings = Settings::default();
    let mut kinds = settings.kinds();
    kinds.retain(|kind| kind.labels.is_empty());
    let names = Vec::from_iter(kinds.iter().map(|kind| kind.kind)).join(", ");
    let annotations = [
        ("io.artifacthub.displayName", "poolwarden"),
        ("io.artifacthub.keywords", KEYWORDS),
        ("io.artifacthub.resources", &names),
        ("io.kubewarden.policy.category", "Resource validation"),
        ("io.kubewarden.policy.description", DESCRIPTION),
        ("io.kubewarden.policy.license", env!("CARGO_PKG_LICENSE")),
        ("io.kubewarden.policy.ociUrl", REPOSITORY),
        ("io.kubewarden.policy.severity", "medium"),
        ("io.kubewarden.policy.title", "poolwarden"),
        ("io.kubewarden.policy.version", VERSION),
    ];
    Ok(Metadata {
        protocol_version: None,
        rules: from_value(admission_rules(&kinds, WRITES).into())?,
        annotations: annotations.map(|(k, v)| (k.into(), v.into())).into(),
        mutating: true,
        background_audit: true,
        context_aware_resources: from_value(grants(Resource::ALL).into())?,
        execution_mode: "kubewarden-wapc".to_owned(),
        policy_type: "kubernetes".to_owned(),
        host_capabilities: vec![
            "kubernetes/get_resource".to_owned(),
            "kubernetes/list_resources_all".to_owned(),
        ],
    })
}
