//! `deploy/<system>/`: a Kustomize base, and its add-ons as components that work in any order.

use anyhow::Result;
use poolwarden_cli::deploy::{AddOn, Deployment, POLICY_KIND, ROLE_LABEL, Role, SYSTEM_LABEL};
use serde_json::{Value, json};

use super::Files;

/// Tells a gate that is added after the lookups that it needs them too.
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
    for policy in policies.filter(|_| system.add_on("lookups").is_some()) {
        let labels = &mut policy["metadata"]["labels"];
        labels[LOOKUPS_LABEL] = json!("disabled");
        if name == "lookups" {
            labels[NEEDS_LOOKUPS_LABEL] = json!("true");
        }
    }
    let folder = format!("deploy/{}/{name}", system.id);
    kustomization["resources"] = json!(["resources.yaml"]);
    files.add_yaml(&format!("{folder}/kustomization.yaml"), &[kustomization])?;
    files.add_yaml(&format!("{folder}/resources.yaml"), &objects)
}

fn component(system: &Deployment, add_on: &AddOn) -> Result<Value> {
    let mut component = json!({
        "apiVersion": "kustomize.config.k8s.io/v1alpha1",
        "kind": "Component",
        "patches": [{"target": target(system, add_on.role, None), "patch": patch(add_on)?}],
    });
    // A component patches only what came before it. A gate without the lookups of the other
    // policies would count other members, so it copies their label and then patches itself.
    if let ("approval", Some(lookups)) = (add_on.name, system.add_on("lookups")) {
        // Nothing that those policies see is gated, and they may not be there yet.
        let others = format!("!{NEEDS_LOOKUPS_LABEL}");
        component["patches"][0]["target"] = target(system, None, Some(&others));

        let label = format!("metadata.labels.[{LOOKUPS_LABEL}]");
        let named =
            |policy: &Value| json!({"kind": POLICY_KIND, "name": policy["metadata"]["name"]});
        let mut source = named(&system.base[0]);
        source["fieldPath"] = json!(label);
        let gate = json!({"select": named(&add_on.objects[0]), "fieldPaths": [label]});
        component["replacements"] = json!([{"source": source, "targets": [gate]}]);

        // Unlike `patches`, these run after the replacements.
        let enabled = format!("{LOOKUPS_LABEL}=enabled");
        let transformer = json!({
            "apiVersion": "builtin",
            "kind": "PatchTransformer",
            "metadata": {"name": "gate-lookups"},
            "target": target(system, Some(Role::ApprovalGate), Some(&enabled)),
            "patch": patch(lookups)?,
        });
        component["transformers"] = json!([serde_yaml::to_string(&transformer)?]);
    }
    Ok(component)
}

fn target(system: &Deployment, role: Option<Role>, also: Option<&str>) -> Value {
    let mut terms = vec![format!("{SYSTEM_LABEL}={}", system.id)];
    terms.extend(role.map(|role| format!("{ROLE_LABEL}={}", role.as_str())));
    terms.extend(also.map(str::to_owned));
    json!({"kind": POLICY_KIND, "labelSelector": terms.join(",")})
}

/// A JSON Patch that sets what the add-on sets.
fn patch(add_on: &AddOn) -> Result<String> {
    let add = |path: String, value: &Value| json!({"op": "add", "path": path, "value": value});
    let mut operations = Vec::new();
    for (key, value) in add_on.spec.as_object().into_iter().flatten() {
        match value.as_object().filter(|_| key == "settings") {
            Some(settings) => operations.extend(
                (settings.iter()).map(|(key, value)| add(format!("/spec/settings/{key}"), value)),
            ),
            None => operations.push(add(format!("/spec/{key}"), value)),
        }
    }
    if add_on.name == "lookups" {
        let path = format!("/metadata/labels/{}", LOOKUPS_LABEL.replace('/', "~1"));
        operations.push(add(path, &json!("enabled")));
    }
    Ok(serde_yaml::to_string(&operations)?)
}
