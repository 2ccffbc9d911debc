//! The mutation as a line diff.

use serde::Serialize;
use similar::{ChangeTag, TextDiff};

const CONTEXT_LINES: usize = 3;

#[derive(Serialize)]
pub struct Line {
    change: &'static str,
    text: String,
}

pub fn hunks(before: &str, after: &str) -> Vec<Vec<Line>> {
    let diff = TextDiff::from_lines(before, after);
    let line = |change: similar::Change<&str>| Line {
        change: match change.tag() {
            ChangeTag::Equal => "same",
            ChangeTag::Delete => "removed",
            ChangeTag::Insert => "added",
        },
        text: change.value().trim_end_matches(['\r', '\n']).to_owned(),
    };
    let hunks = diff.grouped_ops(CONTEXT_LINES);
    hunks
        .iter()
        .map(|hunk| {
            hunk.iter()
                .flat_map(|step| diff.iter_changes(step))
                .map(line)
                .collect()
        })
        .collect()
}
