//! Turns approval on, and keeps it in force while the policy's server is down.

use std::collections::{BTreeMap, BTreeSet};

use poolwarden::KindInfo;
use serde_json::{Value, json};

use super::lookups::{self, Lookup};
use super::outage::{self, USERNAME};
use super::policy::{Role, admission_rules, manifest, scale_rules};
use super::{AddOn, Guarded};

const MIN_AFFECTED: u64 = 10;

/// For kinds without a `spec`, and declared ones, whose sections the chart cannot work out: any
/// but these two differs.
const ANY_SECTION_CHANGED: &str = "\
    object.exists(key, !(key in ['metadata', 'status']) && object[?key] != oldObject[?key]) || \
    oldObject.exists(key, key != 'status' && !(key in object))";

/// Growth passes an outage, and so do the accounts that the policy takes for autoscalers. A Scale
/// has no `replicas` at zero.
const SCALE_MAY_SHRINK: &str = "\
    request.?subResource.orValue(\"\") != \"scale\" || \
    object.?spec.?replicas.orValue(0) < oldObject.?spec.?replicas.orValue(0) && \
    !request.userInfo.username.matches(\"^system:(kube-controller-manager|serviceaccount:[^:]*:(.*autoscaler.*|keda-operator))$\")";

pub(super) fn add_on(system: &Guarded<'_>) -> Option<AddOn> {
    let gated = Vec::from_iter(system.kinds.iter().filter(|kind| kind.gated));
    if gated.is_empty() {
        return None;
    }
    let gate = json!({
        "matchConditions": match_conditions(system, &gated),
        "rules": ([admission_rules(gated.clone(), &["UPDATE"]), scale_rules(gated)].concat()),
        "mutating": false,
        "failurePolicy": "Fail",
        // A JSON Patch can add a rule's action only where `rules` exists.
        "settings": {"gate": true, "rules": {}},
    });
    // Without these, the pools behind a Scale, an owner or a namespace could not be counted.
    let pools = Lookup::of_pools(system);
    let mut objects = vec![manifest(system, Role::ApprovalGate, Some("gate"), gate)];
    objects.extend(lookups::access(system, "approval", &pools));
    let mut spec = json!({"settings": {"approval": {"minAffected": MIN_AFFECTED}}});
    lookups::turn_on(&pools, &mut spec);
    Some(AddOn {
        name: "approval",
        objects,
        spec,
        roles: vec![Role::Pools, Role::Labelled, Role::ApprovalGate],
    })
}

/// What needs no approval never reaches the gate, and so passes during an outage.
fn match_conditions(system: &Guarded<'_>, gated: &[&KindInfo<'_>]) -> Vec<Value> {
    let controllers = system
        .controllers
        .iter()
        .map(|name| outage::matches(USERNAME, name));
    let has_scale = gated.iter().any(|kind| kind.may_have_scale);
    let conditions = [
        (
            "not-terminating",
            none_of(["has(object.metadata.deletionTimestamp)".to_owned()]),
        ),
        ("may-roll", Some(may_roll(gated))),
        ("may-shrink", has_scale.then(|| SCALE_MAY_SHRINK.to_owned())),
        ("not-a-controller", none_of(controllers)),
        ("not-owned", none_of(is_managed(gated))),
    ];
    let condition =
        |(name, expression): (_, Option<_>)| Some(json!({"name": name, "expression": expression?}));
    conditions.into_iter().filter_map(condition).collect()
}

fn none_of(tests: impl IntoIterator<Item = String>) -> Option<String> {
    let tests = Vec::from_iter(tests);
    (!tests.is_empty()).then(|| format!("!({})", tests.join(" || ")))
}

fn may_roll(gated: &[&KindInfo<'_>]) -> String {
    let changed = |path: &str| format!("object{path} != oldObject{path}");
    let mut tests = Vec::new();
    if gated
        .iter()
        .any(|kind| kind.is_declared || kind.reads_top_level)
    {
        tests.push(ANY_SECTION_CHANGED.to_owned());
    } else {
        let sections = BTreeSet::from_iter(gated.iter().flat_map(|kind| &kind.sections));
        // As an index, since a section may be called `namespace` or another of CEL's own words.
        tests.extend(sections.iter().map(|key| changed(&format!("[?{key:?}]"))));
    }
    tests.extend([".?metadata.?annotations", ".?metadata.?labels"].map(changed));
    tests.join(" || ")
}

/// Controllers write the objects that they own under names that no default can know.
fn is_managed(gated: &[&KindInfo<'_>]) -> Vec<String> {
    let mut by_owner = BTreeMap::<_, BTreeSet<_>>::new();
    for kind in gated {
        if let Some(group) = kind.managed_by {
            by_owner.entry(group).or_default().insert(kind.kind);
        }
    }
    let tests = by_owner.into_iter().map(|(group, kinds)| {
        format!(
            "oldObject.kind in {:?} && [oldObject, object].all(side, side.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller.orValue(false) && owner.apiVersion.startsWith(\"{group}/\")))",
            Vec::from_iter(kinds)
        )
    });
    tests.collect()
}
