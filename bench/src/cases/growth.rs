//! Rolling updates in which one thing is there 100 times, and 1,000 times.

use serde_json::json;

use super::subject::{RUNNER, Subject, env_vars, list, map, name};
use crate::workload::{Answer, Workload};

pub const COUNTS: [usize; 2] = [100, 1_000];

type Grow = fn(usize) -> Subject;

pub fn all() -> Vec<(&'static str, [Workload; 2])> {
    let rows: [(_, Grow); 4] = [
        ("pools", Subject::shoot_of),
        ("env vars", with_env_vars),
        ("labels", with_labels),
        ("selector terms", with_selector_terms),
    ];
    let pair = |(what, grow): (&'static str, Grow)| {
        let workload = |count| {
            let case = grow(count).applied().admitted().rolling_update();
            Workload::new(&format!("{count} {what}"), &case, Answer::Forecast)
        };
        (what, COUNTS.map(workload))
    };
    rows.map(pair).into()
}

pub fn with_env_vars(count: usize) -> Subject {
    let vars = env_vars(count, "https://cache.example.com");
    Subject::scale_set().with(&format!("{RUNNER}/env"), vars)
}

fn with_labels(count: usize) -> Subject {
    let labels = map(count, &json!("value"));
    Subject::runner_deployment()
        .with("/metadata/labels", labels.clone())
        .with("/spec/template/metadata/labels", labels)
}

/// Each term is checked against as many labels.
fn with_selector_terms(count: usize) -> Subject {
    let term = |index| json!({"key": name(index), "operator": "In", "values": ["other", "value"]});
    Subject::runner_deployment()
        .with(
            "/spec/template/metadata/labels",
            map(count, &json!("value")),
        )
        .with("/spec/selector/matchExpressions", list(count, term))
}
