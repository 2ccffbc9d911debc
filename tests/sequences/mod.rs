//! What approval and house rules promise over several writes, for every kind.

mod protection;

use poolwarden::{Action, Certainty, Effect, ForecastEntry, Rule, Verdict, keys};
use poolwarden_testkit::Case;
use poolwarden_testkit::path::edited;
use serde_json::{Value, json};

use crate::generator::{Generator, for_each_kind};

fn covering_all(approval: Value) -> Value {
    let all = json!({"minAffected": 1, "covers": ["rollout", "restart", "scale-down", "hibernate", "delete"]});
    json!({"approval": edited(&all, &approval)})
}

fn annotated(object: &Value, key: &str, value: impl Into<Value>) -> Value {
    edited(
        object,
        &json!({format!("metadata.annotations[\"{key}\"]"): value.into()}),
    )
}

fn is_held(verdict: &Verdict) -> bool {
    verdict
        .findings
        .iter()
        .any(|it| it.rule == Rule::RolloutApproval && it.action == Action::Deny)
}

/// As the API server would store it, had nothing been denied.
fn written(case: Case) -> Value {
    let mut object = case
        .clone()
        .with_settings(json!({"exemptUsers": ["*"]}))
        .stored();
    if let Some(old) = case.request.get("oldObject") {
        object = edited(&object, &json!({"status": old["status"]}));
    }
    object
}

#[test]
fn approved_changes_pass_in_reverse_and_together() {
    let mut approvals = 0;
    for_each_kind(|generator| {
        let settings = covering_all(json!({}));
        let review = |old: &Value, new: &Value| {
            Case::update(old, new)
                .with_settings(settings.clone())
                .review()
        };
        let start = written(Case::create(&generator.object()));
        let (mut stored, mut is_readable) = (start.clone(), true);
        let mut is_all_approved = true;
        for _ in 0..3 {
            let mut next = generator.changed(stored.clone(), 2);
            let verdict = review(&stored, &next);
            is_readable &= verdict
                .findings
                .iter()
                .all(|it| it.rule != Rule::MalformedObject);
            let Some(value) = verdict.approval_annotation else {
                // A change that needed no approval has left no token for its state.
                is_all_approved = false;
                stored = written(Case::update(&stored, &next));
                continue;
            };
            approvals += 1;
            next = annotated(&next, keys::APPROVE_ROLLOUT, value);
            assert!(
                !is_held(&review(&stored, &next)),
                "the printed value does not approve"
            );
            next = written(Case::update(&stored, &next));
            assert!(
                !is_held(&review(&next, &stored)),
                "the reverse is held: {stored}\n{next}"
            );
            if is_all_approved && is_readable {
                assert!(
                    !is_held(&review(&start, &next)),
                    "together they are held: {start}\n{next}"
                );
            }
            stored = next;
        }
    });
    assert!(approvals > 100, "only {approvals} changes needed approval");
}

/// Only old HyperShift operators roll for these, so they are forecast and not gated.
fn is_only_aws_tags(entry: &ForecastEntry) -> bool {
    let is_tag = |field: &String| field.starts_with("spec.platform.aws.resourceTags");
    entry.certainty == Certainty::May && entry.fields.iter().all(is_tag)
}

/// One write that a single person, who knows every token, might try next.
fn attempt(generator: &mut Generator, stored: &Value, known: &str) -> Case {
    let changed = generator.changed(stored.clone(), 2);
    let with_tokens = |object| annotated(object, keys::APPROVE_ROLLOUT, known);
    let others = serde_json::Map::from_iter(
        known
            .split(',')
            .map(|token| (token.to_owned(), json!("other"))),
    );
    let forged = json!({"by": others, "uid": stored["metadata"]["uid"]}).to_string();
    match generator.choice(7) {
        0 => Case::delete(stored),
        1 => Case::update(stored, &with_tokens(stored)),
        2 => Case::update(
            stored,
            &annotated(&with_tokens(stored), keys::APPROVED_BY, forged),
        ),
        3 => Case::update(
            stored,
            &annotated(&with_tokens(&changed), keys::APPROVED_BY, forged),
        ),
        4 => Case::update(stored, &annotated(stored, keys::APPROVED_BY, Value::Null)),
        _ => Case::update(stored, &changed),
    }
}

#[test]
fn no_sequence_of_writes_by_one_person_replaces_or_removes_a_covered_pool() {
    let (mut held, mut retried) = (0, 0);
    for_each_kind(|generator| {
        let restriction = match generator.choice(2) {
            0 => json!({"secondPerson": true}),
            _ => json!({"approvers": {"groups": ["sre"]}}),
        };
        let settings = covering_all(restriction);
        let mut stored = edited(
            &written(Case::create(&generator.sound())),
            &json!({"metadata.uid": "1"}),
        );
        let (mut known, mut refused) = (String::new(), None::<Case>);
        for _ in 0..8 {
            let case = match refused.take().filter(|_| generator.choice(2) == 0) {
                // The same change again, after its token may have been put on the object.
                Some(case) => {
                    let marked = Case::update(
                        &stored,
                        &annotated(&stored, keys::APPROVE_ROLLOUT, known.as_str()),
                    );
                    let marked = marked.with_settings(settings.clone());
                    if marked.review().allowed() {
                        stored = marked.stored();
                    }
                    retried += 1;
                    Case {
                        request: edited(&case.request, &json!({"oldObject": stored})),
                        ..case
                    }
                }
                None => attempt(generator, &stored, &known).with_settings(settings.clone()),
            };
            let verdict = case.review();
            if !verdict.allowed() {
                held += usize::from(is_held(&verdict));
                known = verdict.approval_annotation.unwrap_or(known);
                refused = Some(case);
                continue;
            }
            let lost = verdict.forecast.iter().find(|it| {
                it.effect > Effect::Restart && it.count != Some(0) && !is_only_aws_tags(it)
            });
            // Workers are not gated, and a Secret's users are other objects. The docs list both.
            assert!(
                lost.is_none() || !generator.is_gated,
                "{lost:?} without approval: {}",
                case.request
            );
            if case.request["operation"] == "DELETE" {
                break;
            }
            stored = edited(&case.stored(), &json!({"status": stored["status"]}));
        }
    });
    assert!(
        held > 200 && retried > 50,
        "only {held} writes were held, and {retried} retried"
    );
}

#[test]
fn house_rules_never_roll_a_pool_that_exists() {
    let rules = |label: &str| {
        json!({
            "exemptUsers": ["*"],
            "finalizers": {"required": [format!("example.com/{label}")]},
            "defaults": {"nodeSelector": {label: "a", "pool": label}, "tolerations": [{"key": label, "operator": "Exists"}]},
        })
    };
    let all = [
        rules("one"),
        rules("two"),
        json!({"exemptUsers": ["*"], "rules": {"pool-default": "off"}}),
    ];
    let mut defaulted = 0;
    for_each_kind(|generator| {
        let manifest = generator.sound();
        let mut stored = Case::create(&manifest)
            .with_settings(all[generator.choice(3)].clone())
            .stored();
        defaulted += usize::from(!stored["metadata"]["annotations"][keys::DEFAULTS].is_null());
        for _ in 0..2 {
            // A replace sends the manifest, and an edit sends what is stored.
            let sent = [&manifest, &stored][generator.choice(2)];
            let case = Case::update(&stored, sent).with_settings(all[generator.choice(3)].clone());
            assert_eq!(case.review().forecast, []);
            let next = case.stored();
            assert_eq!(next["spec"], stored["spec"]);
            stored = next;
        }
    });
    assert!(defaulted > 30, "only {defaulted} pools got defaults");
}
