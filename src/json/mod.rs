//! A JSON tree that borrows from the request and is cheap to clone.
//!
//! `serde_json` does the parsing. Its own `Value` would copy every string, and could not leave
//! the parts that no rule reads as they came.

mod diff;
mod parse;
mod shape;
mod write;

use std::borrow::Cow;
use std::rc::Rc;

use serde_json::value::RawValue;

pub use diff::{diff, member_path};
pub use parse::{Plan, parse};
pub use shape::{Misfit, Shape};

pub type Text<'a> = Cow<'a, str>;
pub type Member<'a> = (Text<'a>, Json<'a>);

#[derive(Clone, Debug, Default)]
pub enum Json<'a> {
    #[default]
    Null,
    Flag(bool),
    Int(i64),
    Float(f64),
    Text(Text<'a>),
    List(Rc<[Json<'a>]>),
    /// Sorted by key, each key once.
    Map(Rc<[Member<'a>]>),
    /// Not read, and written back byte for byte.
    Raw(&'a RawValue),
    /// Stands for a section that is past the limits.
    Excess,
}

pub const NULL: &Json<'static> = &Json::Null;

/// Readers are total: what is missing or of another type reads as null or empty.
/// [`Shape`] reports wrong types before any rule runs.
impl<'a> Json<'a> {
    pub fn map(members: impl IntoIterator<Item = Member<'a>>) -> Self {
        let mut members: Vec<_> = members.into_iter().collect();
        sort_members(&mut members);
        Json::Map(members.into())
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
            members.iter().find(|(name, _)| name == key)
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
        items.find(|item| item.name() == name).unwrap_or(NULL)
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

    /// Whether this list holds the string.
    pub fn holds(&self, text: &str) -> bool {
        self.items().iter().any(|item| item.text() == text)
    }

    /// A map with each member replaced; those that become null are dropped.
    pub fn rewrite(&self, mut member: impl FnMut(&str, &Json<'a>) -> Json<'a>) -> Json<'a> {
        self.rewrite_dyn(&mut member)
    }

    fn rewrite_dyn(&self, member: &mut dyn FnMut(&str, &Json<'a>) -> Json<'a>) -> Json<'a> {
        let Json::Map(members) = self else {
            return self.clone();
        };
        let mut kept = Vec::with_capacity(members.len());
        for (key, value) in members.iter() {
            let value = member(key, value);
            if value.is_set() {
                kept.push((key.clone(), value));
            }
        }
        Json::Map(kept.into())
    }

    /// A list with each item replaced.
    pub fn each(&self, item: &dyn Fn(&Json<'a>) -> Json<'a>) -> Json<'a> {
        match self {
            Json::List(items) => Json::List(items.iter().map(item).collect()),
            other => other.clone(),
        }
    }

    pub fn only(&self, keys: &[&str]) -> Json<'a> {
        self.rewrite(|key, value| value.when(keys.contains(&key)))
    }

    pub fn without(&self, keys: &[&str]) -> Json<'a> {
        self.rewrite(|key, value| value.when(!keys.contains(&key)))
    }

    /// This value if the condition holds, else null.
    pub fn when(&self, condition: bool) -> Json<'a> {
        if condition { self.clone() } else { Json::Null }
    }

    /// Null for a map without members. Unlike [`Json::pruned`], it keeps empty label values.
    pub fn unless_empty(&self) -> Json<'a> {
        self.when(!self.members().is_empty())
    }

    /// For a list whose order means nothing. Null if it is empty.
    pub fn sorted_by_name(&self) -> Json<'a> {
        let named = self
            .items()
            .iter()
            .map(|item| (item.name().to_owned().into(), item.pruned()));
        Json::list(
            Json::map(named)
                .members()
                .iter()
                .map(|(_, item)| item.clone()),
        )
        .pruned()
    }

    /// Without nulls, and without empty strings, lists and maps, at any depth. List items stay.
    pub fn pruned(&self) -> Json<'a> {
        match self {
            Json::Text(text) => self.when(!text.is_empty()),
            Json::List(items) if items.is_empty() => Json::Null,
            Json::List(_) => self.each(&Json::pruned),
            Json::Map(_) => self.rewrite(|_, value| value.pruned()).unless_empty(),
            other => other.clone(),
        }
    }
}

/// Sorts by key. Of equal keys the last one wins, as in Kubernetes.
fn sort_members(members: &mut Vec<Member<'_>>) {
    members.reverse();
    members.sort_by(|left, right| left.0.cmp(&right.0));
    members.dedup_by(|later, kept| later.0 == kept.0);
}

impl PartialEq for Json<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Json::Null, Json::Null) => true,
            (Json::Flag(left), Json::Flag(right)) => left == right,
            (Json::Int(left), Json::Int(right)) => left == right,
            (Json::Float(left), Json::Float(right)) => left == right,
            (Json::Text(left), Json::Text(right)) => left == right,
            (Json::List(left), Json::List(right)) => Rc::ptr_eq(left, right) || left == right,
            (Json::Map(left), Json::Map(right)) => Rc::ptr_eq(left, right) || left == right,
            (Json::Raw(left), Json::Raw(right)) => same_bytes(left.get(), right.get()),
            _ => false,
        }
    }
}

/// Compares a word at a time, where wasm's `memcmp` goes byte by byte.
fn same_bytes(left: &str, right: &str) -> bool {
    let (left_words, left_rest) = left.as_bytes().as_chunks::<8>();
    let (right_words, right_rest) = right.as_bytes().as_chunks::<8>();
    let mut words = left_words.iter().zip(right_words);
    left.len() == right.len()
        && left_rest == right_rest
        && words.all(|(left, right)| u64::from_ne_bytes(*left) == u64::from_ne_bytes(*right))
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
pub fn tree(text: &str) -> Json<'_> {
    parse(text, Plan::Tree).unwrap()
}
