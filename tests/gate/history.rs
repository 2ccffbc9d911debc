//! What a token still approves after further changes.

use poolwarden_testkit::path::edited;
use poolwarden_testkit::{Case, object};
use serde_json::{Value, json};

use crate::{TOKENS, VERSION, approval, denial, passes, printed, says, update};

/// The stored object after a change that is denied, and then made with the printed value.
fn approved(stored: &Value, change: Value) -> Value {
    let value = printed(&update(stored, change.clone(), &approval()));
    update(stored, edited_with(change, value), &approval()).stored()
}

fn edited_with(mut change: Value, tokens: String) -> Value {
    change[TOKENS] = tokens.into();
    change
}

fn upgrades() -> Vec<Value> {
    let mut states = vec![object("machine-deployment", json!({}))];
    for minor in 34..=36 {
        let next = approved(
            states.last().unwrap(),
            json!({VERSION: format!("v1.{minor}.0")}),
        );
        states.push(next);
    }
    states
}

/// As the first releases printed it, with each token once.
fn as_released(object: &Value) -> Value {
    let value = object["metadata"]["annotations"]["poolwarden.io/approve-rollout"].as_str();
    let mut tokens = Vec::new();
    for token in value.unwrap_or_default().split(',') {
        if !tokens.contains(&token) {
            tokens.push(token);
        }
    }
    edited(object, &json!({TOKENS: tokens.join(",")}))
}

#[test]
fn changes_pass_forwards_and_only_the_last_one_backwards() {
    for states in [upgrades(), upgrades().iter().map(as_released).collect()] {
        for (from, stored) in states.iter().enumerate() {
            for (to, manifest) in states.iter().enumerate() {
                let case = Case::update(stored, manifest).with_settings(approval());
                assert_eq!(passes(&case), to + 1 >= from, "from {from} to {to}");
            }
        }
        let undone = update(&states[3], json!({VERSION: "v1.35.0"}), &approval()).stored();
        assert!(!passes(&update(
            &undone,
            json!({VERSION: "v1.34.0"}),
            &approval()
        )));
        assert!(passes(&update(
            &undone,
            json!({VERSION: "v1.36.0"}),
            &approval()
        )));
    }
}

#[test]
fn a_far_rollback_passes_with_a_token_of_its_own() {
    let back = approved(&upgrades()[3], json!({VERSION: "v1.33.4"}));
    assert!(passes(&update(
        &back,
        json!({VERSION: "v1.36.0"}),
        &approval()
    )));
}

#[test]
fn no_token_leads_from_a_state_that_nobody_approved() {
    let drifted = edited(&upgrades()[1], &json!({VERSION: "v1.37.0"}));
    for version in ["v1.33.4", "v1.34.0"] {
        assert!(!passes(&update(
            &drifted,
            json!({VERSION: version}),
            &approval()
        )));
    }
}

#[test]
fn two_approvals_from_one_start_each_approve_their_change() {
    let mut pool = object("machine-deployment", json!({}));
    let changes = [json!({VERSION: "v1.34.0"}), json!({VERSION: "v1.34.1"})];
    for change in &changes {
        let value = printed(&update(&pool, change.clone(), &approval()));
        pool = edited(&pool, &json!({TOKENS: value}));
    }
    for change in changes {
        assert!(passes(&update(&pool, change, &approval())));
    }
}

#[test]
fn a_scale_down_never_removes_more_than_was_approved() {
    let sized = |pool: &Value, size: u64| edited(pool, &json!({"spec.replicas": size}));
    let shrink =
        |pool: &Value, from, to: u64| approved(&sized(pool, from), json!({"spec.replicas": to}));
    let goes = |pool: &Value, from, to: u64| {
        passes(&update(
            &sized(pool, from),
            json!({"spec.replicas": to}),
            &approval(),
        ))
    };
    let pool = object("machine-deployment", json!({}));
    let once = shrink(&pool, 30, 5);
    assert!(goes(&once, 30, 5) && !goes(&once, 300, 5) && !goes(&once, 30, 4));
    let twice = shrink(&shrink(&pool, 300, 30), 30, 5);
    assert!(goes(&twice, 300, 5));
    let with_gap = shrink(&shrink(&pool, 300, 200), 30, 5);
    assert!(!goes(&with_gap, 300, 5) && !goes(&with_gap, 200, 30));

    let grown = approved(&once, json!({VERSION: "v1.34.0", "spec.replicas": 300}));
    assert!(goes(&grown, 300, 5), "the last change can be undone");
    assert!(!goes(
        &approved(&grown, json!({VERSION: "v1.35.0"})),
        300,
        5
    ));
}

#[test]
fn the_token_of_an_operation_is_good_for_one_run() {
    const OPERATION: &str = r#"metadata.annotations["gardener.cloud/operation"]"#;
    const RECORD: &str = r#"metadata.annotations["poolwarden.io/operations"]"#;
    let rotate = json!({OPERATION: "rotate-ca-start"});
    let mut shoot = object("shoot", json!({}));
    let mut values = Vec::new();
    for _ in 0..3 {
        values.push(printed(&update(&shoot, rotate.clone(), &approval())));
        let started = approved(&shoot, rotate.clone());
        // Gardener removes the request, and a replace may drop the record.
        shoot = update(
            &started,
            json!({OPERATION: null, RECORD: null}),
            &approval(),
        )
        .stored();
        for value in &values {
            let again = update(
                &shoot,
                edited_with(rotate.clone(), value.clone()),
                &approval(),
            );
            says(&denial(&again), "good for one run");
        }
    }
}

#[test]
fn a_denial_under_helm_shows_the_value_as_set_takes_it() {
    let helm = json!({"metadata.labels": {"app.kubernetes.io/managed-by": "Helm"}});
    let case = update(
        &object("machine-deployment", helm),
        json!({VERSION: "v1.34.0"}),
        &approval(),
    );
    let escaped = printed(&case).replace(',', r"\,");
    let flag = format!(r"--set-string 'annotations.poolwarden\.io/approve-rollout={escaped}'");
    says(&denial(&case), &flag);
}
