//! Sets tokens in the text of one document. It never writes a document afresh.

use std::collections::HashSet;

use serde_json::Value;

use super::spot::{self, Holder, Spot};
use crate::yaml::{self, Data, Node};
use crate::yaml::{comments, edit};

const UNEDITABLE: &str = "an edit there would change more than the token, as through an anchor";

pub(super) fn with_tokens(
    document: &str,
    tokens: &[(Spot, Vec<String>)],
    in_use: &HashSet<Spot>,
) -> Result<String, &'static str> {
    if spot::parse(document).is_some_and(|it| it["sops"].is_object()) {
        return Err("SOPS signs it, so it has to be edited with sops");
    }
    let set = |value: &mut Value, (spot, tokens): &(Spot, Vec<String>)| {
        spot.set(value, tokens, in_use.contains(spot))
    };
    let mut direct = tokens
        .iter()
        .filter(|(spot, _)| !matches!(spot.holder, Holder::Text(_)));
    let mut text =
        changed(document, |value| direct.try_for_each(|it| set(value, it))).ok_or(UNEDITABLE)?;
    for entry in tokens {
        if let Holder::Text(path) = &entry.0.holder {
            text = changed_within(&text, path, |value| set(value, entry)).ok_or(UNEDITABLE)?;
        }
    }
    Ok(text)
}

/// The text, edited to mean what `change` makes of it, with all its comments.
fn changed(text: &str, change: impl FnOnce(&mut Value) -> Option<()>) -> Option<String> {
    let stream = yaml::read(text.as_bytes()).ok()?;
    let document = stream.documents.iter().find(|it| it.root.is_some());
    let written = spot::parse(text)?;
    let mut wanted = written.clone();
    change(&mut wanted)?;
    let edited = match document.and_then(|it| Some((it.root.as_ref()?, it.is_json))) {
        _ if wanted == written => return Some(text.into()),
        Some((root, true)) => {
            let mut edited = text.to_owned();
            json_edits(root, &wanted, &mut edited);
            edited
        }
        Some((root, false)) => edit::in_place(text, 0..text.len(), root, &wanted)?,
        None => {
            let lines = wanted
                .as_object()?
                .iter()
                .flat_map(|(key, value)| crate::yaml::emit::entry(key, value, None));
            let start = if text.is_empty() || text.ends_with('\n') {
                ""
            } else {
                "\n"
            };
            format!("{text}{start}{}\n", Vec::from_iter(lines).join("\n"))
        }
    };
    (spot::parse(&edited)? == wanted && comments::lost(text, &edited) == 0).then_some(edited)
}

/// Goes from the end of the text to its start, so that an edit moves nothing that is still to come.
fn json_edits(node: &Node, wanted: &Value, text: &mut String) {
    match (&node.data, wanted) {
        _ if node.to_value() == *wanted => {}
        (Data::List(items), Value::Array(wanted)) if items.len() == wanted.len() => {
            for (item, wanted) in items.iter().zip(wanted).rev() {
                json_edits(item, wanted, text);
            }
        }
        (Data::Map(fields), Value::Object(wanted)) if !fields.is_empty() => {
            let (first, last) = (&fields[0], &fields[fields.len() - 1]);
            // New entries are set off as the first one is.
            let before = &text[..first.start];
            let space = before[before.trim_end().len()..].to_owned();
            let added = wanted.iter().filter(|(key, _)| node.get(key).is_none());
            let added =
                added.map(|(key, value)| format!(",{space}{}: {value}", Value::from(&**key)));
            text.insert_str(last.value.span.end, &String::from_iter(added));
            for field in fields.iter().rev() {
                json_edits(
                    &field.value,
                    wanted.get(&field.key).unwrap_or(&Value::Null),
                    text,
                );
            }
        }
        _ => text.replace_range(node.span.clone(), &wanted.to_string()),
    }
}

/// As [`changed`], for the YAML in the string at `path`. A literal block stays one.
fn changed_within(
    text: &str,
    path: &[String],
    change: impl FnOnce(&mut Value) -> Option<()>,
) -> Option<String> {
    let mut wanted = spot::parse(text)?;
    let string = wanted.pointer_mut(&format!("/{}", path.join("/")))?;
    let old = string.as_str()?.to_owned();
    let new = changed(&old, change)?;
    *string = new.as_str().into();
    let is_right = |edited: &String| spot::parse(edited).as_ref() == Some(&wanted);
    let as_block = in_block(text, &old, &new).find(is_right);
    as_block.or_else(|| {
        changed(text, |value| {
            value.clone_from(&wanted);
            Some(())
        })
    })
}

/// The text with `new` for the lines of `old`, for each place where those stand indented.
fn in_block<'t>(text: &'t str, old: &'t str, new: &'t str) -> impl Iterator<Item = String> + 't {
    let lines = Vec::from_iter(text.split_inclusive('\n'));
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let (old, new) = (old.trim_matches('\n'), new.trim_matches('\n'));
    let count = old.lines().count();
    (0..lines.len()).filter_map(move |start| {
        let indent = lines[start]
            .trim_end()
            .strip_suffix(old.lines().next()?.trim_end())?;
        let block = lines.get(start..start + count)?;
        let is_same = block
            .iter()
            .zip(old.lines())
            .all(|(one, other)| one.trim() == other.trim());
        let indented = new.lines().map(|line| match line {
            "" => line_end.to_owned(),
            _ => format!("{indent}{line}{line_end}"),
        });
        is_same.then(|| {
            lines[..start].concat()
                + &String::from_iter(indented)
                + &lines[start + count..].concat()
        })
    })
}
