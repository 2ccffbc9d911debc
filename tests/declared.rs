//! Kinds, scopes and the gate, as the settings declare them.

use poolwarden::lookup::Snapshot;
use poolwarden::{Action, Rule, Settings, limits, protocol};
use poolwarden_testkit::path::edited;
use poolwarden_testkit::{Case, declared_kind, object, summary};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

fn declaring(edits: Value) -> Value {
    json!({"kinds": [edited(declared_kind(), &edits)]})
}

fn with_input(input: Value) -> Value {
    declaring(json!({"pools": [{"name": "a", "inputs": [input]}]}))
}

/// The first problem, as `path: message`.
#[track_caller]
fn refusal(settings: &Value) -> String {
    let invalid = Settings::parse(&settings.to_string()).expect_err("invalid settings");
    let problem = &invalid.problems()[0];
    format!("{}: {}", problem.path, problem.message)
}

#[test]
fn a_bad_declaration_is_refused_with_its_path() {
    let row = |more: Value| {
        with_input(edited(
            &json!({"path": "spec.a", "effect": "replace"}),
            &more,
        ))
    };
    let deep = (0..20).fold(json!("paused"), |inner, _| json!({"not": inner}));
    let many = |count| Vec::from_iter((0..count).map(|it| format!("spec.f{it}")));
    let at = "kinds[0].pools[0].inputs[0]";
    for (settings, path, cause) in [
        (
            declaring(json!({"group": ""})),
            "kinds[0].group".to_owned(),
            "core or the RBAC",
        ),
        (
            declaring(json!({"group": "rbac.authorization.k8s.io"})),
            "kinds[0].group".to_owned(),
            "core or the RBAC",
        ),
        (
            declaring(json!({"plural": "a; b"})),
            "kinds[0].plural".to_owned(),
            "resource name",
        ),
        (
            declaring(json!({"pool": []})),
            "kinds[0].pool".to_owned(),
            r#"did you mean "pools""#,
        ),
        (
            declaring(json!({"zzz": 1})),
            "kinds[0].zzz".to_owned(),
            "the valid ones are group, kind",
        ),
        (
            declaring(json!({"facts.paused": "live", "facts.live": "paused"})),
            "kinds[0].facts.paused".to_owned(),
            "depend on itself",
        ),
        (
            declaring(json!({"pools": [{"name": "a=b", "inputs": []}]})),
            "kinds[0].pools[0].name".to_owned(),
            "without , and =",
        ),
        (
            row(json!({"path": "spec..a"})),
            format!("{at}.path"),
            "must be a path",
        ),
        (
            row(json!({"path": ".a"})),
            at.to_owned(),
            "needs a pool with each",
        ),
        (
            row(json!({"path": "metadata.annotations"})),
            format!("{at}.path"),
            "none of poolwarden's",
        ),
        (
            row(json!({"path": "status.a"})),
            at.to_owned(),
            "can be hashed",
        ),
        (
            row(json!({"when": {"changed": "spec.b"}})),
            at.to_owned(),
            "can be hashed",
        ),
        (
            row(json!({"effect": "replaces"})),
            format!("{at}.effect"),
            r#"did you mean "replace""#,
        ),
        (
            row(json!({"form": ["arc-decoded"]})),
            format!("{at}.form[0]"),
            "unknown form",
        ),
        (
            row(json!({"when": {"code": "proxies-api"}})),
            format!("{at}.when.code"),
            "only for built-in",
        ),
        (
            row(json!({"when": "pause"})),
            format!("{at}.when"),
            r#"did you mean "paused""#,
        ),
        (
            row(json!({"when": deep})),
            format!("{at}.when.not"),
            "16 levels",
        ),
        (
            row(json!({"note": "a".repeat(201)})),
            format!("{at}.note"),
            "200 characters",
        ),
        (
            row(json!({"path": many(limits::DECLARED_ROWS + 1)})),
            format!("{at}.path"),
            "200 rows",
        ),
        (
            json!({"kinds": [declared_kind(), declared_kind()]}),
            "kinds[1]".to_owned(),
            "a second time",
        ),
        (
            json!({"kinds": vec![declared_kind(); limits::DECLARED_KINDS + 1]}),
            "kinds".to_owned(),
            "32 entries",
        ),
        (
            json!({"kinds": {"a": 1}}),
            "kinds".to_owned(),
            "must be a list",
        ),
        (
            json!({"scopes": [{"rules": {}}]}),
            "scopes[0]".to_owned(),
            "needs namespaces or a selector",
        ),
        (
            json!({"scopes": [{"namespaces": ["a"], "lookups": []}]}),
            "scopes[0].lookups".to_owned(),
            "unknown key",
        ),
        (
            json!({"scopes": [{"selector": {"matchLabel": {}}}]}),
            "scopes[0].selector.matchLabel".to_owned(),
            "matchLabels",
        ),
        (
            json!({"approval": {"minAffected": 1, "covers": ["scaledown"]}}),
            "approval.covers[0]".to_owned(),
            "scale-down",
        ),
        (
            json!({"approval": {"minAffected": 1, "approvers": {}}}),
            "approval.approvers".to_owned(),
            "names nobody",
        ),
        (
            json!({"finalizers": {"required": ["billing"]}}),
            "finalizers.required[0]".to_owned(),
            "with a domain",
        ),
        (
            json!({"defaults": {"nodeSelector": {"a": true}}}),
            "defaults.nodeSelector.a".to_owned(),
            "in quotes",
        ),
        (
            json!({"defaults": {"tolerations": [{"value": "a"}]}}),
            "defaults.tolerations[0]".to_owned(),
            "needs a key",
        ),
    ] {
        let refusal = refusal(&settings);
        assert!(
            refusal.starts_with(&path) && refusal.contains(cause),
            "{refusal}"
        );
    }
    assert!(
        Settings::parse(&row(json!({"path": many(limits::DECLARED_ROWS)})).to_string()).is_ok()
    );
}

