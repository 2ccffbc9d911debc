//! A JSON tree that borrows from the request and is cheap to clone.
//!
//! `serde_json` does the parsing. Its own `Value` would copy every string, and could not leave
//! the parts that no rule reads as they came.

mod diff;
mod parse;
pub mod quantities;
mod raw;
mod rewrite;
mod shape;
mod share;
mod words;
mod write;

use std::borrow::Cow;
use std::rc::Rc;

pub use diff::{diff, member_path};
pub use parse::{Plan, parse};
pub use raw::Raw;
pub use rewrite::Amendment;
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
    Raw(Raw<'a>),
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

    #[inline(never)]
    pub fn single(key: &'a str, value: impl Into<Json<'a>>) -> Self {
        Json::Map(Rc::new([(key.into(), value.into())]))
    }

    pub fn list(items: impl IntoIterator<Item = Json<'a>>) -> Self {
        Json::List(items.into_iter().collect::<Vec<_>>().into())
    }

    #[inline(never)]
    pub fn get(&self, key: &str) -> &Json<'a> {
        let members = self.members();
        // Equality looks at the lengths first, which beats ordering on the usual small map.
        if members.len() > 24 {
            return search(members, key);
        }
        for (name, value) in members {
            if words::same(name, key) {
                return value;
            }
        }
        NULL
    }

    /// Follows a dotted path.
    #[inline(never)]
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

    #[inline(always)]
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
}

fn search<'m, 'a>(members: &'m [Member<'a>], key: &str) -> &'m Json<'a> {
    let position = members.partition_point(|(name, _)| words::precedes(name, key));
    let member = members.get(position);
    let member = member.filter(|(name, _)| words::same(name, key));
    member.map_or(NULL, |(_, value)| value)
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
            (Json::Text(left), Json::Text(right)) => words::same(left, right),
            (Json::List(left), Json::List(right)) => Rc::ptr_eq(left, right) || left == right,
            (Json::Map(left), Json::Map(right)) => {
                Rc::ptr_eq(left, right) || same_members(left, right)
            }
            (Json::Raw(left), Json::Raw(right)) => words::same(left.get(), right.get()),
            _ => false,
        }
    }
}

fn same_members<'a>(left: &[Member<'a>], right: &[Member<'a>]) -> bool {
    let mut pairs = left.iter().zip(right);
    left.len() == right.len()
        && pairs.all(|(left, right)| words::same(&left.0, &right.0) && left.1 == right.1)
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
