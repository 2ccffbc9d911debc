//! One YAML document: the parser's events to a tree, with aliases and merge keys resolved.

use std::collections::HashMap;
use std::ops::Range;

use granit_parser::{
    ErrorKind, Event, Marker, Parser, ScalarStyle, ScanError, StrInput, StructureStyle, Tag,
};
use serde_json::Value;

use super::budget::AliasBudget;
use super::dialect::Respelled;
use super::{Data, Fault, Field, MAX_DEPTH, Node, scalar};

/// Each one costs another pass over the document.
const MAX_MENDS: usize = 100;

pub(super) fn parse(
    text: &str,
    range: Range<usize>,
    budget: &mut AliasBudget,
) -> Result<Option<Node>, Fault> {
    let written = without_leading_mark(&text[range.clone()]);
    let mut chunk = Respelled::new(written);
    let mut mends = 0..MAX_MENDS;
    loop {
        let mut builder = Builder {
            parser: Parser::new_from_str(&chunk.text),
            chunk: &chunk,
            written,
            base: range.end - written.len(),
            anchors: HashMap::new(),
            budget,
            refusal: None,
        };
        let outcome = builder.document();
        let refusal = builder.refusal.take();
        drop(builder);
        let mend = |(kind, offset)| mends.next().and_then(|_| chunk.mend(&kind, offset));
        if refusal.and_then(mend).is_none() {
            return outcome;
        }
    }
}

/// Drops the byte order marks of files that were joined on, and the `---` where the parser
/// would misread it: before such a mark, and before a comment with no space between.
fn without_leading_mark(chunk: &str) -> &str {
    let chunk = chunk.trim_start_matches('\u{FEFF}');
    if chunk.starts_with("---#") {
        return &chunk[3..];
    }
    let body = chunk
        .strip_prefix("---")
        .map(|rest| rest.trim_start_matches([' ', '\r', '\n']));
    body.filter(|body| body.starts_with('\u{FEFF}'))
        .map_or(chunk, |body| body.trim_start_matches('\u{FEFF}'))
}

type Placed<'a> = (Event<'a>, Range<usize>);

struct Builder<'a> {
    parser: Parser<'a, StrInput<'a>>,
    chunk: &'a Respelled<'a>,
    written: &'a str,
    /// Where `written` begins in the file.
    base: usize,
    anchors: HashMap<usize, Node>,
    budget: &'a mut AliasBudget,
    /// What stopped the parser, and where in `chunk`.
    refusal: Option<(ErrorKind, usize)>,
}

impl<'a> Builder<'a> {
    fn document(&mut self) -> Result<Option<Node>, Fault> {
        let mut root = None;
        loop {
            match self.next()? {
                (Event::StreamEnd { .. }, _) => return Ok(root),
                (
                    Event::StreamStart { .. }
                    | Event::DocumentStart { .. }
                    | Event::DocumentEnd { .. },
                    _,
                ) => {}
                (_, span) if root.is_some() => {
                    return Err(Fault::new(
                        span.start,
                        "a second document needs a `---` line before it",
                    ));
                }
                first => root = Some(self.node(first, 0)?).filter(|node| !node.is_null()),
            }
        }
    }

