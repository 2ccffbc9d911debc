//! Changes a YAML document by editing its text, so that comments and layout stay.

use std::ops::Range;

use serde_json::{Map, Value};

use super::emit;
use crate::reader::{self, Data, Node};

/// The document edited to mean `wanted`, if edits can do that.
///
/// Anchors, merge keys and unusual layout can defeat an edit, so the result is read back.
pub(super) fn in_place(
    text: &str,
    document: Range<usize>,
    root: &Node,
    wanted: &Value,
) -> Option<String> {
    let line_end = if text[document.clone()].contains("\r\n") {
        "\r\n"
    } else {
        "\n"
    };
    let mut editor = Editor {
        text,
        line_end,
        edits: Vec::new(),
    };
    editor.change(root, wanted)?;
    // Stable, so that of two insertions at one place the inner one comes first.
    editor.edits.sort_by_key(|(range, _)| range.start);

    let mut edited = String::new();
    let mut copied_to = document.start;
    for (range, replacement) in &editor.edits {
        edited.extend([text.get(copied_to..range.start)?, replacement]);
        copied_to = range.end;
    }
    edited.push_str(text.get(copied_to..document.end)?);

    let meanings: Vec<Value> = reader::read(edited.as_bytes())
        .ok()?
        .roots()
        .map(Node::to_value)
        .collect();
    matches!(&meanings[..], [meaning] if meaning == wanted).then_some(edited)
}

struct Editor<'a> {
    text: &'a str,
    line_end: &'static str,
    edits: Vec<(Range<usize>, String)>,
}

impl Editor<'_> {
    /// Edits inside a block. `None`, with no edit made, if the node has to be replaced whole.
    fn change(&mut self, node: &Node, wanted: &Value) -> Option<()> {
        let count = self.edits.len();
        let outcome = match (&node.data, wanted) {
            (Data::Map(_), Value::Object(wanted)) if node.is_block => self.change_map(node, wanted),
            (Data::List(items), Value::Array(wanted))
                if node.is_block && items.len() == wanted.len() =>
            {
                let mut changed = items
                    .iter()
                    .zip(wanted)
                    .filter(|(item, wanted)| item.to_value() != **wanted);
                changed.try_for_each(|(item, wanted)| {
                    self.change(item, wanted)
                        .or_else(|| self.replace_inline(item, wanted))
                })
            }
            _ => None,
        };
        if outcome.is_none() {
            self.edits.truncate(count);
        }
        outcome
    }

    fn change_map(&mut self, map: &Node, wanted: &Map<String, Value>) -> Option<()> {
        if map
            .fields()
            .iter()
            .any(|field| !wanted.contains_key(&field.key))
        {
            return None;
        }
        let before = self.text.get(..map.span.start)?;
        let column = before.len() - before.rfind(['\n', '\r']).map_or(0, |at| at + 1);
        let new_line = format!("{}{:column$}", self.line_end, "");
        let mut added = String::new();
        for (key, value) in wanted {
            let field = map.fields().iter().find(|field| field.key == *key);
            if field.is_some_and(|field| field.value.to_value() == *value) {
                continue;
            }
            let entry = || emit::entry(key, value, field.map(|field| &field.value)).join(&new_line);
            // An entry that a merge key brought in is overridden, not edited at its anchor.
            match field.filter(|field| !field.is_merged) {
                Some(field) if self.change(&field.value, value).is_some() => {}
                Some(field) => self
                    .edits
                    .push((field.start..self.end_of(&field.value)?, entry())),
                None => added.extend([new_line.clone(), entry()]),
            }
        }
        let end = self.end_of(map)?;
        let rest = self.text.get(end..)?;
        let line_end = end + rest.find(['\n', '\r']).unwrap_or(rest.len());
        self.edits.push((line_end..line_end, added));
        Some(())
    }

    /// For an item of a block list that is written on one line.
    fn replace_inline(&mut self, node: &Node, wanted: &Value) -> Option<()> {
        self.edits
            .push((node.span.start..self.end_of(node)?, emit::inline(wanted)));
        Some(())
    }

    /// A block scalar's span takes in the line breaks after it.
    fn end_of(&self, node: &Node) -> Option<usize> {
        Some(self.text.get(..node.span.end)?.trim_end().len())
    }
}
