//! Requests of the usual size.

use std::path::Path;

use poolwarden_testkit::Case;
use serde_json::Value;
use wasmtime_provider::wasmtime::Result;
use wasmtime_provider::wasmtime::error::Context;

use super::subject::Subject;
use crate::workload::{Answer, Workload, admitted};

/// A create, a no-op update and a rolling update for each system.
pub fn of_systems() -> Vec<Workload> {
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

/// The two recorded AdmissionReviews, each with its target in fuel per byte.
pub fn recorded(folder: &Path) -> Result<Vec<(Workload, f64)>> {
    let rows = [
        ("label edit", "update-label.json", Answer::Untouched, 85.0),
        ("image edit", "update-image.json", Answer::Forecast, 120.0),
    ];
    let load = |(name, file, answer, target)| {
        let file = folder.join(file);
        let bytes = std::fs::read(&file).with_context(|| format!("reading {}", file.display()))?;
        let mut request = serde_json::from_slice::<Value>(&bytes)?["request"].take();
        // Both sides have what poolwarden added when the object was created.
        let stored = admitted(&request["oldObject"]);
        for side in ["object", "oldObject"] {
            for key in ["annotations", "finalizers"] {
                request[side]["metadata"][key] = stored["metadata"][key].clone();
            }
        }
        let case = Case {
            request,
            ..Case::create(&stored)
        };
        Ok((Workload::new(name, &case, answer), target))
    };
    rows.into_iter().map(load).collect()
}
