//! Installs `deploy/` through a Kustomize overlay, as an admin would.

use std::fs;

use anyhow::Result;
use poolwarden::registry::SYSTEMS;
use serde_json::{Value, json};

use super::Cluster;
use crate::server::{Implementation, Policy, PolicyServer};
use crate::{repository_path, yaml_documents};

/// Every system's base, and what goes on top.
#[derive(Clone, Debug, Default)]
pub struct Overlay {
    /// Such as `approval`, in order, for each system that has them.
    pub add_ons: Vec<&'static str>,
    /// Merged into the `spec` of every policy.
    pub spec: Option<Value>,
}

impl Overlay {
    pub fn with(add_ons: &[&'static str]) -> Self {
        Self {
            add_ons: add_ons.to_vec(),
            spec: None,
        }
    }

    /// Merges these into the settings of every policy.
    pub fn and_settings(self, settings: Value) -> Self {
        let spec = Some(json!({"settings": settings}));
        Self { spec, ..self }
    }

    fn kustomization(&self) -> Value {
        let folders = |name: &str| {
            let folders = SYSTEMS.iter().map(|s| format!("deploy/{}/{name}", s.id));
            let existing = folders.filter(|folder| repository_path(folder).is_dir());
            Vec::from_iter(existing.map(|folder| format!("../{folder}")))
        };
        let kind = "ClusterAdmissionPolicy";
        let patches = self.spec.iter().map(|spec| {
            let patch = json!({"kind": kind, "metadata": {"name": "any"}, "spec": spec});
            json!({"target": {"kind": kind}, "patch": patch.to_string()})
        });
        json!({
            "resources": folders("base"),
            "components": Vec::from_iter(self.add_ons.iter().flat_map(|name| folders(name))),
            "patches": Vec::from_iter(patches),
        })
    }
}

impl Cluster {
    /// The objects that `kubectl kustomize` makes of an overlay.
    pub fn render(&self, overlay: &Overlay) -> Result<Vec<Value>> {
        let kustomization = overlay.kustomization().to_string();
        let clone = tempfile::tempdir_in(self.folder())?;
        // Kustomize takes no absolute paths.
        std::os::unix::fs::symlink(repository_path("deploy"), clone.path().join("deploy"))?;
        let folder = clone.path().join("overlay");
        fs::create_dir(&folder)?;
        fs::write(folder.join("kustomization.yaml"), kustomization)?;
        let rendered = self.kubectl(&["kustomize", &folder.to_string_lossy()]);
        yaml_documents(&rendered.run()?.stdout)
    }

    /// Does the work of Kubewarden's controller for an overlay: applies its RBAC,
    /// serves its policies and makes them the cluster's only webhooks.
    pub fn install(
        &self,
        overlay: &Overlay,
        implementation: &Implementation,
    ) -> Result<PolicyServer> {
        self.install_beside(&[], overlay, implementation)
    }

    /// As [`Self::install`], but with other webhook configurations too.
    pub fn install_beside(
        &self,
        others: &[Value],
        overlay: &Overlay,
        implementation: &Implementation,
    ) -> Result<PolicyServer> {
        let manifests = self.apply_rbac(self.render(overlay)?)?;
        self.serve(others, &manifests, implementation)
    }

    /// Applies everything but the policies, and gives those back.
    pub fn apply_rbac(&self, objects: Vec<Value>) -> Result<Vec<Value>> {
        let (manifests, rbac): (Vec<_>, Vec<_>) = objects
            .into_iter()
            .partition(|object| object["kind"] == "ClusterAdmissionPolicy");
        if !rbac.is_empty() {
            self.kubectl(&["apply"]).objects(&rbac).run()?;
        }
        Ok(manifests)
    }

    /// Serves these policies, and makes them and `others` the cluster's only webhooks.
    pub fn serve(
        &self,
        others: &[Value],
        manifests: &[Value],
        implementation: &Implementation,
    ) -> Result<PolicyServer> {
        let policies = manifests.iter().map(Policy::from_manifest);
        let policies = policies.collect::<Result<Vec<_>>>()?;
        let server = PolicyServer::start(self, implementation, &policies)?;
        let webhooks = manifests.iter().map(|m| self.webhook_for(m, &server));
        self.set_webhooks(&Vec::from_iter(webhooks.chain(others.iter().cloned())))?;
        Ok(server)
    }
}
