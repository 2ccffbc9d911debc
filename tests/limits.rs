//! Large objects, full budgets and unreadable payloads.

use poolwarden::lookup::Snapshot;
use poolwarden::{Rule, limits, protocol};
use poolwarden_testkit::path::edited;
use poolwarden_testkit::{Case, nested_lists, object};
use serde_json::{Value, json};

fn shoot_with_pools(count: usize) -> Value {
    let pool = &object("shoot", json!({}))["spec"]["provider"]["workers"][0];
    let named = |index| {
        edited(
            pool,
            &json!({"name": format!("pool-{index}"), "maximum": index + 1}),
        )
    };
    object(
        "shoot",
        json!({"spec.provider.workers": (0..count).map(named).collect::<Vec<_>>()}),
    )
}

fn validate(payload: &[u8]) -> Value {
    serde_json::from_slice(&protocol::validate(payload, &mut Snapshot::default())).unwrap()
}

#[test]
fn two_hundred_pools_fit_the_budget_and_the_forecast_is_whole() {
    let old = shoot_with_pools(200);
    let verdict = Case::update(
        &old,
        &edited(&old, &json!({"spec.kubernetes.version": "1.33.0"})),
    )
    .review();
    let warnings = verdict.warnings();
    assert_eq!(verdict.forecast.len(), 200);
    assert!(
        warnings[0].contains("\"pool-199\""),
        "the largest comes first"
    );
    assert!(warnings.len() > 25);
    assert_eq!(
        warnings[warnings.len() - 1],
        format!("[rollout] and {} more", 201 - warnings.len())
    );
}

#[test]
fn a_forecast_with_too_many_paths_names_inputs_whole_and_keeps_every_pool() {
    let old = shoot_with_pools(200);
    let key = |index| (format!("{index:0>40}"), json!(1));
    let gates: serde_json::Map<_, _> = (0..50).map(key).collect();
    let new = edited(&old, &json!({"spec.kubernetes.kubelet.gates": gates}));
    let forecast = Case::update(&old, &new).review().forecast;
    assert_eq!((forecast.len(), forecast[0].fields.len()), (200, 50));
    assert_eq!(forecast[199].fields, ["spec.kubernetes.kubelet"]);
}

#[test]
fn a_denial_counts_the_reasons_that_it_does_not_list() {
    let labels: serde_json::Map<_, _> = (0..limits::DENIAL_REASONS + 7)
        .map(|index| (format!("k{index}"), "v".into()))
        .collect();
    let verdict = Case::create(&object(
        "deployment",
        json!({"spec.selector.matchLabels": labels}),
    ))
    .review();
    assert!(
        verdict
            .denial()
            .unwrap()
            .ends_with(" | [selector-mismatch] and 7 more")
    );
}

#[test]
fn past_a_limit_the_answer_names_it_and_the_gate_stays_shut() {
    let deep = nested_lists(limits::DEPTH);
    let small = shoot_with_pools(1);
    for (large, path) in [
        (edited(&small, &json!({"spec.x": deep})), "spec"),
        (
            edited(&small, &json!({"spec.x": vec![0; limits::SECTION_VALUES]})),
            "spec",
        ),
        (
            edited(
                &small,
                &json!({"spec.x": "x".repeat(limits::SECTION_BYTES)}),
            ),
            "spec",
        ),
        (
            edited(
                &small,
                &json!({"spec.kubernetes.kubelet.x": "x".repeat(limits::INHERITED_BYTES)}),
            ),
            "spec.kubernetes.kubelet",
        ),
        (shoot_with_pools(limits::POOLS + 1), "spec.provider.workers"),
        (
            edited(
                &small,
                &json!({"spec.kubernetes.kubelet.x": vec![0; limits::INHERITED_VALUES]}),
            ),
            "spec.kubernetes.kubelet",
        ),
        (
            edited(
                &small,
                &json!({"spec.kubernetes.version": "1".repeat(limits::INHERITED_TEXT_BYTES + 1)}),
            ),
            "spec.kubernetes.version",
        ),
        (
            edited(
                &small,
                &json!({"metadata.finalizers": vec!["a"; limits::ENTRIES + 1]}),
            ),
            "metadata.finalizers",
        ),
        (
            edited(
                &small,
                &json!({"spec.x": vec![json!({"sizeLimit": 1}); limits::QUANTITIES + 1]}),
            ),
            "spec",
        ),
    ] {
        let case = Case::update(&small, &edited(&large, &json!({"spec.region": "other"})));
        let verdict = case.review();
        assert!(verdict.allowed() && verdict.mutated.is_none());
        assert!(
            verdict.warnings()[0]
                .starts_with(&format!("[malformed-object] {path} is past the limit of ")),
            "{:?}",
            verdict.warnings()
        );
        assert!(
            !case
                .with_settings(json!({"approval": {"minAffected": 1000}}))
                .review()
                .allowed()
        );
    }
}

