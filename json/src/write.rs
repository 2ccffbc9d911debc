//! Edits a [`Json`] and writes it out.

use serde::{Serialize, Serializer};

use crate::path::Step;
use crate::{Json, Plan, parse};

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Json::Null | Json::Excess => serializer.serialize_unit(),
            Json::Flag(flag) => serializer.serialize_bool(*flag),
            Json::Int(number) => serializer.serialize_i64(*number),
            Json::Float(number) => serializer.serialize_f64(*number),
            Json::Text(text) => serializer.serialize_str(text),
            Json::Raw(raw) => raw.serialize(serializer),
            Json::List(items) => serializer.collect_seq(items.iter()),
            Json::Map(members) => {
                serializer.collect_map(members.iter().map(|(key, value)| (key, value)))
            }
        }
    }
}

impl<'a> Json<'a> {
    /// Compact JSON with sorted keys. Hashes and tokens are made of this text, so it is
    /// **a stored format**, down to the spelling of floats.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    /// The same value, with its first level read if it was not.
    pub fn opened(&self) -> Json<'a> {
        match self {
            Json::Raw(raw) if raw.get().starts_with('[') => {
                let items: Vec<_> = serde_json::from_str(raw.get()).unwrap_or_default();
                Json::list(items.into_iter().map(Json::Raw))
            }
            Json::Raw(raw) => parse(raw.get(), Plan::Shallow).unwrap_or_default(),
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
