//! Checks of the approval gate.

use poolwarden::lookup::Snapshot;
use poolwarden::{Action, Rule, Verdict, keys};
use poolwarden_testkit::review;
use serde_json::{Value, json};

/// The value that a denial prints opens the gate for that change.
pub fn the_token_approves(request: &Value, settings: &Value, token: &str, cluster: &mut Snapshot) {
    // Under these it also matters who added the token.
    let asks_who =
        |approval: &Value| approval["secondPerson"] == true || approval["approvers"].is_array();
    if levels(settings).any(|level| asks_who(&level["approval"])) {
        return;
    }
    let mut approved = request.clone();
    let side = match request["operation"].as_str() {
        // A Scale has no annotations of its own.
        _ if request["subResource"] == "scale" => return,
        Some("DELETE") => "/oldObject/metadata",
        _ => "/object/metadata",
    };
    let Some(Value::Object(metadata)) = approved.pointer_mut(side) else {
        return;
    };
    let Value::Object(annotations) = metadata.entry("annotations").or_insert(json!({})) else {
        return;
    };
    let earlier = annotations.insert(keys::APPROVE_ROLLOUT.to_owned(), token.into());
    // Overwriting a malformed value would mend the object, and so make another change of it.
    if earlier.is_some_and(|earlier| !earlier.is_string()) {
        return;
    }
    let verdict = review(&approved, settings, cluster);
    assert!(!is_shut(&verdict), "the token does not open the gate");
}

/// The top level of the settings, and each scope.
pub fn levels(settings: &Value) -> impl Iterator<Item = &Value> {
    let scopes = settings["scopes"].as_array().into_iter().flatten();
    scopes.chain([settings])
}

/// Whether a change is denied for lack of approval.
pub fn is_shut(verdict: &Verdict) -> bool {
    let mut findings = verdict.findings.iter();
    findings.any(|found| (found.rule, found.action) == (Rule::RolloutApproval, Action::Deny))
}