#[test]
fn the_hash_never_pushes_the_annotations_past_the_servers_limit() {
    let room = limits::ANNOTATION_BYTES
        - "poolwarden.io/rollout-hash".len()
        - "v1:nodes=".len()
        - 16
        - "a".len();
    let with_filler = |bytes| {
        Case::create(&object(
            "node-pool",
            json!({"metadata.annotations.a": "x".repeat(bytes)}),
        ))
        .review()
    };
    assert!(with_filler(room).mutated.is_some());
    let full = with_filler(room + 1);
    assert_eq!(
        (full.mutated, full.findings[0].rule),
        (None, Rule::RolloutHash)
    );
}

#[test]
fn an_unreadable_payload_is_admitted_with_its_cause() {
    for (payload, cause) in [
        (&b"\xffhunter2"[..], "the payload is not UTF-8"),
        (
            b"{\"request\": hunter2",
            "the payload is not valid JSON at line 1, column 13",
        ),
        (b"{}", "request.kind.kind is missing"),
        (br#"{"request": "hunter2"}"#, "request must be a map"),
        (
            br#"{"request": {"kind": {"kind": ["hunter2"]}}}"#,
            "request.kind.kind must be a string",
        ),
        (
            br#"{"request": {"kind": {"kind": "Shoot"}}}"#,
            "request.operation is missing",
        ),
    ] {
        let warning = format!("[malformed-object] {cause}, so poolwarden checked nothing");
        assert_eq!(
            validate(payload),
            json!({"accepted": true, "warnings": [warning]})
        );
    }
}

#[test]
fn neither_an_unreadable_request_nor_invalid_settings_open_the_gate() {
    let unreadable =
        br#"{"request": {"name": "\ud800"}, "settings": {"approval": {"minAffected": 1}}}"#;
    assert_eq!(validate(unreadable)["accepted"], false);

    let old = object("node-pool", json!({}));
    let request = Case::update(&old, &edited(&old, &json!({"spec.config": null}))).request;
    let with = |settings| {
        validate(
            json!({"request": request, "settings": settings})
                .to_string()
                .as_bytes(),
        )
    };
    assert_eq!(
        with(json!({"approval": {"minAfected": 99}}))["accepted"],
        false
    );
    let reply = with(json!({"rule": {}}));
    assert_eq!(reply["accepted"], true);
    assert!(
        reply["warnings"]
            .to_string()
            .contains("settings are invalid")
    );
}

#[test]
fn an_audit_gets_the_warnings_as_its_message() {
    let stored = object(
        "deployment",
        json!({"spec.selector": {}, "metadata.uid": "1"}),
    );
    let request = edited(
        &Case::create(&stored).request,
        &json!({"uid": "1", "userInfo": {}}),
    );
    let reply = validate(json!({"request": request}).to_string().as_bytes());
    assert_eq!(reply["accepted"], true);
    assert_eq!(reply["message"], reply["warnings"][0]);

    let by_a_person = edited(&request, &json!({"userInfo.username": "a"}));
    assert_eq!(
        validate(json!({"request": by_a_person}).to_string().as_bytes())["message"],
        Value::Null
    );
}
