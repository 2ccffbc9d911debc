//! The types that a kind's rules rely on. Null fits every shape, and unlisted fields are free.

use super::{Json, member_path};
use crate::limits;

pub enum Shape {
    Any,
    Text,
    Int,
    Flag,
    List(&'static Shape),
    MapOf(&'static Shape),
    Fields(&'static [(&'static str, Shape)]),
    /// A list of pools, each with a name of its own.
    Pools(&'static Shape),
    /// A block that is read once for each pool, and so must be small.
    Inherited(&'static Shape),
}

/// Why an object cannot be judged.
pub struct Misfit {
    pub path: String,
    pub problem: String,
}

impl Misfit {
    pub fn new(path: &str, problem: impl Into<String>) -> Self {
        Misfit {
            path: path.to_owned(),
            problem: problem.into(),
        }
    }

    pub fn excess() -> Self {
        let (bytes, values, depth) = (limits::SECTION_BYTES, limits::SECTION_VALUES, limits::DEPTH);
        let mebibytes = bytes >> 20;
        let problem =
            format!("is past the limit of {mebibytes} MiB, {values} values or {depth} levels");
        Misfit::new("", problem)
    }

    pub fn past(limit: usize, unit: &str) -> Self {
        Misfit::new("", format!("is past the limit of {limit} {unit}"))
    }

    pub fn under(mut self, parent: &str) -> Self {
        self.path.insert_str(0, parent);
        self
    }
}

impl Shape {
    pub const MAP: Shape = Shape::Fields(&[]);
    pub const TEXTS: Shape = Shape::List(&Shape::Text);
    pub const TEXT_MAP: Shape = Shape::MapOf(&Shape::Text);
    pub const REFERENCE: Shape = Shape::Fields(&[("name", Shape::Text)]);

    /// The path of a misfit is relative to `value`, and starts with its separator.
    pub fn check(&self, value: &Json<'_>) -> Result<(), Misfit> {
        let member = |key: &str, shape: &Shape, value| {
            let result = shape.check(value);
            result.map_err(|misfit| misfit.under(&member_path("", key)))
        };
        match (self, value) {
            (_, Json::Excess) => Err(Misfit::excess()),
            (_, Json::Null)
            | (Shape::Any, _)
            | (Shape::Text, Json::Text(_))
            | (Shape::Int, Json::Int(_))
            | (Shape::Flag, Json::Flag(_)) => Ok(()),
            (Shape::Fields(fields), Json::Map(_)) => fields
                .iter()
                .try_for_each(|(key, shape)| member(key, shape, value.get(key))),
            (Shape::List(_) | Shape::MapOf(_), _) if entries(value) > limits::ENTRIES => {
                Err(Misfit::past(limits::ENTRIES, "entries"))
            }
            (Shape::MapOf(shape), Json::Map(members)) => members
                .iter()
                .try_for_each(|(key, value)| member(key, shape, value)),
            (Shape::List(shape), Json::List(items)) => {
                items.iter().enumerate().try_for_each(|(index, item)| {
                    let result = shape.check(item);
                    result.map_err(|misfit| misfit.under(&format!("[{index}]")))
                })
            }
            (Shape::Pools(_), _) if value.items().len() > limits::POOLS => {
                Err(Misfit::past(limits::POOLS, "pools"))
            }
            (Shape::Pools(shape), _) => Shape::List(shape).check(value).and_then(|()| pools(value)),
            (Shape::Inherited(shape), _) => inherited(value).and_then(|()| shape.check(value)),
            (Shape::Text, _) => Err(Misfit::new("", "must be a string")),
            (Shape::Int, _) => Err(Misfit::new("", "must be an integer")),
            (Shape::Flag, _) => Err(Misfit::new("", "must be true or false")),
            (Shape::List(_), _) => Err(Misfit::new("", "must be a list")),
            (Shape::Fields(_) | Shape::MapOf(_), _) => Err(Misfit::new("", "must be a map")),
        }
    }
}

fn entries(value: &Json<'_>) -> usize {
    value.items().len() + value.members().len()
}

fn inherited(block: &Json<'_>) -> Result<(), Misfit> {
    if block.to_json().len() > limits::INHERITED_BYTES {
        return Err(Misfit::past(limits::INHERITED_BYTES, "bytes"));
    }
    let mut values = vec![block];
    for visited in 0..limits::INHERITED_VALUES {
        let Some(&value) = values.get(visited) else {
            break;
        };
        if value.text().len() > limits::INHERITED_TEXT_BYTES {
            return Err(Misfit::past(
                limits::INHERITED_TEXT_BYTES,
                "bytes in a string",
            ));
        }
        values.extend(value.items());
        values.extend(value.members().iter().map(|(_, member)| member));
    }
    if values.len() > limits::INHERITED_VALUES {
        return Err(Misfit::past(limits::INHERITED_VALUES, "values"));
    }
    Ok(())
}

fn pools(list: &Json<'_>) -> Result<(), Misfit> {
    // These names go into the hash annotation, whose separators they must not hold.
    let is_usable = |name: &&str| name.len() <= 63 && !name.contains([',', '=']);
    match list.by_name() {
        Some(pools) if pools.keys().all(is_usable) => Ok(()),
        _ => Err(Misfit::new(
            "",
            "must give each pool a valid name of its own",
        )),
    }
}
