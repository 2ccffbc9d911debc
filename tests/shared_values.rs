//! A long value that many pools share keeps the hash and the tokens that were stored for it.

use poolwarden::lookup::Snapshot;
use poolwarden::{Rule, Verdict, limits};
use poolwarden_testkit::{Case, review};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

const POOLS: usize = 40;
/// Long enough for its repetitions to be abridged.
const SCRIPT_BYTES: usize = 2 * limits::REPEATED_BYTES / POOLS;

fn sha(text: &str) -> String {
    format!("{:x}", Sha256::digest(text))
}

fn name(index: usize) -> String {
    format!("p{index:02}")
}

/// Its pools have this many different images.
fn fleet(script: &str, images: usize) -> Value {
    let pool = |index| json!({"name": name(index), "image": index % images});
    json!({
        "apiVersion": "example.com/v1",
        "kind": "Fleet",
        "metadata": {"name": "shop", "namespace": "retail"},
        "spec": {"groups": Value::from_iter((0..POOLS).map(pool)), "script": script},
    })
}

fn settings() -> Value {
    let inputs = json!([
        {"path": ".image", "effect": "replace"},
        {"path": ".script", "else": "spec.script", "effect": "replace"},
    ]);
    json!({"approval": {"minAffected": 1}, "kinds": [{
        "group": "example.com", "kind": "Fleet", "plural": "fleets", "versions": ["v1"],
        "pools": [{"each": "spec.groups", "inputs": inputs}],
    }]})
}

/// Without the check of the promises, which would hash these long texts many times.
fn judge(case: &Case) -> Verdict {
    review(&case.request, &settings(), &mut Snapshot::default())
}

/// A pool's canonical form, as in `docs/reference/hash.md`.
fn lines(script: &str, image: usize) -> String {
    format!("image={image}\nscript=\"{script}\"\n")
}

#[test]
fn the_hash_is_of_the_whole_value() {
    let script = "x".repeat(SCRIPT_BYTES);
    let entry = |index| format!("{}={}", name(index), &sha(&lines(&script, index % 3))[..16]);
    let expected = format!("v1:{}", Vec::from_iter((0..POOLS).map(entry)).join(","));
    let case = Case::create(&fleet(&script, 3)).with_settings(settings());
    assert_eq!(case.review().rollout_hash, Some(expected));
}

#[test]
fn past_the_limit_the_stored_hash_stays_and_a_warning_says_so() {
    let script = "x".repeat(limits::HASHED_BYTES / POOLS);
    let review = |images| judge(&Case::create(&fleet(&script, images)));
    assert!(review(1).rollout_hash.is_some(), "alike pools count once");
    let verdict = review(POOLS);
    assert!(verdict.allowed() && verdict.mutated.is_none());
    assert_eq!(verdict.findings[0].rule, Rule::RolloutHash);
    assert!(verdict.warnings()[0].contains("repeat over 16 MiB of shared text"));
}

#[test]
fn the_released_token_and_the_printed_one_approve_their_change_and_no_other() {
    let [old, new, other] = ["a", "b", "c"].map(|letter| letter.repeat(SCRIPT_BYTES));
    let review = |script: &str, token: &str| {
        let mut object = fleet(script, 3);
        object["metadata"]["annotations"] = json!({"poolwarden.io/approve-rollout": token});
        judge(&Case::update(&fleet(&old, 3), &object))
    };
    // As in `docs/reference/tokens.md`, with the script written out for each pool.
    let mut sides = [&old, &new].map(|script| {
        let pool = |index| format!("pool {}\n{}", name(index), lines(script, index % 3));
        sha(&String::from_iter((0..POOLS).map(pool)))
    });
    sides.sort();
    let released = sha(&format!(
        "example.com\nFleet\nretail\nshop\n{}",
        sides.join("\n")
    ));
    let printed = review(&new, "").approval_token.unwrap();
    assert_ne!(printed, released[..16], "the script is not abridged");
    for token in [&released[..16], &printed] {
        assert!(review(&new, token).allowed());
        assert!(!review(&other, token).allowed());
    }
}
