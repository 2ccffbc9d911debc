//! `deploy/<system>/`: a Kustomize base, and its add-ons as components that work in any order.

use anyhow::Result;
use poolwarden_cli::deploy::{AddOn, Deployment, POLICY_KIND, ROLE_LABEL, Role, SYSTEM_LABEL};
use serde_json::{Value, json};

use super::Files;

/// Keeps the approval add-on from narrowing the lookups that the lookups add-on has turned on.
const LOOKUPS_LABEL: &str = "poolwarden.io/lookups";
/// On the policies that the lookups add-on brings.
const NEEDS_LOOKUPS_LABEL: &str = "poolwarden.io/needs-lookups";

pub fn add_to(files: &mut Files) -> Result<()> {
    for system in Deployment::built_in() {
        let base =
            json!({"apiVersion": "kustomize.config.k8s.io/v1beta1", "kind": "Kustomization"});
        add_folder(files, &system, ("base", base), &system.base)?;
        for add_on in &system.add_ons {
            let component = component(&system, add_on)?;
            add_folder(files, &system, (add_on.name, component), &add_on.objects)?;
        }
    }
    Ok(())
}

fn add_folder(
    files: &mut Files,
    system: &Deployment,
    (name, mut kustomization): (&str, Value),
    objects: &[Value],
) -> Result<()> {
    let mut objects = objects.to_vec();
    let policies = objects.iter_mut().filter(|it| it["kind"] == POLICY_KIND);
    for policy in policies.filter(|_| name == "lookups") {
        policy["metadata"]["labels"][NEEDS_LOOKUPS_LABEL] = json!("true");
    }
    let folder = format!("deploy/{}/{name}", system.id);
    kustomization["resources"] = json!(["resources.yaml"]);
    files.add_yaml(&format!("{folder}/kustomization.yaml"), &[kustomization])?;
    files.add_yaml(&format!("{folder}/resources.yaml"), &objects)
}

fn component(system: &Deployment, add_on: &AddOn) -> Result<Value> {
    let entry = |also: Option<&str>, operations: Vec<Value>| {
        let target = target(system, &add_on.roles, also);
        anyhow::Ok(json!({"target": target, "patch": serde_yaml::to_string(&operations)?}))
    };
    let mut operations = operations(add_on);
    let patches = match add_on.name {
        // A component patches only what came before it, and the result must not depend on that.
        "approval" => {
            let is_threshold = |operation: &Value| operation["path"] == "/spec/settings/approval";
            let (threshold, lookups) = operations.into_iter().partition(is_threshold);
            vec![
                // The gate holds nothing that the policies of the lookups add-on see.
                entry(Some(&format!("!{NEEDS_LOOKUPS_LABEL}")), threshold)?,
                entry(Some(&format!("{LOOKUPS_LABEL}!=enabled")), lookups)?,
            ]
        }
        "lookups" => {
            let path = format!("/metadata/labels/{}", LOOKUPS_LABEL.replace('/', "~1"));
            operations.push(add(path, &json!("enabled")));
            vec![entry(None, operations)?]
        }
        _ => vec![entry(None, operations)?],
    };
    Ok(json!({
        "apiVersion": "kustomize.config.k8s.io/v1alpha1",
        "kind": "Component",
        "patches": patches,
    }))
}

fn target(system: &Deployment, roles: &[Role], also: Option<&str>) -> Value {
    let roles = Vec::from_iter(roles.iter().map(|role| role.as_str())).join(",");
    let mut terms = vec![
        format!("{SYSTEM_LABEL}={}", system.id),
        format!("{ROLE_LABEL} in ({roles})"),
    ];
    terms.extend(also.map(str::to_owned));
    json!({"kind": POLICY_KIND, "labelSelector": terms.join(",")})
}

/// A JSON Patch that sets what the add-on sets.
fn operations(add_on: &AddOn) -> Vec<Value> {
    let mut operations = Vec::new();
    for (key, value) in add_on.spec.as_object().into_iter().flatten() {
        match value.as_object().filter(|_| key == "settings") {
            Some(settings) => operations.extend(
                (settings.iter()).map(|(key, value)| add(format!("/spec/settings/{key}"), value)),
            ),
            None => operations.push(add(format!("/spec/{key}"), value)),
        }
    }
    operations
}

fn add(path: String, value: &Value) -> Value {
    json!({"op": "add", "path": path, "value": value})
}
