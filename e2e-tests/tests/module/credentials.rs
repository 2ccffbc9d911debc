//! Credentials tracking, write by write.

use base64::prelude::{BASE64_STANDARD, Engine};
use poolwarden::keys::{CREDENTIALS_HASH, ROLLOUT_HASH};
use poolwarden_e2e::host::{Capabilities, Objects, Query, failure};
use poolwarden_testkit::path::edited;
use poolwarden_testkit::{Case, object};
use serde_json::{Value, json};

use crate::{forecast, patched, run, run_with};

const MODE: &str = r#"metadata.annotations["poolwarden.io/track-credentials"]"#;
const BASELINE: &str = r#"metadata.annotations["poolwarden.io/credentials-hash"]"#;
const DOCKER_CONFIG: &str = r#"data[".dockerconfigjson"]"#;

fn in_cluster(case: Case, context: &[Value]) -> Case {
    let lookups = [
        "secrets",
        "nodepools",
        "hostedclusters",
        "autoscalingrunnersets",
    ];
    case.with_settings(json!({"lookups": lookups}))
        .with_context(context)
}

fn secret(token: &str) -> Value {
    object(
        "github-secret",
        json!({"data.github_token": BASE64_STANDARD.encode(token)}),
    )
}

/// The stored object and the pools in the forecast.
fn write(old: Option<&Value>, new: &Value, context: &[Value]) -> (Value, Vec<String>) {
    let case = in_cluster(
        old.map_or_else(|| Case::create(new), |old| Case::update(old, new)),
        context,
    );
    let outcome = run(&case);
    let forecast = forecast(&outcome);
    let pools = forecast
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| entry["pool"].as_str().unwrap().to_owned());
    (patched(&case, &outcome), pools.collect())
}

/// A runner set as it is written, and as it is stored while the token is "one".
fn tracked_set(mode: &str) -> (Value, Value) {
    let manifest = object("scale-set", json!({MODE: mode}));
    let (stored, _) = write(None, &manifest, &[secret("one")]);
    assert!(baseline(&stored).is_string());
    (manifest, stored)
}

fn baseline(object: &Value) -> &Value {
    &object["metadata"]["annotations"][CREDENTIALS_HASH]
}

#[test]
fn one_side_alone_stamps_and_denies_nothing() {
    let unlabelled = |secret: Value| edited(&secret, &json!({"metadata.labels": null}));
    for (set, one, two) in [
        (object("scale-set", json!({})), secret("one"), secret("two")),
        (
            object("scale-set", json!({MODE: "restart"})),
            unlabelled(secret("one")),
            unlabelled(secret("two")),
        ),
    ] {
        let (stored, _) = write(None, &set, &[one]);
        assert_eq!(baseline(&stored), &Value::Null);
        assert_eq!(write(Some(&stored), &stored, &[two]), (stored, vec![]));
    }
    let labelled = object("pull-secret", json!({}));
    for (cluster, secret) in [
        (object("cluster", json!({})), labelled.clone()),
        (
            object("cluster", json!({MODE: "enforce"})),
            unlabelled(labelled),
        ),
    ] {
        assert_eq!(
            baseline(&write(None, &cluster, std::slice::from_ref(&secret)).0),
            &Value::Null
        );
        for content in ["e30=", "broken"] {
            let edit = edited(&secret, &json!({DOCKER_CONFIG: content}));
            assert_eq!(
                write(Some(&secret), &edit, std::slice::from_ref(&cluster)).0,
                edit
            );
        }
    }
}

#[test]
fn opting_in_restarts_nothing_even_with_a_stale_baseline() {
    let (_, earlier) = tracked_set("restart");
    let opted_out = edited(&earlier, &json!({MODE: null}));
    let (stored, pools) = write(Some(&opted_out), &earlier, &[secret("two")]);
    assert_eq!((&stored["spec"], pools), (&earlier["spec"], vec![]));
    assert_ne!(baseline(&stored), baseline(&earlier));
}

