//! The built module in a real wasm host. One test binary, so that it is compiled once.

mod contract;
mod credentials;
mod lookups;
mod one_verdict;
mod upstream;

use poolwarden_e2e::host::{Capabilities, Module, Objects, Outcome};
use poolwarden_testkit::Case;
use serde_json::Value;

/// Judges a case, with its context behind the host calls.
fn run(case: &Case) -> Outcome {
    run_with(case, &Capabilities::new(Objects(case.context.clone())))
}

fn run_with(case: &Case, capabilities: &Capabilities) -> Outcome {
    let outcome = Module::built()
        .validate(&case.request, &case.settings, capabilities)
        .unwrap();
    assert_eq!(outcome.code, None, "{}: {:?}", case.name, outcome.message);
    outcome
}

/// The object after the host's patch.
#[track_caller]
fn patched(case: &Case, outcome: &Outcome) -> Value {
    assert!(outcome.allowed, "{}: {:?}", case.name, outcome.message);
    let mut object = case.request["object"].clone();
    json_patch::patch(&mut object, &outcome.patch).unwrap();
    object
}

fn forecast(outcome: &Outcome) -> Value {
    let text = outcome.audit_annotations.get("forecast");
    serde_json::from_str(text.map_or("[]", String::as_str)).unwrap()
}