    fn next(&mut self) -> Result<Placed<'a>, Fault> {
        match self.parser.next_event() {
            Some(Ok((event, span))) => {
                Ok((event, self.offset(&span.start)..self.offset(&span.end)))
            }
            Some(Err(error)) => {
                self.refusal = error
                    .marker()
                    .byte_offset()
                    .map(|offset| (error.kind().clone(), offset));
                Err(self.fault(&error))
            }
            None => Err(Fault::new(
                self.base + self.written.len(),
                "the document ends too early",
            )),
        }
    }

    fn offset(&self, marker: &Marker) -> usize {
        // Only the mark at the very start of the stream has no byte offset.
        self.base + self.chunk.original(marker.byte_offset().unwrap_or(0))
    }

    fn fault(&self, error: &ScanError) -> Fault {
        let last_written = self.base + self.written.trim_end().len();
        let offset = self.offset(error.marker()).min(last_written);
        match error.kind() {
            // The parser's own message would show the character.
            ErrorKind::UnexpectedCharacter { .. } => {
                Fault::new(offset, "a value cannot start with this character; quote it")
            }
            ErrorKind::RecursionLimitExceeded => Fault::too_deep(offset),
            kind => Fault::new(offset, kind.to_string()),
        }
    }

    fn node(&mut self, (event, span): Placed<'a>, depth: usize) -> Result<Node, Fault> {
        let start = span.start;
        let anchor = event.anchor_id();
        let node = match event {
            Event::Scalar {
                value, style, tag, ..
            } => {
                let value = resolve(&value, style, tag.as_deref())
                    .map_err(|cause| Fault::new(start, cause))?;
                Node {
                    span,
                    is_block: false,
                    data: Data::Scalar(value),
                }
            }
            Event::Alias { anchor_id, .. } => {
                let target = self.anchors.get(&anchor_id);
                let target = target.ok_or_else(|| {
                    Fault::new(start, "an alias stands inside the value that it names")
                })?;
                Node {
                    span,
                    is_block: false,
                    ..self.budget.copy(target, depth, start)?
                }
            }
            _ if depth >= MAX_DEPTH => return Err(Fault::too_deep(start)),
            Event::SequenceStart { style, .. } => {
                self.list(start, style == StructureStyle::Block, depth)?
            }
            Event::MappingStart { style, .. } => {
                self.map(start, style == StructureStyle::Block, depth)?
            }
            _ => return Err(Fault::new(start, "a value is missing")),
        };
        if let Some(anchor) = anchor {
            self.anchors
                .insert(anchor, self.budget.copy(&node, depth, start)?);
        }
        Ok(node)
    }

    fn list(&mut self, start: usize, is_block: bool, depth: usize) -> Result<Node, Fault> {
        let mut items: Vec<Node> = Vec::new();
        let closed_at = loop {
            match self.next()? {
                (Event::SequenceEnd { .. }, span) => break span.end,
                item => items.push(self.node(item, depth + 1)?),
            }
        };
        let end = items
            .last()
            .filter(|_| is_block)
            .map_or(closed_at, |last| last.span.end);
        items.shrink_to_fit();
        Ok(Node {
            span: start..end,
            is_block,
            data: Data::List(items),
        })
    }

    fn map(&mut self, start: usize, is_block: bool, depth: usize) -> Result<Node, Fault> {
        let mut fields = Vec::new();
        // From the first key to the last value: a block ends before the comments that follow it.
        let mut entries: Option<Range<usize>> = None;
        let closed_at = loop {
            let key = match self.next()? {
                (Event::MappingEnd { .. }, span) => break span.end,
                key => key,
            };
            let is_merge = matches!(key.0.scalar(), Some(("<<", ScalarStyle::Plain { .. })));
            let key = self.node(key, depth + 1)?;
            let value = self.value_after(&key, depth + 1)?;
            entries.get_or_insert(key.span.clone()).end = value.span.end;
            if is_merge {
                merge(&mut fields, value)?;
            } else {
                fields.push(field(key, value)?);
            }
        };
        let span = entries.filter(|_| is_block).unwrap_or(start..closed_at);
        Ok(Node {
            span,
            is_block,
            data: Data::map(fields, depth)?,
        })
    }

    fn value_after(&mut self, key: &Node, depth: usize) -> Result<Node, Fault> {
        let first = self.next()?;
        let mut value = self.node(first, depth)?;
        // An omitted value has no place of its own; give it the one behind the colon.
        if value.is_null() && value.span.is_empty() {
            let rest = self
                .written
                .get(key.span.end - self.base..)
                .unwrap_or_default();
            let end = key.span.end + usize::from(rest.starts_with(':'));
            value.span = end..end;
        }
        Ok(value)
    }
}

fn resolve(text: &str, style: ScalarStyle, tag: Option<&Tag>) -> Result<Value, &'static str> {
    match tag.map(|tag| tag.suffix_in_namespace("tag:yaml.org,2002:")) {
        Some(Some(name)) => scalar::tagged(text, &name),
        None if matches!(style, ScalarStyle::Plain { .. }) => scalar::plain(text),
        _ => Ok(text.into()),
    }
}

fn field(key: Node, value: Node) -> Result<Field, Fault> {
    let start = key.span.start;
    let key = match key.data {
        Data::Scalar(key) => scalar::key(key),
        _ => Err("a list or mapping cannot be a key"),
    };
    Ok(Field {
        key: key.map_err(|cause| Fault::new(start, cause))?,
        start,
        is_merged: false,
        value,
    })
}

/// As in kubectl, merged entries override the keys above them, and of several mappings the first wins.
fn merge(fields: &mut Vec<Field>, value: Node) -> Result<(), Fault> {
    let sources = match value.data {
        Data::List(items) => items,
        _ => vec![value],
    };
    for source in sources.into_iter().rev() {
        match source.data {
            Data::Map(merged) => fields.extend(merged.into_iter().map(|field| Field {
                is_merged: true,
                ..field
            })),
            _ => {
                return Err(Fault::new(
                    source.span.start,
                    "`<<` needs a mapping or a list of mappings",
                ));
            }
        }
    }
    Ok(())
}
