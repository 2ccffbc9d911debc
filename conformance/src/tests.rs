//! Shows that the replay can fail. Built-in rows are compiled in, so these tests declare a
//! MachineDeployment, which takes the built-in one's place, and spoil its rows.

use std::path::Path;

use poolwarden::Settings;
use serde_json::{Value, json};

use crate::record::Record;
use crate::replay::Replay;

const CONTRADICTS: &str = "the forecast contradicts upstream";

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

fn record() -> Record {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("records/cluster-api.jsonl");
    Record::read(&path).unwrap()
}

fn failures(record: &Record, rows: &[Value]) -> Vec<String> {
    let settings = json!({"kinds": [{
        "group": "cluster.x-k8s.io",
        "kind": "MachineDeployment",
        "plural": "machinedeployments",
        "versions": ["v1beta2"],
        "pools": [{"name": "machines", "inputs": rows}],
    }]});
    let settings = Settings::parse(&settings.to_string()).unwrap();
    Replay::of(record, &settings).unwrap().failures()
}

#[test]
fn the_replay_fails_when_any_row_is_taken_out() {
    let record = record();
    assert_eq!(failures(&record, &rows()), [""; 0]);
    for position in 0..rows().len() {
        let mut rows = rows();
        let row = rows.remove(position);
        assert_eq!(failures(&record, &rows), [CONTRADICTS], "without {row}");
    }
}

#[test]
fn the_replay_fails_on_a_row_that_does_not_roll() {
    let mut rows = rows();
    rows.push(json!({"path": "spec.template.spec.minReadySeconds", "effect": "replace"}));
    assert_eq!(failures(&record(), &rows), [CONTRADICTS]);
}

#[test]
fn the_replay_fails_on_hedging_and_on_a_short_record() {
    let mut record = record();
    (record.bases).retain(|base| base.object["kind"] == "MachineDeployment");
    let hedge = json!({"path": "spec", "form": [], "effect": "replace", "certainty": "may"});
    let expected = [
        "over 20% of the rollouts are only `may`",
        "the record has fewer than 1000 edits",
    ];
    assert_eq!(failures(&record, &[hedge]), expected);
}