/// Each is written flat, and depends on the one before it.
fn chain_of_facts() -> Value {
    let mut facts = declared_kind()["facts"].clone();
    facts["f00"] = json!({"not": "paused"});
    for level in 1..limits::DECLARED_DEPTH {
        facts[format!("f{level:02}")] = json!({"not": format!("f{:02}", level - 1)});
    }
    facts
}

fn nested_form() -> Value {
    (0..=limits::DECLARED_DEPTH).fold(json!(["pruned"]), |inner, _| json!([{"items": inner}]))
}

#[test]
fn a_part_in_the_wrong_place_is_refused() {
    let rows = |count| {
        let paths = Vec::from_iter((0..count).map(|it| format!("spec.f{it}")));
        json!([{"path": paths, "effect": "replace"}])
    };
    let when = |test: Value| json!({"pools[agents].inputs[0].when": test});
    for (edits, cause) in [
        (json!({"kind": "fleet"}), "a kind's name"),
        (json!({"kind": "Fleet Set"}), "a kind's name"),
        (json!({"kind": "*Config"}), "a kind's name"),
        (
            json!({"managed": {"path": "spec.a", "set": true}}),
            "only metadata",
        ),
        (json!({"managed": {"changed": "spec.a"}}), "only metadata"),
        (
            json!({"managed": {"all": ["paused", {"path": "spec.a", "set": true}]}}),
            "only metadata",
        ),
        (json!({"facts": chain_of_facts()}), "16 levels"),
        (
            json!({"pools[0].inputs[0].form": nested_form()}),
            "16 levels",
        ),
        (json!({"podSpec": "status.pod"}), "maps only"),
        (json!({"podSpec": "spec.pods[0]"}), "maps only"),
        (
            json!({"shape": {"metadata.name": "string"}}),
            "outside metadata",
        ),
        (json!({"shape": {".zones": "list"}}), "start at the object"),
        (json!({"shape": {"spec.groups": "string"}}), "another type"),
        (
            json!({"shape": {"spec.replicas": "string"}}),
            "another type",
        ),
        (
            json!({"shape": {"spec.groups[].maximum": "string"}}),
            "another type",
        ),
        (json!({"pools[agents].nameAt": "id"}), "needs each"),
        (
            json!({"pools[1].inherit": {"spec.a": "spec.b"}}),
            "starts with a dot",
        ),
        (
            json!({"pools[1].inherit": {".a": "status.a"}}),
            "outside metadata and status",
        ),
        (json!({"pools[1].inputs[4].hashed": true}), "not hashed"),
        (
            json!({"pools[0].inputs": rows(150), "pools[1].inputs": rows(51)}),
            "200 rows",
        ),
        (when(json!({})), "exactly one of all"),
        (when(json!({"not": "paused", "set": true})), "needs a path"),
        (when(json!({"not": "paused", "of": "old"})), "needs a path"),
        (
            when(json!({"path": "spec.a", "of": "old", "set": true})),
            "can be hashed",
        ),
        (
            json!({"effects.update[0].when": {"path": "status.live", "set": true}}),
            "can be hashed",
        ),
    ] {
        let refusal = refusal(&declaring(edits.clone()));
        assert!(refusal.contains(cause), "{edits}: {refusal}");
    }
    let at_the_limit =
        declaring(json!({"pools[0].inputs": rows(150), "pools[1].inputs": rows(50)}));
    assert!(Settings::parse(&at_the_limit.to_string()).is_ok());
}

