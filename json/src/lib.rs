//! A JSON tree that borrows from the request and is cheap to clone.
//!
//! `serde_json` does the parsing. Its own `Value` would copy every string, and could not leave
//! the parts that no rule reads as they came.
//!
//! A request spends most of its time on reading, comparing and digesting JSON. This is a crate of
//! its own so that the wasm module can have that code optimised for speed, and the rest for size.

// Kubewarden turns a panic into a denial that `failurePolicy` does not rescue.
#![deny(
    clippy::expect_used,
    clippy::indexing_slicing,
    clippy::panic,
    clippy::string_slice,
    clippy::todo,
    clippy::unimplemented,
    clippy::unreachable,
    clippy::unwrap_used,
    unsafe_code
)]

pub mod diff;
pub mod digest;
pub mod held;
pub mod limits;
mod parse;
pub mod path;
pub mod rewrite;
mod section;
pub mod text;
mod write;

use std::borrow::Cow;
use std::rc::Rc;

pub use parse::{Plan, SyntaxError, parse};
use text::{are_equal, is_before};

pub type Member<'a> = (Cow<'a, str>, Json<'a>);

#[derive(Clone, Debug, Default)]
pub enum Json<'a> {
    #[default]
    Null,
    Flag(bool),
    Int(i64),
    Float(f64),
    Text(Cow<'a, str>),
    List(Rc<[Json<'a>]>),
    /// Sorted by key, each key once.
    Map(Rc<[Member<'a>]>),
    /// Not read, and written back byte for byte.
    Raw(&'a str),
    /// Stands for a section that is past the limits.
    Excess,
}

pub const NULL: &Json<'static> = &Json::Null;

/// No reader fails: a value that is missing or of another type reads as null or empty. The policy
/// reports wrong types before any rule runs.
impl<'a> Json<'a> {
    pub fn map(members: impl IntoIterator<Item = Member<'a>>) -> Self {
        sorted_map(members.into_iter().collect())
    }

    pub fn single(key: &'a str, value: impl Into<Json<'a>>) -> Self {
        Json::Map(Rc::new([(key.into(), value.into())]))
    }

    pub fn list(items: impl IntoIterator<Item = Json<'a>>) -> Self {
        Json::List(items.into_iter().collect::<Vec<_>>().into())
    }

    pub fn get(&self, key: &str) -> &Json<'a> {
        let members = self.members();
        // Equality looks at the lengths first, which beats ordering on the usual small map.
        let member = if members.len() <= 24 {
            members.iter().find(|(name, _)| are_equal(name, key))
        } else {
            let position = members.binary_search_by(|(name, _)| name.as_ref().cmp(key));
            position.ok().and_then(|position| members.get(position))
        };
        member.map_or(NULL, |(_, value)| value)
    }

    /// Follows a dotted path.
    pub fn at(&self, path: &str) -> &Json<'a> {
        let (mut value, mut rest) = (self, path);
        while let Some(dot) = rest.bytes().position(|byte| byte == b'.') {
            value = value.get(rest.get(..dot).unwrap_or_default());
            if value.is_null() {
                return NULL;
            }
            rest = rest.get(dot + 1..).unwrap_or_default();
        }
        value.get(rest)
    }

    pub fn members(&self) -> &[Member<'a>] {
        match self {
            Json::Map(members) => members,
            _ => &[],
        }
    }

    pub fn items(&self) -> &[Json<'a>] {
        match self {
            Json::List(items) => items,
            _ => &[],
        }
    }

    pub fn text(&self) -> &str {
        match self {
            Json::Text(text) => text,
            _ => "",
        }
    }

    pub fn int(&self) -> Option<i64> {
        match self {
            Json::Int(number) => Some(*number),
            _ => None,
        }
    }

    pub fn count(&self) -> Option<u64> {
        self.int().and_then(|number| number.try_into().ok())
    }

    pub fn name(&self) -> &str {
        self.get("name").text()
    }

    /// The list item with this `name`.
    pub fn named(&self, name: &str) -> &Json<'a> {
        let mut items = self.items().iter();
        items
            .find(|item| are_equal(item.name(), name))
            .unwrap_or(NULL)
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Json::Null)
    }

    pub fn is_set(&self) -> bool {
        !self.is_null()
    }

    pub fn is_true(&self) -> bool {
        matches!(self, Json::Flag(true))
    }

    pub fn is_container(&self) -> bool {
        matches!(self, Json::List(_) | Json::Map(_))
    }

    /// Whether there is an empty string in it, at any depth.
    pub fn has_empty_text(&self) -> bool {
        match self {
            Json::Text(text) => text.is_empty(),
            Json::List(items) => items.iter().any(Json::has_empty_text),
            Json::Map(members) => members.iter().any(|(_, value)| value.has_empty_text()),
            _ => false,
        }
    }

    /// Whether this list holds the string.
    pub fn holds(&self, text: &str) -> bool {
        self.items().iter().any(|item| item.text() == text)
    }
}

/// Of equal keys the last one wins, as in Kubernetes.
fn sorted_map(mut members: Vec<Member<'_>>) -> Json<'_> {
    if !are_sorted(&members) {
        members.reverse();
        members.sort_by(|left, right| left.0.cmp(&right.0));
        members.dedup_by(|later, kept| later.0 == kept.0);
    }
    Json::Map(members.into())
}

/// Kubewarden sends sorted keys, so they mostly are.
fn are_sorted(members: &[Member<'_>]) -> bool {
    members.is_sorted_by(|left, right| is_before(&left.0, &right.0))
}

impl PartialEq for Json<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Json::Null, Json::Null) => true,
            (Json::Flag(left), Json::Flag(right)) => left == right,
            (Json::Int(left), Json::Int(right)) => left == right,
            (Json::Float(left), Json::Float(right)) => left == right,
            (Json::Text(left), Json::Text(right)) => are_equal(left, right),
            (Json::List(left), Json::List(right)) => Rc::ptr_eq(left, right) || left == right,
            (Json::Map(left), Json::Map(right)) => {
                let mut pairs = left.iter().zip(right.iter());
                Rc::ptr_eq(left, right)
                    || (left.len() == right.len()
                        && pairs
                            .all(|(one, other)| are_equal(&one.0, &other.0) && one.1 == other.1))
            }
            (Json::Raw(left), Json::Raw(right)) => are_equal(left, right),
            _ => false,
        }
    }
}

impl<'a> From<&'a str> for Json<'a> {
    fn from(text: &'a str) -> Self {
        Json::Text(text.into())
    }
}

impl From<String> for Json<'_> {
    fn from(text: String) -> Self {
        Json::Text(text.into())
    }
}

#[cfg(test)]
fn tree(text: &str) -> Json<'_> {
    parse(text, Plan::Tree).unwrap()
}
