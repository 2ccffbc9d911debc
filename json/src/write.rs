//! Edits a [`Json`] and writes it out.

use std::fmt::Write;

use crate::path::Step;
use crate::{Json, Plan, parse};

/// For each byte, whether JSON escapes it.
#[expect(clippy::indexing_slicing, reason = "the compiler evaluates this")]
static IS_ESCAPED: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < table.len() {
        table[byte] = matches!(byte as u8, ..b' ' | b'"' | b'\\');
        byte += 1;
    }
    table
};

fn write_text(text: &str, out: &mut String) {
    let is_escaped = |byte: u8| IS_ESCAPED.get(usize::from(byte)).is_some_and(|it| *it);
    if !text.bytes().fold(false, |any, byte| any | is_escaped(byte)) {
        out.push('"');
        out.push_str(text);
        out.push('"');
    } else {
        out.push_str(&serde_json::to_string(text).unwrap_or_default());
    }
}

impl<'a> Json<'a> {
    /// Compact JSON with sorted keys. Hashes and tokens are made of this text, so it is
    /// **a stored format**, down to the spelling of floats.
    pub fn to_json(&self) -> String {
        let mut out = String::with_capacity(128);
        self.write(&mut out);
        out
    }

    /// This is no `Serialize`, since `serde_json` would scan each raw part again.
    fn write(&self, out: &mut String) {
        match self {
            Json::Null | Json::Excess => out.push_str("null"),
            Json::Flag(flag) => out.push_str(if *flag { "true" } else { "false" }),
            Json::Int(number) => write!(out, "{number}").unwrap_or_default(),
            Json::Float(number) => out.push_str(&serde_json::to_string(number).unwrap_or_default()),
            Json::Text(text) => write_text(text, out),
            Json::Raw(raw) => out.push_str(raw),
            Json::List(items) => {
                out.push('[');
                for (position, item) in items.iter().enumerate() {
                    if position > 0 {
                        out.push(',');
                    }
                    item.write(out);
                }
                out.push(']');
            }
            Json::Map(members) => {
                out.push('{');
                for (position, (key, value)) in members.iter().enumerate() {
                    if position > 0 {
                        out.push(',');
                    }
                    write_text(key, out);
                    out.push(':');
                    value.write(out);
                }
                out.push('}');
            }
        }
    }

    /// The same value, with its first level read if it was not.
    pub fn opened(&self) -> Json<'a> {
        match self {
            Json::Raw(raw) => parse(raw, Plan::Shallow).unwrap_or_default(),
            other => other.clone(),
        }
    }

    /// A copy without the integer or boolean at `steps`, nor the maps that this leaves empty. It
    /// opens only what is on the way, and so works on a section that is past the limits.
    pub fn without_at(&self, steps: &[Step]) -> Json<'a> {
        match (steps.split_first(), self.opened()) {
            (None, Json::Int(_) | Json::Flag(_)) => Json::Null,
            (Some((Step::EachItem, rest)), list @ Json::List(_)) => {
                list.each(&|item| item.without_at(rest))
            }
            (Some((Step::Key(wanted), rest)), map @ Json::Map(_)) => {
                let member = |key: &str, value: &Json<'a>| {
                    if key == &**wanted {
                        value.without_at(rest)
                    } else {
                        value.clone()
                    }
                };
                map.rewrite(member).unless_empty()
            }
            (_, Json::Null) => Json::Null,
            _ => self.clone(),
        }
    }

    /// A copy of a value that has been read, which borrows nothing.
    pub fn owned(&self) -> Json<'static> {
        match self {
            Json::Null | Json::Raw(_) | Json::Excess => Json::Null,
            Json::Flag(flag) => Json::Flag(*flag),
            Json::Int(number) => Json::Int(*number),
            Json::Float(number) => Json::Float(*number),
            Json::Text(text) => text.to_string().into(),
            Json::List(items) => Json::list(items.iter().map(Json::owned)),
            Json::Map(members) => Json::map(
                members
                    .iter()
                    .map(|(key, value)| (key.to_string().into(), value.owned())),
            ),
        }
    }

    /// A copy with the value at `path`, made maps included. Raw parts are opened only along the
    /// path, so that everything beside it comes back as it came.
    pub fn with(&self, path: &[&'a str], value: Json<'a>) -> Json<'a> {
        let Some((key, rest)) = path.split_first() else {
            return value;
        };
        let opened = self.opened();
        let member = ((*key).into(), opened.get(key).with(rest, value));
        let members = opened.members();
        let start = members.partition_point(|(name, _)| name.as_ref() < *key);
        let is_there = members.get(start).is_some_and(|(name, _)| name == key);
        let before = members.iter().take(start).cloned();
        let after = members.iter().skip(start + usize::from(is_there)).cloned();
        Json::Map(before.chain([member]).chain(after).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_keeps_its_neighbours_byte_for_byte() {
        let text = r#"{"spec":{"a":[1.0,1e2,null,{}],"m":null,"z":123456789012345678901234}}"#;
        let object = parse(text, Plan::Object).unwrap();
        assert_eq!(
            object.with(&["spec", "m", "k"], "v".into()).to_json(),
            text.replace(r#""m":null"#, r#""m":{"k":"v"}"#)
        );
    }
}
