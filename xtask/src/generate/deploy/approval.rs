//! Turns approval on, and keeps it in force while the policy's server is down.

use poolwarden::registry::{Kind, System};
use serde_json::{Value, json};

use super::AddOn;
use super::policy::{Role, manifest};
use crate::generate::admission_rules;

const MIN_AFFECTED: u64 = 10;

/// ARC's controllers make these for a pool, under a name that no default can know.
const MADE_BY_CONTROLLERS: [&str; 2] = ["Runner", "RunnerReplicaSet"];

pub fn add_on(system: &System) -> Option<AddOn> {
    let gated: Vec<&Kind> = system.kinds.iter().filter(|kind| kind.gated).collect();
    if gated.is_empty() {
        return None;
    }
    let spec = json!({
        "matchConditions": match_conditions(system, &gated),
        "rules": admission_rules(gated, &["UPDATE"]),
        "mutating": false,
        "failurePolicy": "Fail",
        "settings": {"gate": true},
    });
    let patch = json!([
        // A gate without the other policies' lookups would ask for another token,
        // so the build fails if the lookups add-on came first.
        {"op": "test", "path": "/spec/settings/lookups", "value": []},
        {"op": "add", "path": "/spec/settings/approval", "value": {"minAffected": MIN_AFFECTED}},
    ]);
    Some(AddOn {
        objects: vec![manifest(system, Role::ApprovalGate, Some("gate"), spec)],
        patch: (None, patch),
    })
}

/// What needs no approval never reaches the gate, and so passes during an outage.
fn match_conditions(system: &System, gated: &[&Kind]) -> Vec<Value> {
    let changed = ["spec", "metadata.annotations", "metadata.labels"].map(|path| {
        let optional = path.replace('.', ".?");
        format!("object.?{optional} != oldObject.?{optional}")
    });
    let mut conditions = vec![
        (
            "not-terminating",
            "!has(object.metadata.deletionTimestamp)".to_owned(),
        ),
        ("may-roll", changed.join(" || ")),
    ];
    if !system.controllers.is_empty() {
        let controllers = Vec::from_iter(system.controllers.iter().map(|name| is_user(name)));
        conditions.push((
            "not-a-controller",
            format!("!({})", controllers.join(" || ")),
        ));
    }
    if let Some(kind) = gated
        .iter()
        .find(|kind| MADE_BY_CONTROLLERS.contains(&kind.kind))
    {
        let owned = format!(
            "oldObject.kind in {MADE_BY_CONTROLLERS:?} && oldObject.metadata.?ownerReferences.orValue([]).exists(owner, owner.apiVersion.startsWith(\"{}/\"))",
            kind.group
        );
        conditions.push(("not-owned", format!("!({owned})")));
    }
    let condition = |(name, expression)| json!({"name": name, "expression": expression});
    conditions.into_iter().map(condition).collect()
}

fn is_user(pattern: &str) -> String {
    match pattern.strip_suffix('*') {
        Some(prefix) => format!("request.userInfo.username.startsWith({prefix:?})"),
        None => format!("request.userInfo.username == {pattern:?}"),
    }
}
