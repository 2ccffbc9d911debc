//! Shows that the replay can fail. Built-in rows are compiled in, so these tests declare a
//! MachineDeployment, which takes the built-in one's place, and spoil its rows.

use std::path::Path;

use serde_json::{Value, json};

use crate::grade::Flaw;
use crate::record::Record;
use crate::replay::Replay;

const CONTRADICTS: &str = "the forecast contradicts upstream";
/// The edits of MachineDeployments alone are too few for a record.
const SHORT: &str = "the record has fewer than 1000 edits";

fn rows() -> Vec<Value> {
    let row = |path: &str, certainty: &str| json!({"path": path, "form": [], "effect": "replace", "certainty": certainty});
    vec![
        row("spec.template.spec.version", "likely"),
        row("spec.template.spec.infrastructureRef", "will"),
        row("spec.template.spec.bootstrap", "will"),
        row("spec.template.spec.failureDomain", "will"),
        row("spec.rollout.after", "likely"),
    ]
}

/// The part of Cluster API's record that is about one kind.
fn record(kind: &str) -> Record {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("records/cluster-api.jsonl");
    let mut record = Record::read(&path).unwrap();
    record.bases.retain(|base| base.object["kind"] == kind);
    record
}

fn failures(record: &Record, rows: &[Value]) -> Vec<String> {
    let settings = json!({"kinds": [{
        "group": "cluster.x-k8s.io",
        "kind": "MachineDeployment",
        "plural": "machinedeployments",
        "versions": ["v1beta2"],
        "pools": [{"name": "machines", "inputs": rows}],
    }]});
    Replay::of(record, settings).unwrap().failures()
}

#[test]
fn the_replay_fails_when_any_row_is_taken_out() {
    let record = record("MachineDeployment");
    assert_eq!(failures(&record, &rows()), [SHORT]);
    for position in 0..rows().len() {
        let mut rows = rows();
        let row = rows.remove(position);
        assert_eq!(
            failures(&record, &rows),
            [CONTRADICTS, SHORT],
            "without {row}"
        );
    }
}

#[test]
fn the_replay_fails_on_a_row_that_does_not_roll() {
    let mut rows = rows();
    rows.push(json!({"path": "spec.template.spec.minReadySeconds", "effect": "replace"}));
    assert_eq!(
        failures(&record("MachineDeployment"), &rows),
        [CONTRADICTS, SHORT]
    );
}

#[test]
fn the_replay_fails_on_hedging() {
    let record = record("MachineDeployment");
    let hedge = json!({"path": "spec", "form": [], "effect": "replace", "certainty": "may"});
    let expected = ["over 20% of the rollouts are only `may`", SHORT];
    assert_eq!(failures(&record, &[hedge]), expected);
}

#[test]
fn only_the_class_that_upstream_used_excuses_a_miss() {
    let mut record = record("Cluster");
    let counts = |record: &Record| {
        let replay = Replay::of(record, json!({})).unwrap();
        [Flaw::Missed, Flaw::NeedsLookup].map(|flaw| replay.count(flaw))
    };
    let [missed, excused] = counts(&record);
    assert!(missed == 0 && excused > 0, "{missed} and {excused}");
    for class in record.bases.iter_mut().flat_map(|base| &mut base.related) {
        class["spec"]["patches"] = json!([]);
    }
    assert_eq!(counts(&record), [excused, 0]);
}
