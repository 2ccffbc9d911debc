//! Inputs on which the policy once broke a promise. `Case::review` checks the promises.

use poolwarden::keys;
use poolwarden_testkit::path::edited;
use poolwarden_testkit::{Case, example};
use serde_json::json;

#[test]
fn a_second_rotation_is_stamped_once() {
    let mut case = example("rotation-arc");
    let earlier = json!({"spec.listenerTemplate": {
        "metadata": {"annotations": {keys::CREDENTIALS_HASH: "v1:earlier"}},
        "spec": {"containers": [{"name": "listener"}]},
    }});
    for side in ["object", "oldObject"] {
        case.request[side] = edited(&case.request[side], &earlier);
    }
    let stored = case.stored();
    assert_eq!(
        stored["spec"]["listenerTemplate"]["metadata"]["annotations"][keys::CREDENTIALS_HASH],
        stored["metadata"]["annotations"][keys::CREDENTIALS_HASH]
    );

    case.request["object"] = stored;
    assert_eq!(case.review().mutated, None);
}

#[test]
fn a_doubt_that_cannot_be_delivered_is_recorded_once() {
    let mut case = example("rotation-arc");
    let secret = &mut case.context[0];
    *secret = edited(
        secret,
        &json!({"metadata.uid": "another", "data": {"github_token": ""}}),
    );
    let name = secret["metadata"]["name"].clone();
    for (side, value) in [("oldObject", name.clone()), ("object", json!("Changed"))] {
        case.request[side]["metadata"]["annotations"][keys::CREDENTIALS_RECREATED] = value;
    }
    let stored = case.stored();
    assert_eq!(
        stored["metadata"]["annotations"][keys::CREDENTIALS_RECREATED],
        name
    );

    case.request["object"] = stored;
    assert_eq!(case.review().mutated, None);
}

#[test]
fn a_misspelt_setting_is_refused_even_without_a_value() {
    for (settings, is_valid) in [
        (json!({"aproval": null}), false),
        (json!({"approval": null, "kinds": null}), true),
        (
            json!({"scopes": [{"namespaces": ["a"], "freez": null}]}),
            false,
        ),
    ] {
        let parsed = poolwarden::Settings::parse(&settings.to_string());
        assert_eq!(parsed.is_ok(), is_valid, "{settings}");
    }
}

#[test]
fn the_assumed_selector_is_no_change_when_the_sides_differ_in_name() {
    let set = |name| {
        json!({
            "apiVersion": "actions.summerwind.dev/v1alpha1",
            "kind": "RunnerSet",
            "metadata": {"name": name, "namespace": "ci"},
            "spec": {"organization": "example", "serviceName": "builders"},
        })
    };
    for name in ["renamed", ""] {
        for action in ["fix", "warn"] {
            let verdict = Case::update(&set("builders"), &set(name))
                .with_settings(json!({"rules": {"selector-default": action}}))
                .review();
            assert!(verdict.mutated.is_some(), "{name:?} {action}");
            assert_eq!(verdict.forecast, [], "{name:?} {action}");
        }
    }
}

#[test]
fn a_number_past_int64_keeps_the_value_that_kubernetes_reads() {
    let mut case = example("selector-default");
    case.request["object"]["metadata"]["ownerReferences"] = json!([{"kind": u64::MAX}]);
    case.request["object"]["spec"]["unknown"] = json!(u64::MAX);
    let stored = case.stored();
    assert_eq!(
        stored["metadata"]["ownerReferences"][0]["kind"],
        json!(u64::MAX as f64)
    );
    assert_eq!(stored["spec"]["unknown"], json!(u64::MAX));
}
