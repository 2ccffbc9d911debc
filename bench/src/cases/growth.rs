//! Rolling updates in which one thing is there 100 times, and 1,000 times.

use poolwarden_testkit::Case;
use serde_json::json;

use super::shared_values;
use super::subject::{RUNNER, Subject, env_vars, list, map, name};
use crate::workload::{Answer, Workload};

pub const COUNTS: [usize; 2] = [100, 1_000];

/// What a value that all pools share has for each pool, so that it grows with their number.
const SHARED_BYTES: usize = 300;

type Grow = fn(usize) -> Case;

pub fn all() -> Vec<(&'static str, [Workload; 2])> {
    let rows: [(_, Grow); 6] = [
        ("pools", |count| rolling(Subject::shoot_of(count))),
        ("env vars", |count| rolling(with_env_vars(count))),
        ("labels", |count| rolling(with_labels(count))),
        ("selector terms", |count| {
            rolling(with_selector_terms(count))
        }),
        ("pools that share a growing class", |count| {
            shared_values::class(count, count * SHARED_BYTES)
        }),
        ("pools that share a growing script", |count| {
            shared_values::script(count, 1, count * SHARED_BYTES)
        }),
    ];
    let pair = |(what, grow): (&'static str, Grow)| {
        let workload =
            |count| Workload::new(&format!("{count} {what}"), &grow(count), Answer::Forecast);
        (what, COUNTS.map(workload))
    };
    rows.map(pair).into()
}

fn rolling(subject: Subject) -> Case {
    subject.applied().admitted().rolling_update()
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
