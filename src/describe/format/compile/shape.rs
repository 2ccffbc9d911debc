//! Gathers the written and the implied types of a kind into one [`Shape`].

use super::{Compiled, Compiler};
use crate::base::held::Held;
use crate::base::limits;
use crate::base::problem::Problem;
use crate::describe::format::spec::ValueType;
use crate::json::path::{Step, member_path};
use crate::json::shape::Shape;

impl Compiler<'_> {
    pub(super) fn written_shape(&mut self, at: &str) -> Compiled<()> {
        self.within_limit(self.spec.shape.len(), limits::DECLARED_ROWS, "entries", at)?;
        for (text, value_type) in &self.spec.shape {
            let at = &member_path(at, text);
            let place = self.parse_place(text, at)?;
            if place.is_in_item || matches!(place.path.key(0), "" | "metadata") {
                return Err(Problem::at(
                    at,
                    "must start at the object, outside metadata",
                ));
            }
            self.require_shape(&place.path.0, shape_of(*value_type), at)?;
        }
        Ok(())
    }

    pub(super) fn require_shape(&mut self, steps: &[Step], leaf: Shape, at: &str) -> Compiled<()> {
        let nest = |inner, step: &Step| match step {
            Step::Key(key) => Some(Shape::Fields(vec![(key.clone(), inner)].into())),
            Step::EachItem => Some(Shape::List(shared(inner))),
            Step::Named(_) | Step::Index(_) => None,
        };
        let required = steps.iter().rev().try_fold(leaf, nest);
        let required = required.ok_or_else(|| Problem::at(at, "cannot name one item of a list"))?;
        let merged = merged(&self.sections, &required);
        self.sections = merged.ok_or_else(|| {
            Problem::at(at, "needs another type than the kind gives it elsewhere")
        })?;
        Ok(())
    }
}

pub fn shared(shape: Shape) -> Held<Shape> {
    Held::Shared(shape.into())
}

fn shape_of(value_type: ValueType) -> Shape {
    match value_type {
        ValueType::Any => Shape::Any,
        ValueType::String => Shape::Text,
        ValueType::Integer => Shape::Int,
        ValueType::Boolean => Shape::Flag,
        ValueType::List => Shape::List(shared(Shape::Any)),
        ValueType::Map => Shape::MAP,
        ValueType::StringList => Shape::TEXTS,
        ValueType::StringMap => Shape::TEXT_MAP,
    }
}

/// The shape that requires both, if there is one.
fn merged(one: &Shape, other: &Shape) -> Option<Shape> {
    Some(match (one, other) {
        (Shape::Any, shape) | (shape, Shape::Any) => shape.clone(),
        _ if one == other => one.clone(),
        (Shape::Inherited(one), Shape::Inherited(other)) => {
            Shape::Inherited(shared(merged(one, other)?))
        }
        (Shape::Inherited(inner), shape) | (shape, Shape::Inherited(inner)) => {
            Shape::Inherited(shared(merged(inner, shape)?))
        }
        (Shape::List(one), Shape::List(other)) => Shape::List(shared(merged(one, other)?)),
        (Shape::Pools(key, one), Shape::List(other))
        | (Shape::List(one), Shape::Pools(key, other)) => {
            Shape::Pools(key.clone(), shared(merged(one, other)?))
        }
        (Shape::Fields(one), Shape::Fields(other)) => {
            let mut fields = one.to_vec();
            for (key, shape) in other.iter() {
                let position = fields.partition_point(|(known, _)| **known < **key);
                match fields.get_mut(position).filter(|(known, _)| known == key) {
                    Some((_, known)) => *known = merged(known, shape)?,
                    None => fields.insert(position, (key.clone(), shape.clone())),
                }
            }
            Shape::Fields(fields.into())
        }
        _ => return None,
    })
}