fn disk_edit(settings: Value) -> Case {
    let old = object("fleet", json!({"metadata.namespace": "ignored"}));
    Case::update(&old, &edited(&old, &json!({"spec.disk.size": "2Gi"}))).with_settings(settings)
}

#[test]
fn a_cluster_scoped_kind_is_gated_without_a_namespace() {
    let case = disk_edit(json!({"approval": {"minAffected": 5}}));
    let denial = case.review().denial().unwrap();
    assert!(
        denial.contains("fleets.fleets.example.org east ") && !denial.contains(" -n "),
        "{denial}"
    );
    assert_eq!(
        poolwarden::pools(
            &object("fleet", json!({})).to_string(),
            &Settings::default()
        ),
        Ok(vec![])
    );
    let settings = Settings::parse(&case.settings.to_string()).unwrap();
    let pools = poolwarden::pools(&case.request["object"].to_string(), &settings).unwrap();
    let hash = case.review().rollout_hash.unwrap();
    assert!(
        pools.len() == 3
            && pools
                .iter()
                .all(|pool| hash.contains(&format!("{}={}", pool.name, pool.hash)))
    );
}

#[test]
fn another_version_is_not_judged_but_is_gated() {
    let mut case = disk_edit(json!({"approval": {"minAffected": 99}}));
    case.request["kind"]["version"] = "v2".into();
    let verdict = case.review();
    assert!(verdict.forecast.is_empty() && verdict.denial().unwrap().contains("apiVersion"));
}

