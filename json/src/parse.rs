//! Builds a [`Json`] in one pass, reading only what the plan asks for.

use std::borrow::Cow;
use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use crate::{Json, Member, limits, sorted_map};

/// Which members of a value are read at once. The others stay [`Json::Raw`].
#[derive(Clone, Copy, PartialEq)]
pub enum Plan {
    /// Everything, within the limits.
    Tree,
    /// One level of a map.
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
    let mut deserializer = serde_json::Deserializer::from_str(text);
    let mut builder = Builder::default();
    let seed = Seed {
        builder: &mut builder,
        plan,
        depth: 0,
    };
    let value = seed.deserialize(&mut deserializer);
    value
        .and_then(|value| deserializer.end().map(|()| value))
        .map_err(|error| SyntaxError {
            line: error.line(),
            column: error.column(),
        })
}

/// Children gather on shared stacks, so that each container is allocated once, at its size.
#[derive(Default)]
struct Builder<'a> {
    items: Vec<Json<'a>>,
    members: Vec<Member<'a>>,
    section_values: usize,
}

impl Builder<'_> {
    fn is_full(&self) -> bool {
        self.section_values > limits::SECTION_VALUES
    }
}

struct Seed<'b, 'a> {
    builder: &'b mut Builder<'a>,
    plan: Plan,
    /// Levels below the start of the section.
    depth: usize,
}

impl<'a> Seed<'_, 'a> {
    fn child(&mut self, plan: Plan) -> Seed<'_, 'a> {
        let in_section = self.plan == Plan::Tree;
        Seed {
            builder: self.builder,
            plan,
            depth: if in_section { self.depth + 1 } else { 0 },
        }
    }

    fn keeps_children(&self) -> bool {
        self.plan != Plan::Tree || !self.builder.is_full()
    }
}

impl<'a> DeserializeSeed<'a> for Seed<'_, 'a> {
    type Value = Json<'a>;

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<Json<'a>, D::Error> {
        self.builder.section_values = match self.depth {
            0 => 1,
            limits::DEPTH.. => limits::SECTION_VALUES + 1,
            _ => self.builder.section_values + 1,
        };
        if self.builder.is_full() {
            // Skipping does not recurse, so any depth is safe.
            return deserializer
                .deserialize_ignored_any(IgnoredAny)
                .map(|_| Json::Excess);
        }
        deserializer.deserialize_any(self)
    }
}

impl<'a> Visitor<'a> for Seed<'_, 'a> {
    type Value = Json<'a>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Json<'a>, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Json<'a>, E> {
        Ok(Json::Flag(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Json<'a>, E> {
        Ok(Json::Int(number))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Json<'a>, E> {
        Ok(i64::try_from(number).map_or(Json::Float(number as f64), Json::Int))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Json<'a>, E> {
        // Kubernetes takes 3.0 for the integer 3.
        let is_whole = number.fract() == 0.0 && number.abs() < 9e15;
        Ok(if is_whole {
            Json::Int(number as i64)
        } else {
            Json::Float(number)
        })
    }

    fn visit_borrowed_str<E>(self, text: &'a str) -> Result<Json<'a>, E> {
        Ok(text.into())
    }

    fn visit_str<E>(self, text: &str) -> Result<Json<'a>, E> {
        Ok(text.to_owned().into())
    }

    fn visit_seq<A: SeqAccess<'a>>(mut self, mut list: A) -> Result<Json<'a>, A::Error> {
        // A list where the plan expects a map is malformed, but must stay within the limits.
        self.plan = Plan::Tree;
        let start = self.builder.items.len();
        while let Some(item) = list.next_element_seed(self.child(Plan::Tree))? {
            if self.keeps_children() {
                self.builder.items.push(item);
            }
        }
        let is_whole = self.keeps_children();
        let items = self.builder.items.drain(start..);
        Ok(if is_whole {
            Json::List(items.collect())
        } else {
            Json::Excess
        })
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Json<'a>, A::Error> {
        let start = self.builder.members.len();
        while let Some(key) = map.next_key_seed(Key)? {
            let value = match self.plan.for_member(&key) {
                Some(plan) => map.next_value_seed(self.child(plan))?,
                None => Json::Raw(map.next_value()?),
            };
            if self.keeps_children() {
                self.builder.members.push((key, value));
            }
        }
        let is_whole = self.keeps_children();
        let members = self.builder.members.drain(start..);
        if !is_whole {
            return Ok(Json::Excess);
        }
        // Kubewarden sends sorted keys.
        if members.as_slice().is_sorted_by(|a, b| a.0 < b.0) {
            return Ok(Json::Map(members.collect()));
        }
        Ok(sorted_map(members.collect()))
    }
}

struct Key;

impl<'a> DeserializeSeed<'a> for Key {
    type Value = Cow<'a, str>;

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<Cow<'a, str>, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl<'a> Visitor<'a> for Key {
    type Value = Cow<'a, str>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a key")
    }

    fn visit_borrowed_str<E>(self, key: &'a str) -> Result<Cow<'a, str>, E> {
        Ok(key.into())
    }

    fn visit_str<E>(self, key: &str) -> Result<Cow<'a, str>, E> {
        Ok(key.to_owned().into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tree;

    #[test]
    fn keys_are_sorted_and_the_last_duplicate_wins() {
        let value = tree(r#"{"b":1,"a":2,"b":3.0}"#);
        assert_eq!(value.to_json(), r#"{"a":2,"b":3}"#);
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
