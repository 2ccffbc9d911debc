//! A part of a JSON text that `serde_json` has checked and stepped over.

use std::fmt;

use serde::de::{Deserialize, Deserializer, Error, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;

/// The name under which `serde_json` hands out a value's text.
const RAW_VALUE: &str = "$serde_json::private::RawValue";

/// Like `&RawValue`, which scans its text a second time. Most of a request is read this way.
#[derive(Clone, Copy, Debug)]
pub struct Raw<'a>(&'a str);

impl<'a> Raw<'a> {
    pub fn get(self) -> &'a str {
        self.0
    }
}

impl<'a> Deserialize<'a> for Raw<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(RAW_VALUE, RawVisitor)
    }
}

struct RawVisitor;

impl<'a> Visitor<'a> for RawVisitor {
    type Value = Raw<'a>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("JSON")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Raw<'a>, A::Error> {
        let entry = map.next_entry::<IgnoredAny, &str>()?;
        let (_, text) = entry.ok_or_else(|| Error::custom("no raw value"))?;
        Ok(Raw(text))
    }

    /// The name is private. A `serde_json` that changes it comes here, and is only slower.
    fn visit_newtype_struct<D: Deserializer<'a>>(self, inner: D) -> Result<Raw<'a>, D::Error> {
        <&RawValue>::deserialize(inner).map(|raw| Raw(raw.get()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_under<'a>(name: &'static str, text: &'a str) -> Option<&'a str> {
        let mut deserializer = serde_json::Deserializer::from_str(text);
        let raw = deserializer.deserialize_newtype_struct(name, RawVisitor);
        raw.ok().map(Raw::get)
    }

    #[test]
    fn the_text_is_kept_and_checked_under_any_name() {
        for name in [RAW_VALUE, "renamed"] {
            for text in [r#"{"a": [1.0, "\u0041"]}"#, r#""a\n""#, "1e999"] {
                assert_eq!(read_under(name, &format!(" {text} ")), Some(text));
            }
            assert_eq!(read_under(name, "[1,]"), None);
        }
    }
}
