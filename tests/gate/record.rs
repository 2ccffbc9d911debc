//! What the audit log says about a write that got past the gate.

use poolwarden::lookup::Snapshot;
use poolwarden::protocol;
use poolwarden_testkit::{Case, object};
use serde_json::{Value, json};

use crate::{TOKENS, VERSION, approval, printed, says, update};

/// The audit annotations but the forecast, and the warnings.
fn record(case: &Case) -> (Value, String) {
    let payload = json!({"request": case.request, "settings": case.settings}).to_string();
    let reply = protocol::validate(payload.as_bytes(), &mut Snapshot::default());
    let reply: Value = serde_json::from_slice(&reply).unwrap();
    let mut annotations = reply["audit_annotations"]
        .as_object()
        .cloned()
        .unwrap_or_default();
    annotations.remove("forecast");
    (annotations.into(), reply["warnings"].to_string())
}

#[test]
fn an_approved_write_names_its_token_and_its_approver_if_known() {
    let (pool, upgrade) = (
        object("machine-deployment", json!({})),
        json!({VERSION: "v1.34.0"}),
    );
    let denied = update(&pool, upgrade.clone(), &approval());
    assert_eq!(record(&denied).0, json!({}));
    let value = printed(&denied);
    let token = &value[..16];
    let two_people = json!({"approval": {"secondPerson": true}});
    for (settings, expected) in [
        (approval(), json!({"approved": token})),
        (two_people, json!({"approved": token, "approved-by": "ann"})),
    ] {
        let marked = update(&pool, json!({TOKENS: value}), &settings)
            .by("ann")
            .stored();
        let (annotations, warnings) = record(&update(&marked, upgrade.clone(), &settings));
        assert_eq!(annotations, expected);
        says(&warnings, "was approved");
    }
}

#[test]
fn an_exempt_identity_is_recorded_only_where_others_would_wait() {
    let pool = object("machine-deployment", json!({}));
    let settings = json!({"approval": {}, "freeze": true, "exemptGroups": ["on-call"]});
    for (case, bypassed) in [
        (
            update(&pool, json!({"spec.replicas": 11}), &settings),
            "freeze",
        ),
        (Case::scale(&pool, 0), "freeze,rollout-approval"),
        (Case::delete(&pool), "freeze,rollout-approval"),
    ] {
        let (annotations, warnings) =
            record(&case.with_settings(settings.clone()).in_group("on-call"));
        assert_eq!(annotations, json!({"bypassed": bypassed}));
        says(&warnings, "bypasses a freeze");
    }
    let growth = update(&pool, json!({"spec.replicas": 13}), &settings);
    assert_eq!(record(&growth.in_group("on-call")).0, json!({}));
}
