//! Reads serde types from a [`Json`]. Unlike `serde_json`, it names the path of each problem,
//! goes on after an unknown key, and never quotes a value.

use std::cell::RefCell;
use std::fmt;

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Visitor};

use super::path::{item_path, member_path};
use super::shape::ShapeError;
use super::{Json, Member};
use crate::base::problem::Problem;
use crate::base::unknown_name::UnknownName;

/// The value at `path`, as far as it can be read. All that is wrong is added to `problems`.
pub fn read<T: DeserializeOwned>(
    value: &Json<'_>,
    path: &str,
    problems: &mut Vec<Problem>,
) -> Option<T> {
    let found = RefCell::default();
    let reader = Reader {
        value,
        path: path.to_owned(),
        problems: &found,
    };
    let result = T::deserialize(reader);
    problems.extend(found.into_inner());
    result.ok()
}

/// For `deserialize_with`: a problem in this field does not hide those of its neighbours.
pub fn on_its_own<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: de::Deserializer<'de>,
    T: de::Deserialize<'de> + Default,
{
    Ok(T::deserialize(deserializer).unwrap_or_default())
}

/// `None` if it is among the problems already. Derived readers pass an error on in hundreds of
/// places, and each of those is less code for a pointer than for the mistake itself.
#[derive(Debug)]
struct Error(Option<Box<Mistake>>);

const RECORDED: Error = Error(None);

#[derive(Debug)]
enum Mistake {
    /// Continues the path of the value that is being read.
    Wrong(String),
    Unknown(UnknownName),
}

impl Error {
    fn wrong(rest: String) -> Self {
        Error(Some(Box::new(Mistake::Wrong(rest))))
    }

    fn unknown(name: UnknownName) -> Self {
        Error(Some(Box::new(Mistake::Unknown(name))))
    }
}

impl de::Error for Error {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Error::wrong(message.to_string())
    }

    fn invalid_type(_: de::Unexpected<'_>, expected: &dyn de::Expected) -> Self {
        Error::wrong(format!("must be {expected}"))
    }

    fn invalid_value(_: de::Unexpected<'_>, expected: &dyn de::Expected) -> Self {
        Error::wrong(format!("must be {expected}"))
    }

    fn unknown_variant(variant: &str, valid: &'static [&'static str]) -> Self {
        Error::unknown(UnknownName::of_value("value", variant, valid))
    }

    fn unknown_field(field: &str, valid: &'static [&'static str]) -> Self {
        Error::unknown(UnknownName::new("key", field, valid))
    }

    fn missing_field(field: &'static str) -> Self {
        Error::wrong(format!("needs the key {field}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("the settings are invalid")
    }
}

impl std::error::Error for Error {}

#[derive(Clone)]
struct Reader<'r, 'a> {
    value: &'r Json<'a>,
    path: String,
    problems: &'r RefCell<Vec<Problem>>,
}

impl<'r, 'a> Reader<'r, 'a> {
    fn child(&self, value: &'r Json<'a>, path: String) -> Self {
        Reader {
            value,
            path,
            problems: self.problems,
        }
    }

    /// `path` is this value's own, or that of one of its keys.
    fn record(&self, path: &str, error: Error) -> Error {
        if let Error(Some(mistake)) = error {
            self.problems.borrow_mut().push(match *mistake {
                Mistake::Wrong(rest) => Problem::at(path, rest),
                Mistake::Unknown(name) => Problem::within(&self.path, path, name),
            });
        }
        RECORDED
    }

    fn recording<T>(&self, result: Result<T, Error>) -> Result<T, Error> {
        result.map_err(|error| self.record(&self.path, error))
    }

    /// serde's own words for what it expected are Rust's type names.
    fn mismatch(&self, expected: &str) -> Error {
        let rest = match self.value {
            Json::Excess => ShapeError::excess().problem,
            _ => format!("must be {expected}"),
        };
        self.record(&self.path, Error::wrong(rest))
    }

    /// Records the unknown keys. A key without a value counts as absent, since YAML makes those
    /// so easily.
    fn fields(&self, keys: &'static [&'static str]) -> Result<Members<'r, 'a>, Error> {
        let Json::Map(members) = self.value else {
            return Err(self.mismatch("a map"));
        };
        let mut known = Vec::new();
        for member @ (key, value) in members.iter() {
            if !keys.contains(&key.as_ref()) {
                let unknown = de::Error::unknown_field(key, keys);
                self.record(&member_path(&self.path, key), unknown);
            } else if value.is_set() {
                known.push(member);
            }
        }
        Ok(self.members(known))
    }

    fn word(&self, words: &[&str]) -> Result<&'r str, Error> {
        match self.value {
            Json::Text(word) => Ok(word),
            _ => Err(self.mismatch(&format!("one of {}", words.join(", ")))),
        }
    }

    fn members(&self, members: Vec<&'r Member<'a>>) -> Members<'r, 'a> {
        Members {
            map: self.clone(),
            members: members.into_iter(),
            next_value: None,
        }
    }
}

