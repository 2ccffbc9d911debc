//! Webhook configurations, as Kubewarden's controller derives them.

use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use serde_json::{Value, json};

use super::{Cluster, User};
use crate::process::wait_until;
use crate::server::PolicyServer;

const MUTATING: &str = "MutatingWebhookConfiguration";
const VALIDATING: &str = "ValidatingWebhookConfiguration";
const COPIED_FIELDS: [&str; 6] = [
    "rules",
    "failurePolicy",
    "matchPolicy",
    "objectSelector",
    "matchConditions",
    "timeoutSeconds",
];

impl Cluster {
    /// The webhook configuration of a ClusterAdmissionPolicy that `server` serves.
    pub fn webhook_for(&self, policy: &Value, server: &PolicyServer) -> Value {
        let name = policy["metadata"]["name"].as_str().unwrap_or_default();
        let spec = &policy["spec"];
        let mutating = spec["mutating"] == true;
        let kind = if mutating { MUTATING } else { VALIDATING };
        let url = server.url("validate", name);
        self.configuration(kind, &format!("clusterwide-{name}"), &url, spec)
    }

    /// Replaces all webhook configurations, and returns once they are in force.
    pub fn set_webhooks(&self, configurations: &[Value]) -> Result<()> {
        let kinds = format!("{MUTATING},{VALIDATING}");
        self.kubectl(&["delete", &kinds, "--all"]).run()?;
        if !configurations.is_empty() {
            self.kubectl(&["create"]).objects(configurations).run()?;
        }
        self.await_configurations(MUTATING)?;
        self.await_configurations(VALIDATING)
    }

    /// The API server learns of configurations late, but in order. So this adds
    /// one more, which refuses a marked ConfigMap, and waits for that refusal.
    fn await_configurations(&self, kind: &str) -> Result<()> {
        static SENTINELS: AtomicUsize = AtomicUsize::new(0);
        let name = format!("sentinel-{}", SENTINELS.fetch_add(1, Ordering::Relaxed));
        let labels = json!({&name: "true"});
        let spec = json!({
            "rules": [{
                "apiGroups": [""], "apiVersions": ["v1"],
                "resources": ["configmaps"], "operations": ["CREATE"],
            }],
            "objectSelector": {"matchLabels": labels},
            "failurePolicy": "Fail",
        });
        let no_webhook = format!("{}/version", self.url);
        let sentinel = self.configuration(kind, &name, &no_webhook, &spec);
        self.kubectl(&["create"]).manifest(sentinel).run()?;

        let api = self.api(User::Admin);
        let marked = json!({"metadata": {"name": "marked", "labels": labels}}).to_string();
        wait_until("the webhooks to be in force", || {
            let path = "/api/v1/namespaces/default/configmaps?dryRun=All";
            let (_, body) = api.send("POST", path, &marked)?;
            Ok(body.contains(&format!("{name}.kubewarden.admission")))
        })
    }

    fn configuration(&self, kind: &str, name: &str, url: &str, spec: &Value) -> Value {
        let mut webhook = json!({
            "name": format!("{name}.kubewarden.admission"),
            "clientConfig": {"url": url, "caBundle": self.identity.ca_bundle()},
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
        });
        for field in COPIED_FIELDS {
            if let Some(value) = spec.get(field) {
                webhook[field] = value.clone();
            }
        }
        json!({
            "apiVersion": "admissionregistration.k8s.io/v1",
            "kind": kind,
            "metadata": {"name": name},
            "webhooks": [webhook],
        })
    }
}
