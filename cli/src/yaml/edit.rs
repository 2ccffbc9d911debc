//! Changes a YAML document by editing its text, so that comments and layout stay.

use std::collections::HashMap;
use std::ops::Range;

use serde_json::{Map, Value};

use super::emit;
use crate::yaml::{self, Data, Field, Node};

/// The document edited to mean `wanted`, if edits can do that.
///
/// Anchors, merge keys and unusual layout can defeat an edit, so the result is read back.
pub(crate) fn in_place(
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

    let meanings: Vec<Value> = yaml::read(edited.as_bytes())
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
    /// Edits inside a list or mapping. `None`, with no edit made, if it has to be replaced whole.
    fn change(&mut self, node: &Node, wanted: &Value) -> Option<()> {
        let count = self.edits.len();
        let outcome = match (&node.data, wanted) {
            // An alias has no inside, and `{}` reads better replaced by a block.
            _ if !node.is_block && !self.has_entries_in_brackets(node) => None,
            (Data::Map(_), Value::Object(wanted)) => self.change_map(node, wanted),
            (Data::List(_), Value::Array(wanted)) => self.change_list(node, wanted),
            _ => None,
        };
        if outcome.is_none() {
            self.edits.truncate(count);
        }
        outcome
    }

    fn has_entries_in_brackets(&self, node: &Node) -> bool {
        let is_empty = node.items().is_empty() && node.fields().is_empty();
        let written = self.text.get(node.span.clone()).unwrap_or_default();
        !is_empty && written.starts_with(['[', '{'])
    }

    fn change_list(&mut self, list: &Node, wanted: &[Value]) -> Option<()> {
        let (kept, added) = wanted.split_at_checked(list.items().len())?;
        for (item, wanted) in list.items().iter().zip(kept) {
            if item.to_value() != *wanted && self.change(item, wanted).is_none() {
                let written = item.span.start..self.end_of(item)?;
                self.edits.push((written, emit::inline(wanted)));
            }
        }
        let last = list.items().last()?;
        if list.is_block {
            let lines = added.iter().flat_map(|item| emit::item(item, None));
            self.append_lines(list, self.dash_of(list.items().first()?)?, lines.collect())
        } else {
            self.append_inline(last, added.iter().map(emit::inline).collect())
        }
    }

    fn change_map(&mut self, map: &Node, wanted: &Map<String, Value>) -> Option<()> {
        let fields = map.fields().iter();
        let by_key: HashMap<&str, &Field> = fields.map(|field| (&*field.key, field)).collect();
        if by_key.keys().any(|key| !wanted.contains_key(*key)) {
            return None;
        }
        let entry = |key, value, written| match map.is_block {
            true => emit::entry(key, value, written),
            false => vec![emit::inline_entry(key, value)],
        };
        let mut added = Vec::new();
        for (key, value) in wanted {
            let field = by_key.get(&**key);
            if field.is_some_and(|field| field.value.to_value() == *value) {
                continue;
            }
            let lines = || entry(key, value, field.map(|field| &field.value));
            // An entry that a merge key brought in is overridden, not edited at its anchor.
            match field.filter(|field| !field.is_merged) {
                Some(field) if self.change(&field.value, value).is_some() => {}
                Some(field) => {
                    let written = field.start..self.end_of(&field.value)?;
                    self.edits
                        .push((written, self.joined(&lines(), field.start)?));
                }
                None => added.extend(lines()),
            }
        }
        if map.is_block {
            self.append_lines(map, map.span.start, added)
        } else {
            let last = map.fields().iter().rfind(|field| !field.is_merged)?;
            self.append_inline(&last.value, added)
        }
    }

    /// Adds lines below a block, as far indented as the offset `aligned_with`.
    fn append_lines(
        &mut self,
        block: &Node,
        aligned_with: usize,
        mut lines: Vec<String>,
    ) -> Option<()> {
        if !lines.is_empty() {
            lines.insert(0, String::new());
            let end = self.last_line_end(block)?;
            self.edits
                .push((end..end, self.joined(&lines, aligned_with)?));
        }
        Some(())
    }

    fn append_inline(&mut self, last: &Node, entries: Vec<String>) -> Option<()> {
        let end = self.end_of(last)?;
        let added = entries.iter().flat_map(|entry| [", ", entry]).collect();
        self.edits.push((end..end, added));
        Some(())
    }

    /// Indents each line but the first as far as the offset `aligned_with`.
    fn joined(&self, lines: &[String], aligned_with: usize) -> Option<String> {
        // Brackets can make a whole document one line, whose start would be a long way back.
        if let [line] = lines {
            return Some(line.clone());
        }
        let before = self.text.get(..aligned_with)?;
        let column = before.len() - before.rfind(['\n', '\r']).map_or(0, |at| at + 1);
        Some(lines.join(&format!("{}{}", self.line_end, " ".repeat(column))))
    }

    /// Where the dash before a block list's item is.
    fn dash_of(&self, item: &Node) -> Option<usize> {
        let mut end = item.span.start;
        loop {
            let start = self.text.get(..end)?.rfind(['\n', '\r'])?;
            let line = self.text.get(start + 1..end)?;
            if line.trim_start().starts_with('-') {
                return Some(end - line.trim_start().len());
            }
            end = start;
        }
    }

    /// The end of the node's last line, after any comment there.
    fn last_line_end(&self, node: &Node) -> Option<usize> {
        let last = node.items().last().or(node
            .fields()
            .iter()
            .rfind(|field| !field.is_merged)
            .map(|field| &field.value));
        if let Some(last) = last.filter(|last| node.is_block && last.span.end == node.span.end) {
            return self.last_line_end(last);
        }
        // The empty lines at the end of a `|+` scalar are part of its value.
        let keeps_empty_lines =
            matches!(&node.data, Data::Scalar(Value::String(text)) if text.ends_with("\n\n"));
        let written = self.text.get(..node.span.end)?.trim_end_matches(' ');
        if let Some(lines) = written
            .strip_suffix(self.line_end)
            .filter(|_| keeps_empty_lines)
        {
            return Some(lines.len());
        }
        let end = self.end_of(node)?;
        let rest = self.text.get(end..)?;
        Some(end + rest.find(['\n', '\r']).unwrap_or(rest.len()))
    }

    /// A block scalar's span takes in the line breaks after it.
    fn end_of(&self, node: &Node) -> Option<usize> {
        Some(self.text.get(..node.span.end)?.trim_end().len())
    }
}
