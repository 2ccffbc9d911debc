//! Reads one value whole, within the limits of a section.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use crate::{Json, Member, are_sorted, limits, sorted_map};

/// It is [`Json::Excess`] if it is past the limits.
pub struct Section<'a>(pub Json<'a>);

impl<'a> Deserialize<'a> for Section<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        let builder = &mut Builder::default();
        let seed = Seed { builder, depth: 0 };
        seed.deserialize(deserializer).map(Section)
    }
}

/// Children gather on shared stacks, so that each container is allocated once, at its size.
#[derive(Default)]
struct Builder<'a> {
    items: Vec<Json<'a>>,
    members: Vec<Member<'a>>,
    values: usize,
}

impl Builder<'_> {
    fn is_full(&self) -> bool {
        self.values > limits::SECTION_VALUES
    }
}

struct Seed<'b, 'a> {
    builder: &'b mut Builder<'a>,
    /// Levels below the start of the section.
    depth: usize,
}

impl<'a> Seed<'_, 'a> {
    fn child(&mut self) -> Seed<'_, 'a> {
        Seed {
            builder: self.builder,
            depth: self.depth + 1,
        }
    }
}

impl<'a> DeserializeSeed<'a> for Seed<'_, 'a> {
    type Value = Json<'a>;

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<Json<'a>, D::Error> {
        self.builder.values = match self.depth {
            limits::DEPTH.. => limits::SECTION_VALUES + 1,
            _ => self.builder.values + 1,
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
        let start = self.builder.items.len();
        while let Some(item) = list.next_element_seed(self.child())? {
            if !self.builder.is_full() {
                self.builder.items.push(item);
            }
        }
        let is_whole = !self.builder.is_full();
        let items = self.builder.items.drain(start..);
        Ok(if is_whole {
            Json::List(items.collect())
        } else {
            Json::Excess
        })
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Json<'a>, A::Error> {
        let start = self.builder.members.len();
        while let Some(Key(key)) = map.next_key()? {
            let value = map.next_value_seed(self.child())?;
            if !self.builder.is_full() {
                self.builder.members.push((key, value));
            }
        }
        let is_whole = !self.builder.is_full();
        let members = self.builder.members.drain(start..);
        if !is_whole {
            return Ok(Json::Excess);
        }
        if are_sorted(members.as_slice()) {
            return Ok(Json::Map(members.collect()));
        }
        Ok(sorted_map(members.collect()))
    }
}

/// A map's key, which is borrowed unless it has an escape.
pub struct Key<'a>(pub Cow<'a, str>);

impl<'a> Deserialize<'a> for Key<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_str(KeyVisitor).map(Key)
    }
}

struct KeyVisitor;

impl<'a> Visitor<'a> for KeyVisitor {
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
