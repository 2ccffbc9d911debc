//! Values as YAML that means the same under YAML 1.1 and 1.2.

use std::collections::HashMap;
use std::fmt::Write;

use serde_json::{Map, Value};

use crate::yaml::{Node, scalar};

/// A whole document, with its keys in the order of `written`.
pub(crate) fn document(value: &Value, written: &Node) -> String {
    block(value, Some(written))
        .unwrap_or_else(|| vec![inline(value)])
        .join("\n")
        + "\n"
}

/// A whole document that was never written.
pub(crate) fn fresh_document(value: &Value) -> String {
    let lines = block(value, None).unwrap_or_else(|| vec![inline(value)]);
    lines.join("\n") + "\n"
}

/// The lines of one mapping entry.
pub(crate) fn entry(key: &str, value: &Value, written: Option<&Node>) -> Vec<String> {
    /// YAML allows a longer key only after a question mark.
    const LONGEST_KEY: usize = 1000;
    let key = string(key);
    let (mut lines, head) = if key.len() > LONGEST_KEY {
        (vec![format!("? {key}")], String::new())
    } else {
        (Vec::new(), key)
    };
    match block(value, written) {
        Some(body) => {
            lines.push(format!("{head}:"));
            lines.extend(body.iter().map(|line| format!("  {line}")));
        }
        None => lines.push(format!("{head}: {}", inline(value))),
    }
    lines
}

/// A value on one line.
pub(crate) fn inline(value: &Value) -> String {
    let joined = |parts: Vec<String>| parts.join(", ");
    match value {
        Value::String(text) => string(text),
        Value::Array(items) => format!("[{}]", joined(items.iter().map(inline).collect())),
        Value::Object(fields) => {
            let entries = fields.iter().map(|(key, value)| inline_entry(key, value));
            format!("{{{}}}", joined(entries.collect()))
        }
        other => other.to_string(),
    }
}

/// One entry of a mapping in braces.
pub(super) fn inline_entry(key: &str, value: &Value) -> String {
    format!("{}: {}", string(key), inline(value))
}

/// The lines of a list or mapping that is not empty.
fn block(value: &Value, written: Option<&Node>) -> Option<Vec<String>> {
    let lines: Vec<String> = match value {
        Value::Object(fields) => entries(fields, written),
        Value::Array(items) => {
            let item = |(index, value)| {
                item(
                    value,
                    written.and_then(|list| list.items().get::<usize>(index)),
                )
            };
            items.iter().enumerate().flat_map(item).collect()
        }
        _ => return None,
    };
    Some(lines).filter(|lines| !lines.is_empty())
}

fn entries(fields: &Map<String, Value>, written: Option<&Node>) -> Vec<String> {
    let written = written.map(Node::fields).unwrap_or_default();
    let positions: HashMap<&str, usize> = written
        .iter()
        .enumerate()
        .map(|(index, field)| (&*field.key, index))
        .collect();
    let mut ordered: Vec<_> = fields
        .iter()
        .map(|(key, value)| {
            (
                positions.get(&**key).copied().unwrap_or(usize::MAX),
                key,
                value,
            )
        })
        .collect();
    ordered.sort_by_key(|(position, ..)| *position);
    ordered
        .into_iter()
        .flat_map(|(position, key, value)| {
            entry(key, value, written.get(position).map(|field| &field.value))
        })
        .collect()
}

/// The lines of one list item.
pub(super) fn item(value: &Value, written: Option<&Node>) -> Vec<String> {
    let lines = block(value, written).unwrap_or_else(|| vec![inline(value)]);
    lines
        .iter()
        .enumerate()
        .map(|(index, line)| format!("{} {line}", if index == 0 { '-' } else { ' ' }))
        .collect()
}

fn string(text: &str) -> String {
    // A leading letter rules out every number, date and indicator of either YAML version.
    let is_plain = text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '/')
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_./:@=".contains(c))
        && !text.ends_with(':')
        && scalar::plain(text).is_ok_and(|value| value.is_string());
    if is_plain {
        return text.to_owned();
    }
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted.push_str("\\n"),
            _ if c.is_control()
                || matches!(
                    c,
                    '\u{2028}' | '\u{2029}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}'
                ) =>
            {
                let _ = write!(quoted, "\\u{:04X}", u32::from(c));
            }
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}