#[test]
fn a_rotation_restarts_the_listener_once_and_no_runner() {
    let (manifest, before) = tracked_set("restart");
    let cluster = [secret("two")];
    let (after, pools) = write(Some(&before), &before, &cluster);
    assert_eq!(pools, ["listener"]);
    assert_eq!(
        edited(&after, &json!({"spec.listenerTemplate": null}))["spec"],
        before["spec"]
    );
    assert_eq!(
        after["spec"]["listenerTemplate"],
        json!({
            "metadata": {"annotations": {CREDENTIALS_HASH: baseline(&after)}},
            "spec": {"containers": [{"name": "listener"}], "terminationGracePeriodSeconds": 60},
        })
    );
    let runners = |set: &Value| {
        set["metadata"]["annotations"][ROLLOUT_HASH]
            .as_str()
            .unwrap()
            .split_once("runners=")
            .unwrap()
            .1
            .to_owned()
    };
    assert_eq!(runners(&after), runners(&before));

    assert_eq!(
        write(Some(&after), &after, &cluster),
        (after.clone(), vec![]),
        "the next write"
    );
    assert_eq!(
        write(Some(&after), &manifest, &cluster),
        (after.clone(), vec![]),
        "a full replace"
    );
    assert_eq!(
        write(Some(&after), &manifest, &[]),
        (after.clone(), vec![]),
        "a replace while the lookup fails"
    );
    assert_eq!(
        write(Some(&after), &after, &[secret("one")]).1,
        ["listener"],
        "the next rotation"
    );
}

#[test]
fn a_users_own_listener_template_gets_only_the_annotation() {
    let (_, stored) = tracked_set("restart");
    let template = json!({"metadata": {"labels": {"a": "b"}}, "spec": {"containers": [{"name": "listener", "args": []}]}});
    let before = edited(&stored, &json!({"spec.listenerTemplate": template}));
    let (after, _) = write(Some(&before), &before, &[secret("two")]);
    assert_ne!(after["spec"], before["spec"]);
    assert_eq!(
        edited(
            &after,
            &json!({"spec.listenerTemplate.metadata.annotations": null})
        )["spec"],
        before["spec"]
    );
}

#[test]
fn content_that_returns_to_the_stamped_value_still_restarts() {
    let (_, first) = tracked_set("restart");
    let (stamped, _) = write(Some(&first), &first, &[secret("two")]);
    let (delivered, _) = write(
        Some(&stamped),
        &edited(&stamped, &json!({MODE: "warn", "spec.maxRunners": 1})),
        &[secret("three")],
    );
    assert_eq!(
        write(
            Some(&delivered),
            &edited(&delivered, &json!({MODE: "restart"})),
            &[secret("two")]
        )
        .1,
        ["listener"]
    );
}

#[test]
fn a_submitted_baseline_is_not_trusted() {
    let (_, stored) = tracked_set("restart");
    let forged = edited(
        &stored,
        &json!({BASELINE: format!("{}0", baseline(&stored).as_str().unwrap())}),
    );
    assert_eq!(
        write(Some(&stored), &forged, &[secret("one")]),
        (stored, vec![])
    );
}

#[test]
fn under_warn_a_proxy_password_is_stale_until_the_runners_are_replaced() {
    let proxy = |password: &str| edited(&secret(password), &json!({"metadata.name": "proxy"}));
    let manifest = object(
        "scale-set",
        json!({MODE: "warn", "spec.proxy.https.credentialSecretRef": "proxy"}),
    );
    let (stored, _) = write(None, &manifest, &[secret("one"), proxy("one")]);
    let after = |change: Value| {
        write(
            Some(&stored),
            &edited(&stored, &change),
            &[secret("one"), proxy("two")],
        )
        .0
    };
    assert_eq!(
        baseline(&after(json!({"spec.maxRunners": 1}))),
        baseline(&stored)
    );
    assert_ne!(
        baseline(&after(json!({"spec.runnerGroup": "a"}))),
        baseline(&stored)
    );
}

