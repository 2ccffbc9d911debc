//! Builds a [`Json`] in one pass, reading only what the plan asks for.
//!
//! `serde_json` reads every key and value. This file steps through the few outer maps itself, to
//! learn where each skipped value lies. `serde_json`'s `RawValue` tells that too, but scans the
//! text twice, and most of a request is skipped.

use std::fmt;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::section::{Key, Section};
use crate::{Json, sorted_map};

/// Which members of a value are read at once. The others stay [`Json::Raw`].
#[derive(Clone, Copy, PartialEq)]
pub enum Plan {
    /// Everything, within the limits.
    Tree,
    /// One level of a map or list.
    Shallow,
    /// What Kubewarden passes to `validate`.
    Payload,
    /// An AdmissionRequest.
    Request,
    /// A Kubernetes object. Its other sections are read once its kind is known.
    Object,
    Metadata,
    /// Labels or annotations. The limits hold for each value alone, so that no number of entries
    /// can hide one that the gate reads.
    Entries,
}

impl Plan {
    fn for_member(self, key: &str) -> Option<Plan> {
        match (self, key) {
            (Plan::Tree | Plan::Entries, _) | (Plan::Payload, "settings") => Some(Plan::Tree),
            (Plan::Payload, "request") => Some(Plan::Request),
            (Plan::Request, "object" | "oldObject") => Some(Plan::Object),
            (
                Plan::Request,
                "kind" | "name" | "namespace" | "operation" | "subResource" | "uid" | "userInfo",
            ) => Some(Plan::Tree),
            (Plan::Object, "metadata") => Some(Plan::Metadata),
            (Plan::Metadata, "annotations" | "labels") => Some(Plan::Entries),
            (
                Plan::Metadata,
                "deletionTimestamp" | "finalizers" | "name" | "namespace" | "ownerReferences"
                | "uid",
            ) => Some(Plan::Tree),
            _ => None,
        }
    }
}

/// Where the text stops being JSON. serde's own message is dropped: it can quote the input.
#[derive(Debug)]
pub struct SyntaxError {
    line: usize,
    column: usize,
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { line, column } = self;
        write!(formatter, "not valid JSON at line {line}, column {column}")
    }
}

pub fn parse(text: &str, plan: Plan) -> Result<Json<'_>, SyntaxError> {
    let mut reader = Reader { text, rest: text };
    let value = reader.value(Some(plan))?;
    reader.skip_white_space();
    match reader.rest {
        "" => Ok(value),
        _ => Err(reader.error_at(1, 1)),
    }
}

struct Reader<'a> {
    text: &'a str,
    rest: &'a str,
}

