//! What the keys of a declared kind's pools do to forecast and gate.

use poolwarden::{Rule, Verdict, limits};
use poolwarden_testkit::path::edited;
use poolwarden_testkit::{Case, declared_kind, nested_lists, object, summary};
use serde_json::{Value, json};

/// Reviews a change of a Fleet that is declared with these keys, under approval.
fn review(keys: &Value, given: &Value, change: &Value) -> Verdict {
    let kind = edited(declared_kind(), keys);
    let settings = json!({"approval": {"minAffected": 1}, "kinds": [kind]});
    poolwarden::Settings::parse(&settings.to_string()).expect("valid settings");
    let old = object("fleet", given.clone());
    Case::update(&old, &edited(&old, change))
        .with_settings(settings)
        .review()
}

fn one_pool(keys: Value) -> Value {
    let pool = json!({"name": "a", "inputs": [{"path": "spec.a", "effect": "replace"}]});
    json!({"pools": [edited(&pool, &keys)]})
}

fn unreadable() -> Value {
    json!({"spec.future": nested_lists(limits::DEPTH)})
}

fn is_malformed(verdict: &Verdict) -> bool {
    let mut findings = verdict.findings.iter();
    findings.any(|finding| finding.rule == Rule::MalformedObject)
}

#[test]
fn counts_and_holds_reach_the_forecast() {
    let held = json!([{"when": "paused", "text": "until the pause ends"}]);
    let paused = json!({r#"metadata.annotations["fleets.example.org/paused"]"#: "true"});
    let (nothing, edit) = (json!({}), json!({"spec.a": 1}));
    let running = |count| json!({"status.running": count, "spec.most": 9});
    let bounded = json!({"count": ["spec.most", "status.running"]});
    let shrink = json!({"spec.most": 4});
    for (pool, given, change, forecast) in [
        (json!({"count": [7]}), &nothing, &edit, "a replace will 7"),
        (bounded.clone(), &running(12), &edit, "a replace will 12"),
        (bounded.clone(), &running(5), &shrink, "a remove will 5"),
        (bounded.clone(), &running(4), &shrink, "a remove may 5"),
        (
            json!({"inputs[0].timing": held}),
            &paused,
            &edit,
            "a replace will deferred",
        ),
        (
            json!({"inputs[0].timing": held}),
            &nothing,
            &edit,
            "a replace will",
        ),
    ] {
        let verdict = review(&one_pool(pool.clone()), given, change);
        assert_eq!(summary(&verdict.forecast), forecast, "{pool}");
    }
}

#[test]
fn written_and_implied_types_add_up() {
    let shape = json!({"shape": {
        "spec.disk.size": "string",
        "spec.disk.speed": "integer",
        "spec.replicas": "integer",
        "spec.routes[].from": "string",
        "spec.routes[].to": "string",
    }});
    let second_heir = json!({
        "each": "spec.spares",
        "count": ["spec.sparesEach"],
        "inherit": {".disk": "spec.disk"},
        "inputs": [{"path": ".disk", "effect": "replace"}],
    });
    let mut pools = declared_kind()["pools"].as_array().unwrap().clone();
    pools.push(second_heir);
    let keys = edited(&shape, &json!({"pools": pools}));
    let oversized = "x".repeat(limits::INHERITED_BYTES);
    for (given, is_refused) in [
        (json!({"spec.routes": [{"from": "a", "to": "b"}]}), false),
        (json!({"spec.routes": [{"from": 1}]}), true),
        (json!({"spec.routes": [{"to": 1}]}), true),
        (json!({"spec.disk.size": 1}), true),
        (json!({"spec.disk.speed": "high"}), true),
        (json!({"spec.disk.note": oversized}), true),
        (json!({"spec.replicas": "six"}), true),
        (json!({"spec.sparesEach": "two"}), true),
        (json!({"spec.groups[0].maximum": "five"}), true),
        // The status is not the requester's to mend.
        (json!({"status.replicas": "six"}), false),
    ] {
        let verdict = review(&keys, &given, &json!({}));
        assert_eq!(is_malformed(&verdict), is_refused, "{given}");
    }
}

#[test]
fn an_ungated_kind_is_forecast_and_admitted() {
    let verdict = review(
        &json!({"gated": false}),
        &json!({}),
        &json!({"spec.disk.size": "2Gi"}),
    );
    assert_eq!(summary(&verdict.forecast), "small replace will 5");
    assert!(verdict.allowed());
}

#[test]
fn on_an_unreadable_object_the_labels_that_rows_read_need_approval() {
    let keys = one_pool(json!({"inputs[0].path": "metadata.labels.tier"}));
    let passes = |change| review(&keys, &unreadable(), &change).allowed();
    assert!(!passes(json!({"metadata.labels.tier": "b"})));
    assert!(passes(json!({"metadata.labels.team": "b"})));
}

#[test]
fn an_unreadable_object_grows_freely_and_shrinks_with_approval() {
    let keys = one_pool(json!({"count": ["spec.replicas"]}));
    let passes = |size| review(&keys, &unreadable(), &json!({"spec.replicas": size})).allowed();
    assert_eq!(
        [json!(7), json!(5), Value::Null].map(passes),
        [true, false, false]
    );
}

#[test]
fn an_unreadable_object_is_scaled_freely_only_where_that_replaces_nothing() {
    let sized = json!({
        "name": "sized",
        "count": ["spec.replicas"],
        "inputs": [{"path": "spec.a", "effect": "replace"}],
    });
    let row = |path, keys| edited(&json!({"path": path, "effect": "replace"}), &keys);
    let of_fact = |name| json!({"fact": name, "name": name, "effect": "replace", "hashed": false});
    let facts = json!({
        "facts.small": {"all": [{"not": {"path": "spec.replicas", "above": 6}}]},
        "facts.scaled": {"changed": "spec.replicas"},
    });
    for (input, is_free) in [
        (row("spec.b", json!({})), true),
        (row("spec.replicas", json!({"effect": "restart"})), true),
        (
            row("spec", json!({"form": [{"without": ["replicas"]}]})),
            true,
        ),
        (row("spec", json!({"form": [{"only": ["b"]}]})), true),
        (row("spec.replicas", json!({})), false),
        (row("spec.replicas", json!({"cover": "rollout"})), false),
        (row("spec", json!({})), false),
        (row("spec", json!({"form": [{"without": ["b"]}]})), false),
        (row("*", json!({})), false),
        (of_fact("paused"), true),
        (of_fact("small"), false),
        (of_fact("scaled"), false),
    ] {
        let other = json!({"name": "other", "inputs": [input]});
        for pools in [[&sized, &other], [&other, &sized]] {
            let scale_up = json!({"spec.replicas": 7});
            let verdict = review(
                &edited(&facts, &json!({"pools": pools})),
                &unreadable(),
                &scale_up,
            );
            assert!(is_malformed(&verdict));
            assert_eq!(verdict.allowed(), is_free, "{pools:?}");
        }
    }
}

#[test]
fn a_later_row_that_one_side_gates_is_part_of_the_token() {
    let live = json!({"path": "spec.mode", "is": ["live"]});
    let keys = one_pool(json!({"inputs": [
        {"path": "spec.a", "effect": "replace"},
        {"path": "spec.b", "effect": "replace", "since": 2, "when": live},
    ]}));
    for [before, after] in [["live", "idle"], ["idle", "live"]] {
        let token = |value| {
            let change = json!({"spec.a": 1, "spec.b": value, "spec.mode": after});
            let verdict = review(&keys, &json!({"spec.mode": before}), &change);
            verdict.approval_token.expect("a denial")
        };
        assert_ne!(token(1), token(2), "from {before}");
    }
}
