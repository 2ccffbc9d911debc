//! The seven promises as seeded property tests over every registered kind.
//!
//! `Case::review` checks what can be judged from one request. The tests here add what needs
//! two, and drive it all with generated objects.

mod generator;
mod sequences;

use base64::prelude::{BASE64_STANDARD, Engine};
use generator::{CANARY, Generator, for_each_kind};
use poolwarden::lookup::{Resource, Snapshot};
use poolwarden::{Action, Certainty, Effect, Rule, keys, protocol};
use poolwarden_testkit::path::{edited, set};
use poolwarden_testkit::promises::{REGIME, has_older_hash, touches_corrected_input};
use poolwarden_testkit::{Case, objects};
use serde_json::{Value, json};

fn strictest() -> Value {
    let denying = Rule::ALL
        .iter()
        .filter(|rule| rule.actions().contains(&Action::Deny));
    let rules: serde_json::Map<_, _> = denying
        .map(|rule| (rule.id().to_owned(), "deny".into()))
        .collect();
    json!({"rules": rules, "approval": {"minAffected": 1}})
}

fn never_denying() -> Value {
    json!({"exemptUsers": ["*"]})
}

#[test]
fn promise_1_installing_changes_nothing_that_a_controller_hashes() {
    for_each_kind(|generator| {
        let object = generator.object();
        let rewrite = Case::update(&object, &object);
        let mut stored = rewrite.stored();
        assert_eq!(rewrite.review().forecast, []);
        assert!(rewrite.with_settings(strictest()).review().allowed());
        assert_eq!(Case::update(&object, &stored).review().forecast, []);

        if object["spec"]["selector"].is_null() && stored["spec"].is_object() {
            set(&mut stored, "spec.selector", Value::Null);
        }
        assert_eq!(stored["spec"], object["spec"]);
        for field in ["labels", "finalizers"] {
            assert_eq!(stored["metadata"][field], object["metadata"][field]);
        }
    });
}