#[test]
fn whatever_is_unknown_admits_restarts_nothing_and_says_so() {
    let (_, stored) = tracked_set("restart");
    let future = edited(&stored, &json!({BASELINE: "v9:other"}));
    let holding = |secret| Capabilities::new(Objects(vec![secret]));
    let failing =
        |error: fn(&Query) -> String| Capabilities::new(move |query: &Query| Err(error(query)));
    let replying = |reply: &'static [u8]| Capabilities::new(move |_: &Query| Ok(reply.to_vec()));
    let recreated = edited(&secret("two"), &json!({"metadata.uid": "other"}));
    for (old, capabilities, cause, keeps_baseline) in [
        (&stored, holding(recreated), "re-created", false),
        (&future, holding(secret("two")), "unknown version", false),
        (
            &future,
            failing(failure::not_found),
            "unknown version",
            true,
        ),
        (&stored, failing(failure::not_found), "not found", true),
        (
            &stored,
            failing(|_| failure::api_error("secrets is forbidden", "Forbidden")),
            "forbidden",
            true,
        ),
        (&stored, Capabilities::none(), "not granted", true),
        (
            &stored,
            failing(|_| "something new".to_owned()),
            "the lookup failed",
            true,
        ),
        (&stored, replying(b"\xff<html>"), "garbled", true),
        (&stored, replying(b"{}"), "garbled", true),
        (
            &stored,
            replying(br#"{"metadata": {"name": "github-auth"}, "data": []}"#),
            "garbled",
            true,
        ),
    ] {
        let case = in_cluster(
            Case::update(old, &edited(old, &json!({BASELINE: null}))),
            &[],
        );
        let outcome = run_with(&case, &capabilities);
        let result = patched(&case, &outcome);
        assert_eq!(
            (&result["spec"], forecast(&outcome)),
            (&old["spec"], json!([])),
            "{cause}"
        );
        assert_eq!(
            baseline(&result) == baseline(old),
            keeps_baseline,
            "{cause}"
        );
        assert!(
            outcome
                .warnings
                .iter()
                .any(|warning| warning.contains(cause)),
            "{cause}: {:?}",
            outcome.warnings
        );
    }
}

#[test]
fn metadata_only_writes_to_a_secret_always_pass_without_a_lookup() {
    let cluster = [object("cluster", json!({MODE: "enforce"}))];
    for content in ["e30=", "broken"] {
        let old = object(
            "pull-secret",
            json!({DOCKER_CONFIG: content, "metadata.finalizers": ["example.com/keep"]}),
        );
        for change in [
            json!({"metadata.finalizers": null}),
            json!({"metadata.labels": null}),
            json!({"metadata.annotations.a": "b"}),
        ] {
            let outcome = run(&in_cluster(
                Case::update(&old, &edited(&old, &change)),
                &cluster,
            ));
            assert!(
                outcome.allowed
                    && outcome.warnings.is_empty()
                    && outcome.host_calls.is_empty()
                    && outcome.patch.is_empty()
            );
        }
    }
}

#[test]
fn a_canary_in_a_secret_appears_nowhere() {
    const CANARY: &str = "canary-7c1e5";
    let leaky = |base, version: &str| {
        let encoded = BASE64_STANDARD.encode(format!("{CANARY}{version}"));
        let config = BASE64_STANDARD.encode(format!("{{ \"{CANARY}\":{version}}}"));
        let applied = r#"metadata.annotations["kubectl.kubernetes.io/last-applied-configuration"]"#;
        object(
            base,
            json!({"data.github_token": encoded, DOCKER_CONFIG: config, applied: format!("{CANARY} {encoded}")}),
        )
    };
    let mut warnings = 0;
    for (user, base, mode) in [
        ("scale-set", "github-secret", "restart"),
        ("scale-set", "github-secret", "warn"),
        ("cluster", "pull-secret", "enforce"),
    ] {
        let (one, two, broken) = (leaky(base, "1"), leaky(base, "2"), leaky(base, "no JSON"));
        let (stored, _) = write(
            None,
            &object(user, json!({MODE: mode})),
            std::slice::from_ref(&one),
        );
        let malformed = edited(&two, &json!({"data.x": [CANARY]}));
        let context = Capabilities::new(Objects(vec![
            stored.clone(),
            two.clone(),
            object("node-pool", json!({})),
        ]));
        let echoing = Capabilities::new(|_: &Query| Err(format!("ApiError: {CANARY}")));
        for case in [
            Case::update(&stored, &stored),
            Case::update(&one, &two),
            Case::update(&one, &broken),
            Case::update(&one, &malformed),
        ] {
            for capabilities in [&context, &echoing] {
                let outcome = run_with(&in_cluster(case.clone(), &[]), capabilities);
                let sent: Vec<_> = outcome.host_calls.iter().map(|call| &call.body).collect();
                let said = format!("{sent:?} {}", String::from_utf8_lossy(&outcome.reply));
                assert!(
                    !said.contains(CANARY) && !said.contains(&BASE64_STANDARD.encode(CANARY)),
                    "{said}"
                );
                warnings += outcome.warnings.len();
            }
        }
    }
    assert!(warnings > 24, "only {warnings} warnings were searched");
}
