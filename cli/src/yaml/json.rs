//! JSON input: one value, or several in a row as `jq` prints them.

use std::fmt;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::{Data, Document, Fault, Field, MAX_DEPTH, Node};

/// The values of a JSON stream. Anything else is left to the YAML parser.
pub(super) fn split(text: &str) -> Option<Vec<&RawValue>> {
    if !text.trim_start().starts_with('{') {
        return None;
    }
    serde_json::Deserializer::from_str(text)
        .into_iter()
        .collect::<Result<_, _>>()
        .ok()
}

pub(super) fn document(text: &str, raw: &RawValue) -> Result<Document, Fault> {
    let root = node(text, raw, 0)?;
    Ok(Document {
        range: root.span.clone(),
        root: Some(root).filter(|root| !root.is_null()),
        is_json: true,
    })
}

fn node(text: &str, raw: &RawValue, depth: usize) -> Result<Node, Fault> {
    let written = raw.get();
    // A raw value is a slice of the text, so its address gives its place.
    let start = written.as_ptr().addr() - text.as_ptr().addr();
    let invalid = |_| {
        Fault::new(
            start,
            "a JSON number is out of range, or an escape is half a surrogate pair",
        )
    };
    let data = match written.as_bytes().first() {
        Some(b'{' | b'[') if depth >= MAX_DEPTH => return Err(Fault::too_deep(start)),
        Some(b'{') => {
            let members = serde_json::Deserializer::from_str(written)
                .deserialize_map(Members)
                .map_err(invalid)?;
            let field = |(key, raw)| {
                node(text, raw, depth + 1).map(|value| Field {
                    key,
                    start: value.span.start,
                    is_merged: false,
                    value,
                })
            };
            let fields = members.into_iter().map(field);
            Data::map(fields.collect::<Result<_, _>>()?, depth)?
        }
        Some(b'[') => {
            let items: Vec<&RawValue> = serde_json::from_str(written).map_err(invalid)?;
            Data::List(
                items
                    .into_iter()
                    .map(|raw| node(text, raw, depth + 1))
                    .collect::<Result<_, _>>()?,
            )
        }
        _ => Data::Scalar(serde_json::from_str(written).map_err(invalid)?),
    };
    Ok(Node {
        span: start..start + written.len(),
        is_block: false,
        data,
    })
}

/// An object's members in written order, still unparsed.
struct Members;

impl<'de> Visitor<'de> for Members {
    type Value = Vec<(String, &'de RawValue)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}