#[test]
fn promise_2_deletions_subresources_and_unknown_kinds_pass() {
    for_each_kind(|generator| {
        let (old, new) = generator.pair();
        let case = Case::update(&old, &generator.damaged(&new)).with_settings(strictest());
        for other in [
            json!({"subResource": "status"}),
            json!({"kind.group": "example.com"}),
        ] {
            let request = edited(&case.request, &other);
            assert_eq!(
                Case {
                    request,
                    ..case.clone()
                }
                .review(),
                Default::default()
            );
        }

        assert!(
            Case::delete(&old)
                .with_settings(edited(&strictest(), &json!({"approval": null})))
                .review()
                .allowed()
        );
        let protected = edited(
            &old,
            &json!({r#"metadata.annotations["poolwarden.io/protect"]"#: "true"}),
        );
        let everything =
            json!({"freeze": true, "approval": {"minAffected": 1, "covers": ["delete"]}});
        for collector in ["generic-garbage-collector", "namespace-controller"] {
            let deletion = Case::delete(&protected)
                .by(&format!("system:serviceaccount:kube-system:{collector}"));
            assert_eq!(
                deletion.with_settings(everything.clone()).review(),
                Default::default()
            );
        }

        let deleted = json!({"metadata.deletionTimestamp": "2026-01-01T00:00:00Z"});
        let (old, mut new) = (edited(&old, &deleted), edited(&new, &deleted));
        set(&mut new, "metadata.finalizers", Value::Null);
        let removal = Case::update(&old, &new);
        assert_eq!(removal.stored(), new);
        assert_eq!(
            removal
                .by("system:serviceaccount:any:controller")
                .with_settings(strictest())
                .stored(),
            new
        );
    });
}

#[test]
fn promise_2_old_faults_restores_and_finalizer_removals_pass() {
    for_each_kind(|generator| {
        let object = generator.object();
        let touched = edited(
            &object,
            &json!({"metadata.annotations.note": "a", "metadata.finalizers": null}),
        );
        let stored = Case::update(&object, &touched)
            .by("system:serviceaccount:any:controller")
            .with_settings(strictest())
            .stored();
        assert_eq!(stored["metadata"]["finalizers"], Value::Null);

        let restored = edited(
            &object,
            &json!({r#"metadata.labels["velero.io/restore-name"]"#: "a"}),
        );
        assert!(
            Case::create(&restored)
                .with_settings(strictest())
                .review()
                .allowed()
        );
    });
}

#[test]
fn promise_3_mutations_are_minimal_and_stable() {
    let odd = json!({"null": null, "list": [], "map": {}, "numbers": [1.0, 0.1, 1e300, u64::MAX, -0.0], "text": "\u{0}é\"\\"});
    for_each_kind(|generator| {
        let mut object = generator.object();
        for path in [
            "unknown",
            "metadata.unknown",
            "spec.unknown",
            "status.unknown",
        ] {
            set(&mut object, path, odd.clone());
        }
        let stored = Case::create(&object)
            .with_settings(never_denying())
            .stored();
        assert_eq!(stored["spec"]["unknown"].to_string(), odd.to_string());
        assert_eq!(Case::update(&stored, &stored).stored(), stored);
    });
}

fn pool_hashes(case: &Case) -> Vec<(String, String)> {
    let hash = case.review().rollout_hash.unwrap_or_default();
    let pools = hash
        .trim_start_matches("v1:")
        .split(',')
        .filter_map(|pool| pool.split_once('='));
    pools
        .map(|(name, hash)| (name.to_owned(), hash.to_owned()))
        .collect()
}

#[test]
fn promise_4_the_hash_and_the_forecast_agree() {
    let regime = |object: &Value| REGIME.map(|path| object.pointer(path).cloned());
    let mut compared = 0;
    for_each_kind(|generator| {
        let (old, new) = generator.pair();
        let update = Case::update(&old, &new);
        let (before, after) = (pool_hashes(&Case::create(&old)), pool_hashes(&update));
        if !update
            .review()
            .findings
            .iter()
            .any(|finding| finding.rule == Rule::MalformedObject)
        {
            assert_eq!(
                after,
                pool_hashes(&Case::create(&new)),
                "the hash depends on the old object"
            );
        }
        if has_older_hash(&old) || has_older_hash(&new) || regime(&old) != regime(&new) {
            return;
        }
        if touches_corrected_input(&old, &new) {
            return;
        }
        let forecast = update.review().forecast;
        for (pool, hash) in &before {
            let Some((_, now)) = after.iter().find(|(name, _)| name == pool) else {
                continue;
            };
            let entry = forecast.iter().find(|entry| entry.pool == *pool);
            if hash != now {
                assert!(entry.is_some(), "{pool} has a new hash and no forecast");
                compared += 1;
            } else if let Some(entry) = entry.filter(|entry| entry.certainty == Certainty::Will) {
                // Gardener's one-off operations, the order of kubeadm's arguments, and what
                // Karpenter compares with running nodes.
                let is_exception = |field: &String| {
                    let parts = ["/operation", ".requirements", ".securityGroupSelectorTerms"];
                    field.ends_with("Args") || parts.iter().any(|part| field.contains(part))
                };
                // Rows with `since` see an empty value that ARC tells from none.
                let is_empty_in = |side: &Value, field: &str| {
                    let holds = |empty| edited(side, &json!({field: empty})) == *side;
                    holds(json!("")) || holds(json!({}))
                };
                let is_later =
                    |field: &String| is_empty_in(&old, field) || is_empty_in(&new, field);
                let is_exception =
                    entry.fields.iter().any(is_exception) || entry.fields.iter().all(is_later);
                let is_hashed =
                    matches!(entry.effect, Effect::Replace | Effect::InPlace) || pool == "listener";
                assert!(is_exception || !is_hashed, "{entry:?} keeps its hash");
            }
        }
    });
    assert!(compared > 30, "only {compared} hashes changed");
}

/// A Cluster API Cluster, and what `clusterctl move` is clearing away.
fn is_never_stamped(object: &Value) -> bool {
    let api_version = object["apiVersion"].as_str().unwrap_or_default();
    let annotations = &object["metadata"]["annotations"];
    (object["kind"] == "Cluster" && api_version.starts_with("cluster.x-k8s.io/"))
        || annotations["clusterctl.cluster.x-k8s.io/delete-for-move"].is_string()
}

#[test]
fn promise_4_the_hash_ignores_name_status_and_a_forged_value() {
    for_each_kind(|generator| {
        let object = generator.object();
        let mut other = edited(
            &object,
            &json!({"metadata.name": "other", "metadata.namespace": "other", "status.replicas": 99}),
        );
        set(
            &mut other,
            &format!("metadata.annotations[\"{}\"]", keys::ROLLOUT_HASH),
            "v1:forged=0".into(),
        );
        let hashes = pool_hashes(&Case::create(&object));
        assert_eq!(hashes, pool_hashes(&Case::create(&other)));
        if !hashes.is_empty() {
            let stored = Case::update(&other, &other).stored();
            if is_never_stamped(&other) {
                assert_eq!(stored, other);
            } else {
                assert!(!stored.to_string().contains("forged"));
            }
        }
    });
}

#[test]
fn promise_5_sound_objects_get_no_warning() {
    for_each_kind(|generator| {
        let verdict = Case::create(&generator.sound())
            .with_settings(strictest())
            .review();
        assert_eq!(verdict.warnings(), [""; 0]);
    });
}

#[test]
fn promise_6_no_secret_leaves() {
    let lookups = Vec::from_iter(Resource::ALL.iter().map(|resource| resource.word()));
    let everything = json!({"lookups": lookups, "approval": {"minAffected": 1}});
    for_each_kind(|generator| {
        let (old, new) = generator.pair();
        let (old, new) = (generator.with_secrets(&old), generator.with_secrets(&new));
        let mut context = objects().values().cloned().collect::<Vec<_>>();
        for secret in context
            .iter_mut()
            .filter(|object| object["kind"] == "Secret")
        {
            *secret = generator.with_secrets(secret);
        }
        let mut lookups = Snapshot::new(context);
        for case in [
            Case::create(&new),
            Case::delete(&new),
            Case::update(&old, &new),
            Case::update(&old, &generator.damaged(&new)),
        ] {
            let case = case.with_settings(everything.clone());
            let payload = json!({"request": case.request, "settings": case.settings}).to_string();
            let reply = protocol::validate(payload.as_bytes(), &mut lookups);
            let said = edited(
                &serde_json::from_slice(&reply).unwrap(),
                &json!({"mutated_object": null}),
            )
            .to_string();
            assert!(
                !said.contains(CANARY) && !said.contains(&BASE64_STANDARD.encode(CANARY)),
                "{said}"
            );
        }
    });
}

#[test]
fn promise_7_a_malformed_object_is_admitted_unchanged_with_its_path() {
    let mut malformed = 0;
    for_each_kind(|generator: &mut Generator| {
        let object = generator.object();
        let mut case = Case::create(&object);
        case.request["object"] = generator.damaged(&object);
        let verdict = case.review();
        if let Some(finding) = verdict
            .findings
            .iter()
            .find(|finding| finding.rule == Rule::MalformedObject)
        {
            assert!(verdict.allowed() && verdict.mutated.is_none());
            assert!(!finding.path.is_empty() && finding.message.starts_with(&finding.path));
            malformed += 1;
        }
    });
    assert!(malformed > 30, "only {malformed} objects were malformed");
}
