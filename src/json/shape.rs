//! The types that a kind's rules rely on. Null fits every shape, and unlisted fields are free.

use super::Json;
use super::path::{continued_path, item_path, member_path};
use crate::base::held::{Held, List, Text};
use crate::base::limits;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    Any,
    Text,
    Int,
    Flag,
    List(Held<Shape>),
    MapOf(Held<Shape>),
    Fields(List<Field>),
    /// A list of pools, each with a name of its own at this key.
    Pools(Text, Held<Shape>),
    /// A block that every pool can inherit, and so must be small.
    Inherited(Held<Shape>),
}

pub type Field = (Text, Shape);

/// Why an object cannot be judged.
pub struct ShapeError {
    pub path: String,
    pub problem: String,
}

impl ShapeError {
    pub fn new(path: &str, problem: impl Into<String>) -> Self {
        ShapeError {
            path: path.to_owned(),
            problem: problem.into(),
        }
    }

    pub fn excess() -> Self {
        let (bytes, values, depth) = (limits::SECTION_BYTES, limits::SECTION_VALUES, limits::DEPTH);
        let mebibytes = bytes >> 20;
        let problem =
            format!("is past the limit of {mebibytes} MiB, {values} values or {depth} levels");
        ShapeError::new("", problem)
    }

    pub fn past(limit: usize, unit: &str) -> Self {
        ShapeError::new("", format!("is past the limit of {limit} {unit}"))
    }

    /// The same error, seen from the value that holds `parent`.
    pub fn under(mut self, parent: &str) -> Self {
        self.path = continued_path(parent, &self.path);
        self
    }
}

pub const fn field(key: &'static str, shape: Shape) -> Field {
    (Held::Static(key), shape)
}

impl Shape {
    pub const MAP: Shape = Shape::Fields(Held::Static(&[]));
    pub const TEXTS: Shape = Shape::List(Held::Static(&Shape::Text));
    pub const TEXT_MAP: Shape = Shape::MapOf(Held::Static(&Shape::Text));

    /// The path of an error is relative to `value`.
    pub fn check(&self, value: &Json<'_>) -> Result<(), ShapeError> {
        let member = |key: &str, shape: &Shape, value| {
            let result = shape.check(value);
            result.map_err(|error| error.under(&member_path("", key)))
        };
        match (self, value) {
            (_, Json::Excess) => Err(ShapeError::excess()),
            (_, Json::Null)
            | (Shape::Any, _)
            | (Shape::Text, Json::Text(_))
            | (Shape::Int, Json::Int(_))
            | (Shape::Flag, Json::Flag(_)) => Ok(()),
            (Shape::Fields(fields), Json::Map(_)) => fields
                .iter()
                .try_for_each(|(key, shape)| member(key, shape, value.get(key))),
            (Shape::List(_) | Shape::MapOf(_), _) if entries(value) > limits::ENTRIES => {
                Err(ShapeError::past(limits::ENTRIES, "entries"))
            }
            (Shape::MapOf(shape), Json::Map(members)) => members
                .iter()
                .try_for_each(|(key, value)| member(key, shape, value)),
            (Shape::List(shape), Json::List(items)) => {
                items.iter().enumerate().try_for_each(|(index, item)| {
                    let result = shape.check(item);
                    result.map_err(|error| error.under(&item_path("", index)))
                })
            }
            (Shape::Pools(..), _) if value.items().len() > limits::POOLS => {
                Err(ShapeError::past(limits::POOLS, "pools"))
            }
            (Shape::Pools(name_key, shape), _) => {
                Shape::List(shape.clone()).check(value)?;
                check_pool_names(value.items().iter().map(|pool| pool.get(name_key).text()))
            }
            (Shape::Inherited(shape), _) => inherited(value).and_then(|()| shape.check(value)),
            (Shape::Text, _) => Err(ShapeError::new("", "must be a string")),
            (Shape::Int, _) => Err(ShapeError::new("", "must be an integer")),
            (Shape::Flag, _) => Err(ShapeError::new("", "must be true or false")),
            (Shape::List(_), _) => Err(ShapeError::new("", "must be a list")),
            (Shape::Fields(_) | Shape::MapOf(_), _) => Err(ShapeError::new("", "must be a map")),
        }
    }
}

fn entries(value: &Json<'_>) -> usize {
    value.items().len() + value.members().len()
}

fn inherited(block: &Json<'_>) -> Result<(), ShapeError> {
    if block.to_json().len() > limits::INHERITED_BYTES {
        return Err(ShapeError::past(limits::INHERITED_BYTES, "bytes"));
    }
    let mut values = vec![block];
    for visited in 0..limits::INHERITED_VALUES {
        let Some(&value) = values.get(visited) else {
            break;
        };
        if value.text().len() > limits::INHERITED_TEXT_BYTES {
            return Err(ShapeError::past(
                limits::INHERITED_TEXT_BYTES,
                "bytes in a string",
            ));
        }
        values.extend(value.items());
        values.extend(value.members().iter().map(|(_, member)| member));
    }
    if values.len() > limits::INHERITED_VALUES {
        return Err(ShapeError::past(limits::INHERITED_VALUES, "values"));
    }
    Ok(())
}

/// These names go into the hash annotation, whose separators they must not hold.
pub fn is_pool_name(name: &str) -> bool {
    (1..=63).contains(&name.len()) && !name.contains([',', '='])
}

fn check_pool_names<'n>(mut names: impl Iterator<Item = &'n str>) -> Result<(), ShapeError> {
    let mut seen = std::collections::BTreeSet::new();
    if names.all(|name| is_pool_name(name) && seen.insert(name)) {
        return Ok(());
    }
    Err(ShapeError::new(
        "",
        "must give each pool a valid name of its own",
    ))
}
