//! The CRDs of the guarded systems.

use std::path::PathBuf;

use anyhow::Result;
use poolwarden::registry::{Kind, SYSTEMS};
use poolwarden_testkit::upstream::{crds, is_guarded};
use serde_json::{Value, json};

use super::Cluster;

const KUBEWARDEN: &str = "policies.kubewarden.io";

/// The folder with upstream's own CRDs, if `POOLWARDEN_UPSTREAM` is set.
pub fn upstream_crds() -> Result<Option<PathBuf>> {
    let upstream = std::env::var_os("POOLWARDEN_UPSTREAM").filter(|path| !path.is_empty());
    let crds = upstream.map(|path| std::path::absolute(PathBuf::from(path).join("crds")));
    Ok(crds.transpose()?)
}

impl Cluster {
    /// Installs upstream's CRDs of Kubewarden and of the guarded kinds, and a CRD without a schema
    /// for each kind that they lack. A Shoot always gets one: Gardener serves it from its own
    /// API server.
    pub fn install_crds(&self) -> Result<()> {
        if upstream_crds()?.is_some() {
            let wanted = crds(|group, kind| group == KUBEWARDEN || is_guarded(group, kind));
            self.kubectl(&["create"]).objects(&wanted).run()?;
        } else {
            let api_version = format!("{KUBEWARDEN}/v1");
            self.install_plain_crd(
                &api_version,
                "ClusterAdmissionPolicy",
                "clusteradmissionpolicies",
            )?;
        }
        let installed = self.kubectl(&["get", "crds", "--no-headers"]).run()?.stdout;
        let installed: Vec<_> = installed.split_whitespace().collect();
        let kinds = SYSTEMS.iter().flat_map(|system| system.kinds);
        let missing: Vec<_> = kinds
            .filter(|kind| !kind.group.is_empty() && !kind.group.ends_with(".k8s.io"))
            .map(stand_in)
            .filter(|crd| {
                !installed
                    .iter()
                    .any(|name| crd["metadata"]["name"] == *name)
            })
            .collect();
        self.kubectl(&["apply"]).objects(&missing).run()?;
        self.await_crds()
    }

    /// Installs a cluster-scoped kind without a schema.
    pub fn install_plain_crd(&self, api_version: &str, kind: &str, plural: &str) -> Result<()> {
        let api = api_version.split_once('/').unwrap_or_default();
        let crd = schemaless_crd(api, (kind, plural), "Cluster");
        self.kubectl(&["apply"]).manifest(crd).run()?;
        self.await_crds()
    }

    /// For the built-in kinds of one API group.
    pub fn install_crds_without_schema(&self, group: &str) -> Result<()> {
        let kinds = SYSTEMS.iter().flat_map(|system| system.kinds);
        let crds = kinds.filter(|kind| kind.group == group).map(|kind| {
            schemaless_crd(
                (group, kind.version),
                (kind.kind, kind.plural),
                "Namespaced",
            )
        });
        self.kubectl(&["apply"])
            .objects(&Vec::from_iter(crds))
            .run()?;
        self.await_crds()
    }

    pub fn await_crds(&self) -> Result<()> {
        let established = ["--all", "--for=condition=Established", "--timeout=3m"];
        self.kubectl(&["wait", "crds"]).args(&established).run()?;
        Ok(())
    }
}

/// For a wildcard, one of the kinds that it stands for.
fn stand_in(kind: &Kind) -> Value {
    let names = match kind.kind {
        "*Config" => ("Amazonec2Config", "amazonec2configs"),
        "*MachineTemplate" => ("DevMachineTemplate", "devmachinetemplates"),
        name => (name, kind.plural),
    };
    let scope = if kind.is_cluster_scoped() {
        "Cluster"
    } else {
        "Namespaced"
    };
    schemaless_crd((kind.group, kind.version), names, scope)
}

/// A CRD that takes any object of its kind.
pub fn schemaless_crd(
    (group, version): (&str, &str),
    (kind, plural): (&str, &str),
    scope: &str,
) -> Value {
    let schema = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true});
    let scale =
        json!({"specReplicasPath": ".spec.replicas", "statusReplicasPath": ".status.replicas"});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("{plural}.{group}")},
        "spec": {
            "group": group,
            "names": {"kind": kind, "plural": plural},
            "scope": scope,
            "versions": [{
                "name": version,
                "served": true,
                "storage": true,
                "subresources": {"status": {}, "scale": scale},
                "schema": {"openAPIV3Schema": schema},
            }],
        },
    })
}
