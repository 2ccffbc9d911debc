//! Replays `tests/corpus/`. Its README says what to do when one of these fails.

use std::fs;

use poolwarden::lookup::Snapshot;
use poolwarden::protocol;
use poolwarden_testkit::Case;
use poolwarden_testkit::corpus::{assert_stored_values_hold, volumes};
use serde_json::json;

fn policy(case: &Case) -> Vec<u8> {
    let payload = json!({"request": case.request, "settings": case.settings}).to_string();
    protocol::validate(payload.as_bytes(), &mut Snapshot::new(case.context.clone()))
}

#[test]
fn hashes_tokens_and_baselines_are_the_released_ones() {
    assert_stored_values_hold(policy);
}

#[test]
fn replies_are_the_recorded_ones() {
    let mut differences = Vec::new();
    for volume in volumes() {
        let recordings = volume.recordings.iter();
        let lines: Vec<_> = recordings.map(|it| it.replay(policy).line()).collect();
        if std::env::var_os("POOLWARDEN_RECORD_REPLIES").is_some() {
            fs::write(&volume.replies_file, lines.join("\n") + "\n").unwrap();
        }
        let recorded = fs::read_to_string(&volume.replies_file).unwrap();
        let file = volume.replies_file.display();
        assert_eq!(recorded.lines().count(), lines.len(), "lines in {file}");
        let pairs = recorded.lines().zip(&lines);
        let differing = pairs.filter(|(then, now)| then != now);
        differences.extend(differing.map(|(then, now)| format!("{file}\n- {then}\n+ {now}")));
    }
    assert!(
        differences.is_empty(),
        "{} replies differ; if that is meant, run `make corpus-replies`. The first:\n{}",
        differences.len(),
        differences[..differences.len().min(10)].join("\n")
    );
}
