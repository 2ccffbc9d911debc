//! Requests of the usual size.

use serde_json::json;

use super::subject::Subject;
use crate::workload::{Answer, Workload};

pub fn all() -> Vec<Workload> {
    let edits = edits().into_iter().map(|(workload, _)| workload);
    edits.chain(of_systems()).collect()
}

/// Updates of a stored scale set, each with its target in fuel per byte.
pub fn edits() -> [(Workload, f64); 3] {
    let stored = Subject::scale_set_with_docker().applied().admitted();
    let label = stored.update_to(&stored.clone().with("/metadata/labels/team", json!("web")));
    let image = stored.rolling_update();
    let denied = (image.clone()).with_settings(json!({"approval": {"minAffected": 1}}));
    [
        ("label edit", label, Answer::Untouched, 100.0),
        ("image edit", image, Answer::Forecast, 135.0),
        ("denied image edit", denied, Answer::Denied, 200.0),
    ]
    .map(|(name, case, answer, target)| (Workload::new(name, &case, answer), target))
}

/// A create, a no-op update and a rolling update for each system.
fn of_systems() -> Vec<Workload> {
    let subjects = [
        ("RunnerDeployment", Subject::runner_deployment()),
        ("AutoscalingRunnerSet", Subject::scale_set()),
        ("Shoot", Subject::shoot()),
        ("Worker", Subject::worker()),
        ("NodePool", Subject::node_pool()),
    ];
    let writes = |(kind, subject): (&str, Subject)| {
        let new = subject.applied();
        let stored = new.clone().admitted();
        [
            ("create", new.create(), Answer::Mutated),
            ("no-op", stored.update_to(&stored), Answer::Untouched),
            ("rolling", stored.rolling_update(), Answer::Forecast),
        ]
        .map(|(write, case, answer)| Workload::new(&format!("{kind} {write}"), &case, answer))
    };
    subjects.into_iter().flat_map(writes).collect()
}
