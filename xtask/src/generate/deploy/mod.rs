//! `deploy/`: for each system a Kustomize base, and its add-ons as components.

mod approval;
mod audit;
mod lookups;
mod policy;
mod rbac;

use anyhow::Result;
use poolwarden::registry::{SYSTEMS, System};
use serde_json::{Value, json};

use super::Files;

/// A Kustomize component.
struct AddOn {
    objects: Vec<Value>,
    /// A JSON Patch for the policies of the system with this role, or for all of them.
    patch: (Option<policy::Role>, Value),
}

pub fn add_to(files: &mut Files) -> Result<()> {
    for system in SYSTEMS {
        let kinds = system.kinds.iter().filter(|kind| !kind.needs_lookups);
        let policies = policy::mutating(system, kinds);
        let base =
            json!({"apiVersion": "kustomize.config.k8s.io/v1beta1", "kind": "Kustomization"});
        add_folder(files, system, "base", base, &policies)?;

        let add_ons = [
            ("approval", approval::add_on(system)),
            ("audit", Some(audit::add_on(system))),
            ("lookups", lookups::add_on(system)),
        ];
        for (name, add_on) in add_ons {
            if let Some(add_on) = add_on {
                let component = component(system, &add_on)?;
                add_folder(files, system, name, component, &add_on.objects)?;
            }
        }
    }
    Ok(())
}

fn component(system: &System, add_on: &AddOn) -> Result<Value> {
    let (role, patch) = &add_on.patch;
    let target = json!({"kind": policy::KIND, "labelSelector": policy::selector(system, *role)});
    Ok(json!({
        "apiVersion": "kustomize.config.k8s.io/v1alpha1",
        "kind": "Component",
        "patches": [{"target": target, "patch": serde_yaml::to_string(patch)?}],
    }))
}

fn add_folder(
    files: &mut Files,
    system: &System,
    name: &str,
    mut kustomization: Value,
    objects: &[Value],
) -> Result<()> {
    let folder = format!("deploy/{}/{name}", system.id);
    kustomization["resources"] = json!(["resources.yaml"]);
    files.add_yaml(&format!("{folder}/kustomization.yaml"), &[kustomization])?;
    files.add_yaml(&format!("{folder}/resources.yaml"), objects)
}
