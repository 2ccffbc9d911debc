//! A value that knows where it was written.

use std::collections::HashMap;
use std::ops::Range;

use serde_json::Value;

use super::Fault;

/// A value in a document.
#[derive(Clone, Debug)]
pub struct Node {
    /// Its bytes in the text. For an alias, those of the alias itself.
    pub span: Range<usize>,
    /// Whether it is a list or mapping laid out by indentation, at this very place.
    pub is_block: bool,
    /// The content.
    pub data: Data,
}

/// What a [`Node`] holds.
#[derive(Clone, Debug)]
pub enum Data {
    /// Null, a boolean, a number or a string.
    Scalar(Value),
    /// A list.
    List(Vec<Node>),
    /// A mapping in written order, with merge keys resolved and no key twice.
    Map(Vec<Field>),
}

/// One entry of a mapping.
#[derive(Clone, Debug)]
pub struct Field {
    /// The key, as a string.
    pub key: String,
    /// Where the entry begins in the text.
    pub start: usize,
    /// Whether a merge key brought it in.
    pub is_merged: bool,
    /// The value.
    pub value: Node,
}

impl Data {
    /// A mapping in which the last of two equal keys wins, as in kubectl.
    pub(super) fn map(mut fields: Vec<Field>, depth: usize) -> Result<Self, Fault> {
        const SHORT: usize = 16;
        let repeats = |(index, field): (usize, &Field)| {
            fields[..index]
                .iter()
                .any(|earlier| earlier.key == field.key)
        };
        if fields.len() > SHORT || fields.iter().enumerate().any(repeats) {
            refuse_joined_objects(&fields, depth)?;
            let last: HashMap<&str, usize> = fields
                .iter()
                .enumerate()
                .map(|(index, field)| (&*field.key, index))
                .collect();
            let wins: Vec<bool> = fields
                .iter()
                .enumerate()
                .map(|(index, field)| last[&*field.key] == index)
                .collect();
            let mut wins = wins.into_iter();
            fields.retain(|_| wins.next() == Some(true));
        }
        fields.shrink_to_fit();
        Ok(Self::Map(fields))
    }
}

/// Where two objects run together, the keys of the second would hide the first without a trace.
fn refuse_joined_objects(fields: &[Field], depth: usize) -> Result<(), Fault> {
    let is_object = depth == 0 || fields.iter().any(|field| field.key == "metadata");
    let mut kinds = (fields.iter()).filter(|field| field.key == "kind" && !field.is_merged);
    match (kinds.next(), kinds.next()) {
        (Some(_), Some(second)) if is_object => {
            let remedy = match depth {
                0 => "put a `---` line between the two objects",
                _ => "start each item of a list with `-`",
            };
            let cause = format!("kind is given a second time; {remedy}");
            Err(Fault::new(second.start, cause))
        }
        _ => Ok(()),
    }
}

impl Node {
    /// The JSON that kubectl would send for it.
    pub fn to_value(&self) -> Value {
        match &self.data {
            Data::Scalar(value) => super::scalar::as_sent(value),
            Data::List(items) => items.iter().map(Self::to_value).collect(),
            Data::Map(fields) => Value::Object(
                fields
                    .iter()
                    .map(|field| (field.key.clone(), field.value.to_value()))
                    .collect(),
            ),
        }
    }

    /// A mapping's entries; none for other values.
    pub fn fields(&self) -> &[Field] {
        match &self.data {
            Data::Map(fields) => fields,
            _ => &[],
        }
    }

    /// A list's items; none for other values.
    pub fn items(&self) -> &[Node] {
        match &self.data {
            Data::List(items) => items,
            _ => &[],
        }
    }

    /// The value under a key.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.fields()
            .iter()
            .find(|field| field.key == key)
            .map(|field| &field.value)
    }

    /// The string under a key, unless it is empty.
    pub fn text(&self, key: &str) -> Option<&str> {
        match &self.get(key)?.data {
            Data::Scalar(Value::String(text)) if !text.is_empty() => Some(text),
            _ => None,
        }
    }

    pub(crate) fn is_null(&self) -> bool {
        matches!(self.data, Data::Scalar(Value::Null))
    }

    /// Where a finding's path is written, or else the deepest part of it that exists.
    pub(crate) fn locate(&self, path: &str) -> usize {
        let (mut node, mut rest, mut offset) = (self, path, self.span.start);
        while let Some((start, child, after)) = node.step(rest) {
            (offset, node, rest) = (start, child, after);
        }
        offset
    }

    /// Whether all of a finding's path is written.
    pub(crate) fn holds(&self, path: &str) -> bool {
        path.is_empty()
            || self
                .step(path)
                .is_some_and(|(_, child, rest)| child.holds(rest))
    }

    /// Follows one of `.key`, `["key"]`, `[index]` and `[name]`.
    fn step<'p>(&self, path: &'p str) -> Option<(usize, &Node, &'p str)> {
        let by_key = |key: &str, rest| {
            let field = self.fields().iter().find(|field| field.key == key)?;
            Some((field.start, &field.value, rest))
        };
        if let Some(quoted) = path.strip_prefix("[\"") {
            let (key, rest) = quoted.split_once("\"]")?;
            by_key(key, rest)
        } else if let Some(bracketed) = path.strip_prefix('[') {
            let (label, rest) = bracketed.split_once(']')?;
            let named = self
                .items()
                .iter()
                .find(|item| item.text("name") == Some(label));
            let item = named.or_else(|| self.items().get(label.parse::<usize>().ok()?))?;
            Some((item.span.start, item, rest))
        } else {
            let path = path.strip_prefix('.').unwrap_or(path);
            let (key, rest) = path.split_at(path.find(['.', '[']).unwrap_or(path.len()));
            if key.is_empty() {
                None
            } else {
                by_key(key, rest)
            }
        }
    }
}