impl<'de> de::Deserializer<'de> for Reader<'_, '_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.recording(match self.value {
            Json::Null => visitor.visit_unit(),
            Json::Flag(flag) => visitor.visit_bool(*flag),
            Json::Int(number) => visitor.visit_i64(*number),
            Json::Float(number) => visitor.visit_f64(*number),
            Json::Text(text) => visitor.visit_str(text),
            Json::List(_) => visitor.visit_seq(Items(self.clone(), 0)),
            Json::Map(members) => visitor.visit_map(self.members(members.iter().collect())),
            Json::Raw(_) | Json::Excess => Err(Error::wrong(ShapeError::excess().problem)),
        })
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.value {
            Json::Null => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.value {
            Json::Flag(flag) => self.recording(visitor.visit_bool(*flag)),
            _ => Err(self.mismatch("true or false")),
        }
    }

    fn deserialize_i64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.value {
            Json::Int(number) => self.recording(visitor.visit_i64(*number)),
            _ => Err(self.mismatch("an integer")),
        }
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.value {
            Json::Int(number @ 0..) => self.recording(visitor.visit_i64(*number)),
            _ => Err(self.mismatch("an integer of 0 or more")),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.value {
            Json::Text(text) => self.recording(visitor.visit_str(text)),
            Json::Flag(_) | Json::Int(_) | Json::Float(_) => {
                Err(self.mismatch("a string; put it in quotes"))
            }
            _ => Err(self.mismatch("a string")),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.value {
            Json::List(_) => self.recording(visitor.visit_seq(Items(self.clone(), 0))),
            _ => Err(self.mismatch("a list")),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        keys: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.recording(visitor.visit_map(self.fields(keys)?))
    }

    /// Every enum of the settings is a choice of words.
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        words: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.recording(visitor.visit_enum(StrDeserializer::new(self.word(words)?)))
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i128 u8 u16 u32 u128 f32 f64 char str bytes byte_buf unit unit_struct
        newtype_struct tuple tuple_struct map identifier ignored_any
    }
}

/// A list, and the position of its next item.
struct Items<'r, 'a>(Reader<'r, 'a>, usize);

impl<'de> de::SeqAccess<'de> for Items<'_, '_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        let Items(list, position) = self;
        let Some(item) = list.value.items().get(*position) else {
            return Ok(None);
        };
        let item = list.child(item, item_path(&list.path, *position));
        *position += 1;
        seed.deserialize(item).map(Some)
    }
}

struct Members<'r, 'a> {
    map: Reader<'r, 'a>,
    members: std::vec::IntoIter<&'r Member<'a>>,
    next_value: Option<Reader<'r, 'a>>,
}

impl<'de> de::MapAccess<'de> for Members<'_, '_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        let Some((key, value)) = self.members.next() else {
            return Ok(None);
        };
        let path = member_path(&self.map.path, key);
        let key = seed.deserialize(StrDeserializer::new(key));
        let key = key.map_err(|error| self.map.record(&path, error))?;
        self.next_value = Some(self.map.child(value, path));
        Ok(Some(key))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(self.next_value.take().ok_or(RECORDED)?)
    }
}
