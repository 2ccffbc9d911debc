//! Edits a [`Json`] and writes it out.

use std::fmt::Write;

use super::{Json, Plan, parse, words};

impl<'a> Json<'a> {
    /// Compact JSON with sorted keys.
    pub fn to_json(&self) -> String {
        let mut out = String::with_capacity(if self.is_container() { 2048 } else { 64 });
        self.write(&mut out);
        out
    }

    /// Appends the same. Not through serde, which would check each [`Json::Raw`] again.
    pub fn write(&self, out: &mut String) {
        match self {
            Json::Null | Json::Excess => out.push_str("null"),
            Json::Flag(flag) => out.push_str(if *flag { "true" } else { "false" }),
            Json::Int(number) => write!(out, "{number}").unwrap_or_default(),
            Json::Float(number) => out.extend(serde_json::to_string(number)),
            Json::Text(text) => write_text(text, out),
            Json::Raw(raw) => out.push_str(raw.get()),
            Json::List(items) => {
                out.push('[');
                for (index, item) in items.iter().enumerate() {
                    if index > 0 {
                        out.push(',');
                    }
                    item.write(out);
                }
                out.push(']');
            }
            Json::Map(members) => {
                out.push('{');
                for (index, (key, value)) in members.iter().enumerate() {
                    if index > 0 {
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

    /// A copy with the value at `path`, made maps included. Raw parts are opened only along the
    /// path, so that everything beside it comes back as it came.
    pub fn with(&self, path: &[&'a str], value: Json<'a>) -> Json<'a> {
        let Some((key, rest)) = path.split_first() else {
            return value;
        };
        let opened = match self {
            Json::Raw(raw) => parse(raw.get(), Plan::Shallow).unwrap_or_default(),
            other => other.clone(),
        };
        let member = ((*key).into(), opened.get(key).with(rest, value));
        let members = opened.members();
        let start = members.partition_point(|(name, _)| words::precedes(name, key));
        let is_there = members
            .get(start)
            .is_some_and(|(name, _)| words::same(name, key));
        let before = members.iter().take(start).cloned();
        let after = members.iter().skip(start + usize::from(is_there)).cloned();
        Json::Map(before.chain([member]).chain(after).collect())
    }
}

fn write_text(text: &str, out: &mut String) {
    if words::is_plain(text) {
        out.push('"');
        out.push_str(text);
        out.push('"');
    } else {
        out.extend(serde_json::to_string(text));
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
