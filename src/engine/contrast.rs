//! How the two sides of one input differ.

use std::ptr;
use std::rc::Rc;

use super::{Certainty, Input};
use crate::json::{Json, diff};
use crate::limits;
use crate::text::clip;

const VALUE_CHARS: usize = 72;

pub struct Field {
    pub path: String,
    /// `old -> new`, for a printable input.
    pub values: Option<String>,
}

#[derive(Clone)]
pub struct Contrast {
    /// Set if the input weighs its values.
    pub certainty: Option<Certainty>,
    pub fields: Rc<[Field]>,
}

/// The contrasts of one forecast.
#[derive(Default)]
pub struct Contrasts<'p, 'a> {
    /// The last one at each position. Pools often share a large input, such as the pod
    /// template or an inherited block, and it is then compared once.
    recent: Vec<Option<([&'p Input<'a>; 2], Contrast)>>,
    path_bytes: usize,
}

impl<'p, 'a> Contrasts<'p, 'a> {
    /// None if the sides mean the same. `position` is the input's in its pool.
    pub fn of(
        &mut self,
        position: usize,
        old: &'p Input<'a>,
        new: &'p Input<'a>,
    ) -> Option<Contrast> {
        let has_room = self.path_bytes < limits::FORECAST_PATH_BYTES;
        let contrast = match self.recent.get(position) {
            Some(Some(([before, after], contrast)))
                if has_room && is_shared(before, old) && is_shared(after, new) =>
            {
                contrast.clone()
            }
            _ => contrast(old, new, has_room)?,
        };
        let paths = contrast.fields.iter().map(|field| field.path.len());
        self.path_bytes += paths.sum::<usize>();
        if self.recent.len() <= position {
            self.recent.resize(position + 1, None);
        }
        *self.recent.get_mut(position)? = Some(([old, new], contrast.clone()));
        Some(contrast)
    }
}

/// Whether the inputs agree in all that [`contrast`] reads. A false no only costs time.
fn is_shared<'a>(one: &Input<'a>, other: &Input<'a>) -> bool {
    let functions = |input: &Input<'a>| {
        (
            input.normalise as usize,
            input.weigh.map(|weigh| weigh as usize),
        )
    };
    one.value.is_clone_of(&other.value)
        && ptr::eq(one.path, other.path)
        && ptr::eq(one.printable, other.printable)
        && (&one.scope, one.source) == (&other.scope, other.source)
        && functions(one) == functions(other)
}

fn contrast<'a>(old: &Input<'a>, new: &Input<'a>, is_detailed: bool) -> Option<Contrast> {
    if old.value == new.value {
        return None;
    }
    let (before, after) = (old.normal(), new.normal());
    if before == after {
        return None;
    }
    let certainty = match new.weigh {
        Some(weigh) => Some(weigh(&before, &after)?),
        None => None,
    };
    let field = |path: String, before: &Json<'_>, after: &Json<'_>| {
        let is_printable = new.printable.iter().any(|ending| path.ends_with(ending));
        let values = is_printable.then(|| Some(show(before)? + " -> " + &show(after)?));
        let values = values.flatten();
        Field { path, values }
    };
    let path = path(old, new);
    let fields = if !before.is_container() && !after.is_container() {
        // People know the value as they wrote it: 1.33.1, of which only 1.33 is compared.
        vec![field(path, &old.value, &new.value)]
    } else if is_detailed {
        let differences = diff(&path, &before, &after).into_iter();
        differences
            .map(|found| field(found.path, &found.old, &found.new))
            .collect()
    } else {
        vec![Field { path, values: None }]
    };
    let fields = fields.into();
    Some(Contrast { certainty, fields })
}

fn path<'a>(old: &Input<'a>, new: &Input<'a>) -> String {
    // Of an inherited value and the pool's own, the latter is the one that was edited.
    let scopes = [old, new].into_iter().flat_map(|input| &input.scope);
    match (scopes.max_by_key(|scope| scope.len()), new.source) {
        (_, Some(source)) => source.to_owned(),
        (Some(scope), _) => [scope, ".", new.path].concat(),
        (None, _) => new.path.to_owned(),
    }
}

fn show(value: &Json<'_>) -> Option<String> {
    match value {
        Json::Null => Some("(unset)".to_owned()),
        Json::Text(text) if text.is_empty() => Some("(empty)".to_owned()),
        Json::Text(text) => Some(clip(text, VALUE_CHARS).into_owned()),
        Json::Flag(_) | Json::Int(_) | Json::Float(_) => Some(value.to_json()),
        _ => None,
    }
}