#[test]
fn a_later_row_keeps_every_hash_and_the_tokens_of_other_changes() {
    let first = json!({"path": "spec.a", "effect": "replace"});
    let later = json!({"path": "spec.b", "effect": "replace", "since": 2});
    let retired = edited(&first, &json!({"retired": true}));
    let review = |inputs: Value, change: Value, tokens: &str| {
        let settings = edited(
            &declaring(json!({"pools": [{"name": "a", "inputs": inputs}]})),
            &json!({"approval.minAffected": 1}),
        );
        let old = object(
            "fleet",
            json!({"spec.b": 0, r#"metadata.annotations["poolwarden.io/approve-rollout"]"#: tokens}),
        );
        Case::update(&old, &edited(&old, &change))
            .with_settings(settings)
            .review()
    };
    let (only_a, both) = (json!({"spec.a": 1}), json!({"spec.a": 1, "spec.b": 1}));
    let before = review(json!([first]), only_a.clone(), "");
    let after = review(json!([first, later]), only_a.clone(), "");
    assert_eq!(
        (&before.rollout_hash, &before.approval_token),
        (&after.rollout_hash, &after.approval_token)
    );
    let token = before.approval_token.unwrap();
    assert_ne!(
        review(json!([first, later]), both.clone(), "")
            .approval_token
            .unwrap(),
        token
    );
    assert!(review(json!([first, later]), both, &token).allowed());
    assert!(!review(json!([first, later]), json!({"spec.b": 1}), &token).allowed());
    // With no earlier row in the change, the token of "nothing changed" must not open the gate.
    let nothing = format!("{:x}", Sha256::digest(""));
    let text = format!("fleets.example.org\nFleet\n\neast\n{nothing}\n{nothing}");
    let constant = format!("{:x}", Sha256::digest(text));
    assert!(!review(json!([first, later]), json!({"spec.b": 1}), &constant[..16]).allowed());

    let without = review(json!([retired]), only_a, "");
    assert!(
        without.forecast.is_empty()
            && without.allowed()
            && without.rollout_hash == before.rollout_hash
    );
}

#[test]
fn a_declared_kind_takes_the_place_of_a_built_in_one() {
    let settings = json!({"kinds": [{
        "group": "hypershift.openshift.io", "kind": "NodePool", "plural": "nodepools", "versions": ["v1beta1"],
        "pools": [{"name": "mine", "inputs": [{"path": "spec.arch", "effect": "restart"}]}],
    }]});
    let old = object("node-pool", json!({}));
    let new = edited(
        &old,
        &json!({"spec.arch": "a", "spec.platform.aws.instanceType": "a"}),
    );
    assert_eq!(
        summary(
            &Case::update(&old, &new)
                .with_settings(settings)
                .review()
                .forecast
        ),
        "mine restart will"
    );
}

#[test]
fn the_first_scope_of_the_stored_object_overrides_key_by_key() {
    let settings = json!({
        "approval": {"minAffected": 99},
        "rules": {"rollout": "off"},
        "scopes": [
            {"namespaces": ["prod-*"], "selector": {"matchLabels": {"tier": "test"}}, "approval": {"minAffected": 50}},
            {"namespaces": ["prod-*"], "selector": {"matchLabels": {"tier": "web"}}, "freeze": false},
            {"namespaces": ["prod-*"], "approval": {"minAffected": 1}},
            {"selector": {"matchExpressions": [{"key": "db", "operator": "Exists"}]}, "approval": {"minAffected": 1}},
        ],
    });
    for (namespace, labels, passes) in [
        ("dev", json!({}), true),
        ("prod-eu", json!({}), false),
        ("prod-eu", json!({"tier": "test"}), true),
        ("prod-eu", json!({"tier": "web"}), false),
        ("dev", json!({"db": ""}), false),
    ] {
        let old = object(
            "node-pool",
            json!({"metadata.namespace": namespace, "metadata.labels": labels}),
        );
        let new = edited(
            &old,
            &json!({"spec.platform.aws.instanceType": "a", "metadata.labels": {"tier": "test"}}),
        );
        let verdict = Case::update(&old, &new)
            .with_settings(settings.clone())
            .review();
        assert_eq!(
            (verdict.allowed(), verdict.forecast.len()),
            (passes, 0),
            "{namespace} {labels}"
        );
    }
}

#[test]
fn a_gate_from_the_first_release_runs_no_later_rule() {
    let first = Rule::ALL[..24]
        .iter()
        .filter(|rule| **rule != Rule::RolloutApproval);
    let off = serde_json::Map::from_iter(first.map(|rule| (rule.id().to_owned(), json!("off"))));
    let action = |more: Value| {
        Settings::parse(&edited(&json!({"rules": off}), &more).to_string())
            .unwrap()
            .action(Rule::PoolDefault)
    };
    assert_eq!(action(json!({})), Action::Off);
    assert_eq!(action(json!({"rules": null, "gate": true})), Action::Off);
    for more in [
        json!({"gate": false}),
        json!({"rules.rollout": "warn"}),
        json!({"rules.protected": "warn"}),
    ] {
        assert_eq!(action(more), Action::Fix);
    }
    let settings = json!({"rules": off, "defaults": {"nodeSelector": {"a": "b"}}, "finalizers": {"required": ["a.b/c"]}});
    assert_eq!(
        Case::create(&object("deployment", json!({})))
            .with_settings(settings)
            .review(),
        Default::default()
    );
}

#[test]
fn invalid_settings_shut_the_gate_wherever_they_ask_for_it() {
    let accepts = |settings: Value| {
        let payload =
            json!({"request": disk_edit(json!({})).request, "settings": settings}).to_string();
        let reply = protocol::validate(payload.as_bytes(), &mut Snapshot::default());
        serde_json::from_slice::<Value>(&reply).unwrap()["accepted"] == true
    };
    let scoped = json!([{"namespaces": ["other"], "approval": {"minAffected": 99}}]);
    for invalid in [
        edited(&declaring(json!({})), &json!({"typo": 1})),
        declaring(json!({"typo": 1})),
    ] {
        assert!(accepts(invalid.clone()));
        assert!(!accepts(edited(&invalid, &json!({"scopes": scoped}))));
        assert!(!accepts(edited(&invalid, &json!({"freeze": true}))));
    }
}
