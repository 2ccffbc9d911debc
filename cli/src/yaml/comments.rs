//! Counts a document's comments, so that `fix` can say when it drops one.

use std::ops::Range;

use crate::yaml::{self, Data, Node};

/// How many comments the first text has beyond those of the second. Each is one document.
pub(crate) fn lost(written: &str, fixed: &str) -> usize {
    if !written.contains('#') {
        return 0;
    }
    count(written).saturating_sub(count(fixed))
}

/// The reader does not keep comments, but a `#` after white space and outside any value is one.
fn count(document: &str) -> usize {
    let Ok(stream) = yaml::read(document.as_bytes()) else {
        return 0;
    };
    let mut values = Vec::new();
    for root in stream.roots() {
        collect_scalars(root, &mut values);
    }
    values.sort_by_key(|span| span.start);
    let is_in_value = |offset: usize| {
        let begun = values.partition_point(|span| span.start <= offset);
        values[..begun]
            .last()
            .is_some_and(|span| span.contains(&offset))
    };
    let text = &stream.text;
    let starts = text.match_indices('#').map(|(offset, _)| offset);
    let starts = starts.filter(|&offset| {
        let before = text[..offset].chars().next_back();
        before.is_none_or(char::is_whitespace) && !is_in_value(offset)
    });
    let mut lines: Vec<_> = starts.map(|offset| stream.line_at(offset)).collect();
    lines.dedup();
    lines.len()
}

fn collect_scalars(node: &Node, spans: &mut Vec<Range<usize>>) {
    match &node.data {
        Data::Scalar(_) => spans.push(node.span.clone()),
        Data::List(items) => items.iter().for_each(|item| collect_scalars(item, spans)),
        Data::Map(fields) => fields
            .iter()
            .for_each(|field| collect_scalars(&field.value, spans)),
    }
}
