//! Which host calls the module makes, and what it does when they fail.

use std::collections::BTreeSet;

use poolwarden_e2e::host::{Capabilities, Query, failure};
use poolwarden_testkit::{Case, cases, object};
use serde_json::json;

use crate::{forecast, run, run_with};

#[test]
fn default_settings_make_no_host_call() {
    for case in cases() {
        let case = case.with_settings(json!({}));
        assert_eq!(run(&case).host_calls, [], "{}", case.name);
    }
}

#[test]
fn calls_are_repeatable_and_lists_have_three_shapes() {
    let everything =
        json!({"lookups": ["secrets", "nodepools", "hostedclusters", "autoscalingrunnersets"]});
    let mut lists = BTreeSet::new();
    for case in cases() {
        let case = case.with_settings(everything.clone());
        let calls = run(&case).host_calls;
        if !calls.is_empty() {
            assert_eq!(calls, run(&case).host_calls, "{}", case.name);
        }
        let bodies: BTreeSet<_> = calls.iter().map(|call| &call.body).collect();
        assert_eq!(bodies.len(), calls.len(), "{}: asked twice", case.name);
        for call in calls {
            match call.query.expect("only reads, and no log") {
                Query { name: None, .. } => drop(lists.insert(call.body)),
                get => assert_eq!(get.disable_cache, Some(true)),
            }
        }
    }
    assert_eq!(lists.len(), 3, "{lists:#?}");
}

#[test]
fn a_failed_list_falls_back_to_one_pool_and_keeps_the_gate_shut() {
    let renamed = object("cluster", json!({"spec.pullSecret.name": "other"}));
    let case = Case::update(&object("cluster", json!({})), &renamed)
        .with_settings(json!({"lookups": ["nodepools"], "approval": {"minAffected": 99}}));
    let replying = |reply: &'static str| Capabilities::new(move |_: &Query| Ok(reply.into()));
    for capabilities in [
        Capabilities::none(),
        Capabilities::new(|_: &Query| Err(failure::no_client())),
        Capabilities::new(|query: &Query| Err(failure::kind_not_served(query))),
        replying("{}"),
        replying(r#"{"items": [1]}"#),
        replying(r#"{"items": [{"metadata": {"name": "a", "namespace": "clusters"}, "spec": 1}]}"#),
        replying("<html>"),
    ] {
        let outcome = run_with(&case, &capabilities);
        assert!(!outcome.allowed, "{:?}", outcome.host_calls);
        assert_eq!(forecast(&outcome)[0]["pool"], "nodes");
        assert!(
            outcome
                .warnings
                .iter()
                .any(|warning| warning.contains("could not list nodepools"))
        );
    }
}

#[test]
fn a_system_that_is_not_installed_has_no_users_of_a_secret() {
    let edit = Case::update(
        &object("github-secret", json!({})),
        &object("github-secret", json!({"data": {}})),
    );
    let case = edit.with_settings(json!({"lookups": ["autoscalingrunnersets"]}));
    let outcome = run_with(
        &case,
        &Capabilities::new(|query: &Query| Err(failure::group_not_served(query))),
    );
    assert_eq!(
        (
            outcome.allowed,
            outcome.warnings.len(),
            outcome.host_calls.len()
        ),
        (true, 0, 1)
    );
}
