//! Any payload for `validate`. Its member `items`, which the policy ignores, is the cluster.

#![no_main]

use std::collections::BTreeMap;

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use poolwarden::lookup::Snapshot;
use poolwarden::{Action, Rule, Verdict};
use poolwarden_fuzz::reply::Reply;
use poolwarden_fuzz::{canary, gate, is_json, is_misleading, is_valid, mutate, payload_of, seed};
use poolwarden_testkit::{cases, promises, review};
use serde_json::{Value, json};

const WORKER_PROVIDER: &str = "/spec/type";

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate::json_lines(data, size, max_size, seed)
});

fuzz_target!(init: seed("validate", seeds()), |bytes: &[u8]| {
    if is_misleading(bytes) {
        return;
    }
    let reply = Reply::to(bytes, &mut Snapshot::default());
    match serde_json::from_slice::<Value>(bytes) {
        Ok(payload) if is_valid(&payload) => keeps_promises(&payload),
        Ok(payload) => says_that_it_is_invalid(&payload, &reply),
        Err(_) => quotes_nothing(bytes),
    }
});

fn seeds() -> impl Iterator<Item = String> {
    cases()
        .into_iter()
        .map(|case| payload_of(&case).to_string())
}

fn keeps_promises(payload: &Value) {
    let (request, settings) = (&payload["request"], &payload["settings"]);
    let items = payload["items"].as_array().cloned().unwrap_or_default();
    let cluster = &mut Snapshot::new(items);
    let verdict = promises::check(request, settings, cluster);
    Reply::to(payload.to_string().as_bytes(), cluster).assert_tells(&verdict);

    let marked = Reply::to(canary::marked(payload).to_string().as_bytes(), cluster);
    let said = (marked.message, marked.warnings, marked.audit_annotations);
    canary::assert_absent(&format!("{said:?}"));

    if request["operation"] == "UPDATE" && verdict.rollout_hash.is_some() {
        a_new_hash_is_forecast(request);
    }
    if let Some(token) = &verdict.approval_annotation {
        gate::the_token_approves(request, settings, token, cluster);
    }
}

/// Promise 4, for a change that the default settings admit.
fn a_new_hash_is_forecast(request: &Value) {
    let (old, new) = (&request["oldObject"], &request["object"]);
    let is_older = promises::has_older_hash(old) || promises::has_older_hash(new);
    // These decide which inputs the hash has at all.
    let is_moved = |path: &str| old.pointer(path) != new.pointer(path);
    if is_older || promises::REGIME.into_iter().any(is_moved) || is_moved(WORKER_PROVIDER) {
        return;
    }
    // The exceptions go by the object's kind, and the policy by the request's.
    if new["kind"] != request["kind"]["kind"] || promises::touches_corrected_input(old, new) {
        return;
    }
    let review = |request| review(request, &json!({}), &mut Snapshot::default());
    let mut unchanged = request.clone();
    unchanged["object"] = request["oldObject"].clone();
    let (before, after) = (review(&unchanged), review(request));
    if !after.allowed() {
        return;
    }
    let old_hashes = hashes(&before);
    for (pool, hash) in hashes(&after) {
        let is_new = old_hashes.get(pool).is_some_and(|old| *old != hash);
        let is_forecast = after.forecast.iter().any(|entry| entry.pool == pool);
        // A new pool replaces nothing, yet shares the entry of a namesake in another list.
        let gains_namesake = || count_pools(pool, request, new) > count_pools(pool, request, old);
        assert!(
            !is_new || is_forecast || gains_namesake(),
            "{pool} has a new hash in silence"
        );
    }
}

/// The pools of this name in an object, which is read by the request's API version.
fn count_pools(name: &str, request: &Value, object: &Value) -> usize {
    let part = |key| request["kind"][key].as_str().unwrap_or_default();
    let mut object = object.clone();
    object["apiVersion"] = format!("{}/{}", part("group"), part("version")).into();
    let pools = poolwarden::pools(&object.to_string(), &poolwarden::Settings::default());
    pools.iter().flatten().filter(|it| it.name == name).count()
}

/// Empty where a pool's name, which upstream would refuse, holds a separator.
fn hashes(verdict: &Verdict) -> BTreeMap<&str, &str> {
    let annotation = verdict.rollout_hash.as_deref().unwrap_or_default();
    let entries = annotation.trim_start_matches("v1:").split(',');
    let pairs = entries.map(|entry| {
        let (pool, hash) = entry.split_once('=')?;
        (hash.len() == 16 && !hash.contains('=')).then_some((pool, hash))
    });
    pairs.collect::<Option<_>>().unwrap_or_default()
}

fn says_that_it_is_invalid(payload: &Value, reply: &Reply) {
    let settings = poolwarden::Settings::parse(&payload["settings"].to_string());
    let Ok(settings) = settings else {
        // A request compiles only the declaration of its own kind.
        let mut rest = payload["settings"].clone();
        if let Some(Value::Array(kinds)) = rest.get_mut("kinds") {
            let own = &payload["request"]["kind"];
            kinds.retain(|kind| kind["group"] == own["group"] && kind["kind"] == own["kind"]);
        }
        let is_unread = poolwarden::Settings::parse(&rest.to_string()).is_ok();
        assert!(
            is_unread || !reply.warnings.is_empty(),
            "invalid settings pass in silence"
        );
        return;
    };
    assert!(
        reply.mutated_object.is_none(),
        "an invalid request is mutated"
    );
    let is_gated =
        settings.min_affected().is_some() && settings.action(Rule::RolloutApproval) == Action::Deny;
    // A freeze holds as the gate does, and a scope can set either.
    let may_hold = gate::levels(&payload["settings"])
        .any(|level| !level["freeze"].is_null() || !level["approval"].is_null());
    assert!(!(is_gated && reply.accepted), "the unreadable gets by");
    assert!(
        reply.accepted || is_gated || may_hold,
        "only the gate denies the unreadable"
    );
}

fn quotes_nothing(bytes: &[u8]) {
    let marked = canary::in_every_word(bytes);
    if !is_json(&marked) {
        let reply = Reply::to(&marked, &mut Snapshot::default());
        assert!(
            !reply.warnings.is_empty(),
            "what is no JSON passes in silence"
        );
        canary::assert_absent(&format!("{reply:?}"));
    }
}
