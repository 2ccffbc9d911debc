//! The smallest edits that give a document's text another meaning.

use std::ops::Range;

use serde_json::Value;

use super::target;
use crate::yaml::{self, Data, Node, comments, edit, emit};

/// The bytes to take out, and the text to put there.
type Edit = (Range<usize>, String);

/// The text, edited to mean `wanted`, with all its comments.
pub(super) fn rewritten(text: &str, wanted: &Value) -> Option<String> {
    let stream = yaml::read(text.as_bytes()).ok()?;
    let document = stream.documents.iter().find(|it| it.root.is_some());
    let edited = match document.and_then(|it| Some((it.root.as_ref()?, it.is_json))) {
        Some((root, _)) if root.to_value() == *wanted => return Some(text.into()),
        Some((root, true)) => {
            let mut edits = Vec::new();
            json_edits(text, root, wanted, &mut edits);
            applied(text, edits)?
        }
        Some((root, false)) => edit::in_place(text, 0..text.len(), root, wanted)?,
        None => {
            let entries = wanted.as_object()?.iter();
            let lines = entries.flat_map(|(key, value)| emit::entry(key, value, None));
            let is_at_line_start = text.is_empty() || text.ends_with('\n');
            let start = if is_at_line_start { "" } else { "\n" };
            format!("{text}{start}{}\n", Vec::from_iter(lines).join("\n"))
        }
    };
    (target::parse(&edited)? == *wanted && comments::lost(text, &edited) == 0).then_some(edited)
}

/// `None` if two edits overlap, as they can through an alias.
pub(super) fn applied(text: &str, mut edits: Vec<Edit>) -> Option<String> {
    edits.sort_by_key(|(range, _)| range.start);
    let (mut edited, mut copied_to) = (String::new(), 0);
    for (range, replacement) in &edits {
        edited.extend([text.get(copied_to..range.start)?, replacement]);
        copied_to = range.end;
    }
    Some(edited + text.get(copied_to..)?)
}

fn json_edits(text: &str, node: &Node, wanted: &Value, edits: &mut Vec<Edit>) {
    match (&node.data, wanted) {
        _ if node.to_value() == *wanted => {}
        (Data::List(items), Value::Array(wanted)) if items.len() == wanted.len() => {
            for (item, wanted) in items.iter().zip(wanted) {
                json_edits(text, item, wanted, edits);
            }
        }
        (Data::Map(fields), Value::Object(entries)) if !fields.is_empty() => {
            for field in fields {
                json_edits(text, &field.value, &wanted[&field.key], edits);
            }
            // New entries are set off as the first one is.
            let before = &text[..fields[0].start];
            let space = &before[before.trim_end().len()..];
            let added = entries.iter().filter(|(key, _)| node.get(key).is_none());
            let added =
                added.map(|(key, value)| format!(",{space}{}: {value}", Value::from(&**key)));
            let end = fields[fields.len() - 1].value.span.end;
            edits.push((end..end, added.collect()));
        }
        _ => edits.push((node.span.clone(), wanted.to_string())),
    }
}

/// The edit that gives a literal block the content `new`. `None` if the string is no such block.
pub(super) fn block_edit(text: &str, string: &Node, new: &str) -> Option<Edit> {
    let old = string.to_value();
    let old = Vec::from_iter(old.as_str()?.trim_matches('\n').lines());
    let first_line = old.first()?.trim_end();
    let written = text.get(..string.span.end)?.trim_end();
    // The block's lines are the last ones of its span.
    let start = written.rmatch_indices('\n').nth(old.len() - 1)?.0 + 1;
    let block = written.get(start..)?;
    let indent = block.lines().next()?.trim_end().strip_suffix(first_line)?;
    let is_literal = block
        .lines()
        .map(str::trim)
        .eq(old.iter().map(|it| it.trim()));
    let is_crlf = written.get(..start)?.ends_with("\r\n");
    let lines = new.trim_matches('\n').lines().map(|line| match line {
        "" => String::new(),
        _ => format!("{indent}{line}"),
    });
    let replacement = Vec::from_iter(lines).join(if is_crlf { "\r\n" } else { "\n" });
    (is_literal && indent.trim().is_empty()).then_some((start..written.len(), replacement))
}
