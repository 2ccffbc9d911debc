//! Reads YAML and JSON as kubectl does, and remembers where each value was written.
//!
//! No error quotes the input, which may hold Secrets.

mod budget;
pub(crate) mod comments;
mod dialect;
pub(crate) mod edit;
pub(crate) mod emit;
mod encoding;
mod json;
mod node;
mod parse;
pub(crate) mod scalar;
mod split;

use std::fmt;
use std::ops::Range;

pub use budget::AliasReserve;
pub(crate) use encoding::decode;
pub use node::{Data, Field, Node};
pub(crate) use split::is_separator;

/// Far beyond any manifest, and within what the policy's JSON parser takes.
const MAX_DEPTH: usize = 100;

/// A file's text and the documents in it.
#[derive(Debug)]
pub struct Stream {
    /// The input as UTF-8, without a byte order mark.
    pub text: String,
    /// Every document, the empty ones too.
    pub documents: Vec<Document>,
    line_starts: Vec<usize>,
}

/// One YAML document or JSON value.
#[derive(Debug)]
pub struct Document {
    /// Its place in [`Stream::text`], with the `---` line before it.
    pub range: Range<usize>,
    /// Absent when it holds only comments or `null`.
    pub root: Option<Node>,
    /// Whether it was written as JSON.
    pub is_json: bool,
}

/// Why some bytes are neither YAML nor JSON.
#[derive(Debug, PartialEq, Eq)]
pub struct ReadError {
    /// Counted from 1.
    pub line: usize,
    /// What is wrong there.
    pub cause: String,
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.cause)
    }
}

impl std::error::Error for ReadError {}

/// A [`ReadError`] whose line is not worked out yet.
struct Fault {
    offset: usize,
    cause: String,
}

impl Fault {
    fn new(offset: usize, cause: impl Into<String>) -> Self {
        Self {
            offset,
            cause: cause.into(),
        }
    }

    fn too_deep(offset: usize) -> Self {
        Self::new(
            offset,
            format!("values are nested more than {MAX_DEPTH} levels deep"),
        )
    }
}

/// Reads a stream of YAML documents or JSON values, in UTF-8 or UTF-16.
///
/// ```
/// let stream = poolwarden_cli::yaml::read(b"mode: 0644\nenabled: yes\n")?;
/// let values: Vec<_> = stream.roots().map(|root| root.to_value()).collect();
/// assert_eq!(values, [serde_json::json!({"mode": 420, "enabled": true})]);
/// # Ok::<(), poolwarden_cli::yaml::ReadError>(())
/// ```
///
/// # Errors
/// Bad encoding or syntax, an alias bomb, or absurd nesting.
pub fn read(bytes: &[u8]) -> Result<Stream, ReadError> {
    read_within(bytes, &AliasReserve::default())
}

pub(crate) fn read_within(bytes: &[u8], reserve: &AliasReserve) -> Result<Stream, ReadError> {
    let text = decode(bytes)?;
    let line_starts = split::line_starts(&text);
    let mut stream = Stream {
        text,
        documents: Vec::new(),
        line_starts,
    };
    stream.documents = documents(&stream, reserve).map_err(|fault| stream.explain(fault))?;
    Ok(stream)
}

fn documents(stream: &Stream, reserve: &AliasReserve) -> Result<Vec<Document>, Fault> {
    let text = &stream.text;
    if let Some(values) = json::split(text) {
        return values
            .into_iter()
            .map(|value| json::document(text, value))
            .collect();
    }
    let mut budget = budget::AliasBudget::for_text(text, reserve);
    split::documents(text, &stream.line_starts)
        .into_iter()
        .map(|range| {
            let root = parse::parse(text, range.clone(), &mut budget)?;
            Ok(Document {
                range,
                root,
                is_json: false,
            })
        })
        .collect()
}

impl Stream {
    /// The content of each document that has any.
    pub fn roots(&self) -> impl Iterator<Item = &Node> {
        self.documents
            .iter()
            .filter_map(|document| document.root.as_ref())
    }

    /// The line, counted from 1, that holds a byte of the text.
    pub fn line_at(&self, offset: usize) -> usize {
        self.line_starts
            .partition_point(|&start| start <= offset)
            .max(1)
    }

    /// Adds the usual suspects, which a YAML parser words badly.
    fn explain(&self, fault: Fault) -> ReadError {
        let line = self.line_at(fault.offset);
        let start = self.line_starts.get(line - 1).copied().unwrap_or(0);
        let rest = self.text.get(start..).unwrap_or_default();
        let written = rest.lines().next().unwrap_or_default();
        let earlier = self.line_starts[line.saturating_sub(2)];
        let mut indent = written.chars().take_while(|c| c.is_whitespace());
        let hint = if ["<<<<<<<", "=======", ">>>>>>>"]
            .iter()
            .any(|mark| written.starts_with(mark))
        {
            " (this line is a merge conflict marker)"
        } else if written.starts_with("```") {
            " (remove the Markdown fence)"
        } else if [self.text.as_str(), written]
            .iter()
            .any(|text| text.trim_start().starts_with("//"))
        {
            " (remove the // comments, which neither JSON nor YAML has)"
        } else if self.text[earlier..start + written.len()].contains('\u{A0}') {
            " (this line or the one above has a no-break space)"
        } else if written.contains("{{") {
            " (if this is a template, render it first)"
        } else if indent.any(|c| c != ' ') {
            " (indent with plain spaces only)"
        } else {
            ""
        };
        ReadError {
            line,
            cause: fault.cause + hint,
        }
    }
}
