//! How the two sides of one input differ.

use std::collections::BTreeMap;
use std::ptr;
use std::rc::Rc;

use crate::base::limits;
use crate::describe::format::model::{Row, Weigher};
use crate::describe::pool::{Cell, Pool, Value};
use crate::json::Json;
use crate::json::diff::{Difference, diff};
use crate::json::path::continued_path;
use crate::outcome::forecast::Certainty;

/// Two values of this length fit one warning beside a usual path.
const VALUE_CHARS: usize = 60;
/// What stays of a long value before the first difference, and of its end, where a tag is.
const CONTEXT_CHARS: usize = 20;

pub struct Field {
    pub path: String,
    /// `old -> new`, for a printable input.
    pub values: Option<String>,
}

/// The contrasts of one forecast.
#[derive(Default)]
pub struct Contrasts<'a> {
    /// Values that pools share are compared once.
    known: BTreeMap<Question<'a>, Option<Rc<Contrast>>>,
    path_bytes: usize,
}

/// All that a [`Contrast`] depends on.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Question<'a> {
    values: [*const Value<'a>; 2],
    weigher: Option<*const Weigher>,
    is_printable: bool,
}

/// How two values differ. The paths of its fields start at the values.
struct Contrast {
    certainty: Certainty,
    fields: Vec<Field>,
}

impl<'a> Contrasts<'a> {
    /// How sure the row's weigher is, and the fields that differ. `None` if nothing comes of it.
    pub fn of(
        &mut self,
        pool: &Pool<'a>,
        old: &Cell<'a>,
        new: &Cell<'a>,
    ) -> Option<(Certainty, Vec<Field>)> {
        let (row, before, after) = (new.row, &*old.forecast_value, &*new.forecast_value);
        if before.written.is_null() && after.written.is_null() {
            return None;
        }
        let has_room = self.path_bytes < limits::FORECAST_PATH_BYTES;
        let compare = || Contrast::of(row, before, after, has_room);
        let contrast = match Question::of(row, before, after) {
            Some(question) => self.known.entry(question).or_insert_with(compare).clone()?,
            None => compare()?,
        };
        let path = pool.edited_path(old, new);
        let is_whole = !before.normal().is_container() && !after.normal().is_container();
        let fields: Vec<_> = if is_whole || has_room {
            let fields = contrast.fields.iter();
            fields.map(|field| field.under(&path, row)).collect()
        } else {
            // The top level has no path.
            let path = if path.is_empty() {
                "*".to_owned()
            } else {
                path
            };
            vec![Field { path, values: None }]
        };
        self.path_bytes += fields.iter().map(|field| field.path.len()).sum::<usize>();
        Some((contrast.certainty, fields))
    }
}

impl<'a> Question<'a> {
    /// `None` if the answer depends on a pool's own value.
    fn of(row: &Row, old: &Value<'a>, new: &Value<'a>) -> Option<Self> {
        let address = |value: &Value<'a>, other: &Value<'a>| {
            if value.is_shared() {
                return Some(ptr::from_ref(value));
            }
            // Beside a shared list or map, all values that their form drops are alike.
            let is_dropped =
                other.is_shared() && other.normal().is_container() && value.normal().is_null();
            is_dropped.then(ptr::null)
        };
        Some(Question {
            values: [address(old, new)?, address(new, old)?],
            weigher: row.forecast.weigher.as_ref().map(ptr::from_ref),
            is_printable: !row.forecast.printable.is_empty(),
        })
    }
}

impl Contrast {
    /// `None` if the two mean the same, or if the row's weigher finds no effect. Once the
    /// forecast has no room for more paths, those within a list or map are not looked for.
    fn of<'a>(row: &Row, old: &Value<'a>, new: &Value<'a>, has_room: bool) -> Option<Rc<Self>> {
        if old.written == new.written || old.normal() == new.normal() {
            return None;
        }
        let certainty = match &row.forecast.weigher {
            Some(weigher) => new.functions.weigh(weigher, old.normal(), new.normal())?,
            None => Certainty::Will,
        };
        let is_container = old.normal().is_container() || new.normal().is_container();
        let differences = if is_container && has_room {
            diff(old.normal(), new.normal())
        } else if is_container {
            Vec::new()
        } else {
            // People know the value as they wrote it: 1.33.1, of which only 1.33 is compared.
            vec![Difference {
                path: String::new(),
                old: &old.written,
                new: &new.written,
            }]
        };
        let field = |Difference { path, old, new }| {
            let values = || Some(show(old, new)? + " -> " + &show(new, old)?);
            Field {
                path,
                values: (!row.forecast.printable.is_empty()).then(values).flatten(),
            }
        };
        let fields = differences.into_iter().map(field).collect();
        Some(Rc::new(Contrast { certainty, fields }))
    }
}

impl Field {
    /// The field with its whole path. It keeps its values only if the row may print that path.
    fn under(&self, parent: &str, row: &Row) -> Field {
        let path = continued_path(parent, &self.path);
        let is_printable = row
            .forecast
            .printable
            .iter()
            .any(|ending| path.ends_with(&**ending));
        Field {
            values: self.values.as_ref().filter(|_| is_printable).cloned(),
            path,
        }
    }
}

fn show(value: &Json<'_>, other: &Json<'_>) -> Option<String> {
    match value {
        Json::Null => Some("(unset)".to_owned()),
        Json::Text(text) if text.is_empty() => Some("(empty)".to_owned()),
        Json::Text(text) => Some(abridged(text, other.text())),
        Json::Flag(_) | Json::Int(_) | Json::Float(_) => Some(value.to_json()),
        _ => None,
    }
}

/// A long text, without most of what it shares with the other at its start. It always keeps the
/// first difference and the end. It reads little beyond that difference, since every pool can be
/// compared with the same long text.
fn abridged(text: &str, other: &str) -> String {
    let mut both = text.chars().chain(other.chars());
    if both.nth(2 * VALUE_CHARS).is_none() {
        return text.to_owned();
    }
    let pairs = text.chars().zip(other.chars());
    let shared = pairs.take_while(|(one, other)| one == other).count();
    let (start, lead) = match shared.saturating_sub(CONTEXT_CHARS) {
        ..=3 => (0, ""),
        start => (start, "..."),
    };
    let room = VALUE_CHARS - lead.len();
    let rest = text.chars().skip(start);
    if rest.clone().nth(room).is_none() {
        return [lead, &String::from_iter(rest)].concat();
    }
    let head = String::from_iter(rest.take(room - CONTEXT_CHARS - "...".len()));
    let end = text.char_indices().nth_back(CONTEXT_CHARS - 1);
    let end = end.and_then(|(position, _)| text.get(position..));
    [lead, &head, "...", end.unwrap_or_default()].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_values_differ_wherever_their_difference_is() {
        let text = "ä".repeat(200);
        for position in 0..200 {
            let other = ["ä".repeat(position), "ä".repeat(199 - position)].join("x");
            let shown = abridged(&other, &text);
            assert!(shown.contains('x') && shown.chars().count() <= VALUE_CHARS);
        }
    }
}
