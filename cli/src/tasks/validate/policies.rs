//! Kubewarden policies that hold poolwarden's settings.

use std::collections::HashMap;

use poolwarden::Settings;
use serde_json::Value;

use super::{Validation, gate};
use crate::admission::policies::{POLICY_KINDS, dropped_labels, is_poolwardens};
use crate::deploy::{ROLE_LABEL, Role, SYSTEM_LABEL};
use crate::manifest::source::{InputError, Manifest, Source};
use crate::yaml::Node;

/// A gate and its main policy may differ in these. With any other, they can disagree on a write.
const OWN_TO_EACH: [&str; 2] = ["gate", "rules"];

/// Says how many it checked.
pub(super) fn check(source: &Source, found: &mut Validation) -> Result<String, InputError> {
    let mut policies = Manifest::all_in(std::slice::from_ref(source))?;
    policies.retain(|object| POLICY_KINDS.contains(&object.kind));
    // A cluster's policies may include other modules, whose settings mean nothing here.
    let is_ours = |policy: &Manifest<'_>| is_poolwardens(&policy.node.to_value());
    if policies.iter().any(is_ours) {
        policies.retain(is_ours);
    }
    if policies.is_empty() {
        let cause = "expected settings, the chart's values or a ClusterAdmissionPolicy";
        return Err(source.error_at(0, cause));
    }
    let mains: HashMap<_, _> = (policies.iter())
        .filter(|policy| label(policy, ROLE_LABEL) == Some(Role::Pools.as_str()))
        .filter_map(|main| Some((label(main, SYSTEM_LABEL)?, main)))
        .collect();
    for policy in &policies {
        if let Some(settings) = settings(policy).and_then(|written| found.settings(source, written))
        {
            found.warnings.extend(ungranted(policy, &settings));
            (found.warnings).extend(gate::of_policy(source, policy.node, &settings));
        }
        found.warnings.extend(dropped_labels(policy).map(|labels| {
            let cause = "Kubewarden drops the matchLabels of a namespaceSelector, so the policy also sees other namespaces; use matchExpressions";
            source.error_at(labels.span.start, cause)
        }));
        if label(policy, ROLE_LABEL) == Some(Role::ApprovalGate.as_str()) {
            let main = label(policy, SYSTEM_LABEL).and_then(|system| mains.get(system));
            found
                .warnings
                .extend(main.and_then(|main| out_of_step(policy, main)));
        }
    }
    Ok(match policies.len() {
        1 => "1 policy".to_owned(),
        count => format!("{count} policies"),
    })
}

fn label<'a>(policy: &Manifest<'a>, key: &str) -> Option<&'a str> {
    policy.metadata("labels")?.text(key)
}

fn settings<'a>(policy: &Manifest<'a>) -> Option<&'a Node> {
    policy.node.get("spec")?.get("settings")
}

fn ungranted(policy: &Manifest<'_>, settings: &Settings) -> Option<InputError> {
    let grants = policy.node.get("spec")?.get("contextAwareResources");
    let missing = settings.lookups().iter().find(|resource| {
        !grants.map_or(&[][..], Node::items).iter().any(|grant| {
            grant.text("apiVersion") == Some(resource.api_version())
                && grant.text("kind") == Some(resource.kind())
        })
    })?;
    let cause = format!(
        "contextAwareResources lacks {} {}, so every lookup of {} fails",
        missing.api_version(),
        missing.kind(),
        missing.word()
    );
    Some((policy.source).error_at(policy.node.locate("spec.settings.lookups"), cause))
}

fn out_of_step(gate: &Manifest<'_>, main: &Manifest<'_>) -> Option<InputError> {
    let mut sides = [gate, main].map(|it| settings(it).map(Node::to_value).unwrap_or_default());
    // No Secret bears on the gate's verdict.
    for lookups in sides
        .iter_mut()
        .filter_map(|it| it.get_mut("lookups")?.as_array_mut())
    {
        lookups.retain(|word| word != "secrets");
    }
    let mut keys = sides
        .iter()
        .filter_map(Value::as_object)
        .flat_map(|all| all.keys());
    let key = keys.find(|key| {
        !OWN_TO_EACH.contains(&key.as_str()) && sides[0].get(key) != sides[1].get(key)
    })?;
    let cause = format!(
        "the gate's {key} differs from that of {}, so the two can disagree",
        main.name
    );
    Some((gate.source).error_at(gate.node.locate(&format!("spec.settings.{key}")), cause))
}
