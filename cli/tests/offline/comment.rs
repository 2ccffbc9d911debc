//! The pull-request comment, and names that must stay text in every format.

use poolwarden_cli::Report;
use poolwarden_cli::output;
use serde_json::Value;

use crate::support::{RUNNERS, edited, inputs};

/// `count` RunnerDeployments of different sizes, each of which gets the image that `image` gives.
fn bump(count: usize, image: impl Fn(usize) -> String) -> Report {
    let set = |index: usize, image: &str| {
        let named = edited(RUNNERS, "name: ci", &format!("name: ci-{index}"));
        let sized = edited(&named, "replicas: 12", &format!("replicas: {}", index + 1));
        edited(&sized, "runner:1", image) + "---\n"
    };
    let old = String::from_iter((0..count).map(|index| set(index, "runner:1")));
    let new = String::from_iter((0..count).map(|index| set(index, &image(index))));
    inputs(&new, Some(&old)).assess().unwrap()
}

#[test]
fn one_change_to_many_pools_is_told_once_after_the_totals() {
    let comment = output::markdown(&bump(30, |_| "runner:2".into()));
    let head = "### poolwarden: Replaces up to 465 runners in 30 pools\n\nAdmitted: 30 objects checked, 30 warnings, 30 pools affected.\n";
    assert!(comment.starts_with(head), "{comment}");
    assert_eq!(comment.matches("will be replaced").count(), 1, "{comment}");
    assert!(comment.contains("build/ci-29") && !comment.contains("rollout-hash"));
    assert!(comment.lines().count() < 20, "{comment}");
}

#[test]
fn a_comment_that_would_not_fit_says_what_it_left_out() {
    let comment = output::markdown(&bump(600, |index| format!("runner:2.{index}")));
    assert!(
        (50_000..=60_000).contains(&comment.len()),
        "{}",
        comment.len()
    );
    assert!(comment.contains("more did not fit") && comment.contains("| replace |"));
}

#[test]
fn a_name_commands_neither_a_runner_nor_a_terminal() {
    let name = "::error::x ##[error]y \u{202e}\u{200f}\u{9b}";
    let shoot = |machine| {
        let worker = serde_json::json!({"name": name, "maximum": 3, "machine": {"type": machine}});
        format!(
            "{{apiVersion: core.gardener.cloud/v1beta1, kind: Shoot, metadata: {{name: a}}, spec: {{provider: {{workers: [{}]}}}}}}",
            worker.to_string().replace('\u{9b}', "\\u009b")
        )
    };
    let report = inputs(&shoot("large"), Some(&shoot("small")))
        .assess()
        .unwrap();
    let json = output::json(&report);
    let parsed: Value = serde_json::from_str(&json).unwrap();
    assert_eq!(parsed["objects"][0]["forecast"][0]["pool"], name);
    for output in [
        output::text(&report, false),
        output::markdown(&report),
        json,
    ] {
        assert!(output.contains("::error::x"), "{output}");
        assert!(!output.contains(['\u{202e}', '\u{200f}', '\u{9b}']) && !output.contains("##["));
        assert!(
            !output
                .lines()
                .any(|line| line.trim_start().starts_with("::"))
        );
    }
}