impl<'a> Reader<'a> {
    /// It recurses only as deep as the plans are nested.
    fn value(&mut self, plan: Option<Plan>) -> Result<Json<'a>, SyntaxError> {
        match plan {
            None => self.raw(),
            Some(plan) if plan != Plan::Tree && self.take('{') => self.map(plan),
            Some(Plan::Shallow) if self.take('[') => self.list(),
            Some(_) => self.next().map(|(Section(value), _)| value),
        }
    }

    fn raw(&mut self) -> Result<Json<'a>, SyntaxError> {
        self.next().map(|(IgnoredAny, text)| Json::Raw(text))
    }

    fn map(&mut self, plan: Plan) -> Result<Json<'a>, SyntaxError> {
        let mut members = Vec::new();
        while !self.take('}') {
            if !members.is_empty() {
                self.expect(',')?;
            }
            let (Key(key), _) = self.next()?;
            self.expect(':')?;
            let value = self.value(plan.for_member(&key))?;
            members.push((key, value));
        }
        Ok(sorted_map(members))
    }

    fn list(&mut self) -> Result<Json<'a>, SyntaxError> {
        let mut items = Vec::new();
        while !self.take(']') {
            if !items.is_empty() {
                self.expect(',')?;
            }
            items.push(self.raw()?);
        }
        Ok(Json::List(items.into()))
    }

    /// The next value, and its text.
    fn next<T: Deserialize<'a>>(&mut self) -> Result<(T, &'a str), SyntaxError> {
        self.skip_white_space();
        let mut values = serde_json::Deserializer::from_str(self.rest).into_iter();
        let value = values.next().ok_or_else(|| self.error_at(1, 0))?;
        let value = value.map_err(|error| self.error_at(error.line(), error.column()))?;
        let parts = self.rest.split_at_checked(values.byte_offset());
        let (text, rest) = parts.ok_or_else(|| self.error_at(1, 0))?;
        self.rest = rest;
        Ok((value, text))
    }

    /// Steps over this character if it comes next.
    #[inline]
    fn take(&mut self, mark: char) -> bool {
        self.skip_white_space();
        let rest = self.rest.strip_prefix(mark);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    #[inline]
    fn expect(&mut self, mark: char) -> Result<(), SyntaxError> {
        match self.take(mark) {
            true => Ok(()),
            false => Err(self.error_at(1, 1)),
        }
    }

    #[inline]
    fn skip_white_space(&mut self) {
        while let [b' ' | b'\n' | b'\r' | b'\t', ..] = self.rest.as_bytes() {
            self.rest = self.rest.get(1..).unwrap_or_default();
        }
    }

    /// `line` and `column` count from the start of the rest.
    #[cold]
    fn error_at(&self, line: usize, column: usize) -> SyntaxError {
        let read = self.text.bytes().take(self.text.len() - self.rest.len());
        let (lines, columns) = read.fold((0, 0), |(lines, columns), byte| match byte {
            b'\n' => (lines + 1, 0),
            _ => (lines, columns + 1),
        });
        SyntaxError {
            line: lines + line,
            column: if line > 1 { column } else { columns + column },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{limits, tree};

    #[test]
    fn keys_are_sorted_and_the_last_duplicate_wins() {
        let value = tree(r#"{"b":1,"a":2,"b":3.0}"#);
        assert_eq!(value.to_json(), r#"{"a":2,"b":3}"#);
    }

    /// Every way to drop or add one character, against `serde_json`'s own verdict and value.
    #[test]
    fn the_outer_levels_take_exactly_what_is_json() {
        let map = "{ \"request\" : {\"object\":{\"metadata\":{\"labels\":{\"é\":1},\"x\":[ ]},\n\"b\":null,\"a\":{}}} }\n";
        for (text, plan) in [
            (map, Plan::Payload),
            (r#"[1, "a" ,{},true]"#, Plan::Shallow),
        ] {
            for (position, char) in text.char_indices() {
                let (start, end) = text.split_at(position);
                let added = ",:{}[]\" 1\u{c}"
                    .chars()
                    .map(|it| format!("{start}{it}{end}"));
                let dropped = [start, end.strip_prefix(char).unwrap()].concat();
                for text in added.chain([dropped, start.to_owned()]) {
                    let value = |text: &str| serde_json::from_str::<serde_json::Value>(text).ok();
                    let read = parse(&text, plan).ok();
                    assert_eq!(read.is_some(), value(&text).is_some(), "{text}");
                    assert_eq!(read.and_then(|it| value(&it.to_json())), value(&text));
                }
            }
        }
    }

    #[test]
    fn an_error_has_its_place_in_the_whole_text() {
        for (text, place) in [
            ("{\n \"a\": [1,\n  x]}", "line 3, column 3"),
            ("{\n \"a\": x}", "line 2, column 7"),
            ("{\n \"a\" 1}", "line 2, column 6"),
        ] {
            let error = parse(text, Plan::Object).unwrap_err();
            assert_eq!(error.to_string(), format!("not valid JSON at {place}"));
        }
    }

    #[test]
    fn depth_is_limited_exactly() {
        let nested = |levels| format!("{}{}", "[".repeat(levels), "]".repeat(levels));
        assert!(tree(&nested(limits::DEPTH)).is_container());
        assert!(matches!(tree(&nested(limits::DEPTH + 1)), Json::Excess));
        assert!(matches!(tree(&nested(100_000)), Json::Excess));
    }

    #[test]
    fn values_are_limited_exactly() {
        let list = |items| format!("[{}]", vec!["0"; items].join(","));
        assert!(tree(&list(limits::SECTION_VALUES - 1)).is_container());
        assert!(matches!(tree(&list(limits::SECTION_VALUES)), Json::Excess));
    }

    #[test]
    fn an_excess_spoils_only_its_own_section() {
        let deep = format!("{}{}", "[".repeat(200), "]".repeat(200));
        let text = format!(r#"{{"metadata":{{"labels":{deep},"name":"a"}}}}"#);
        let object = parse(&text, Plan::Object).unwrap();
        assert!(matches!(object.at("metadata.labels"), Json::Excess));
        assert_eq!(object.at("metadata.name").text(), "a");
    }
}
