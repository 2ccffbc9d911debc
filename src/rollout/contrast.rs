//! How the two sides of one input differ.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::base::limits;
use crate::describe::format::model::{ReadingId, Row};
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
    /// A value that all pools share is compared once.
    of_shared: BTreeMap<ReadingId, Option<Differences<'a>>>,
    path_bytes: usize,
}

type Differences<'a> = Rc<[Difference<'a>]>;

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
        let differences = if before.is_shared && after.is_shared {
            let known = self.of_shared.entry(row.forecast_reading);
            known
                .or_insert_with(|| differences(before, after))
                .clone()?
        } else {
            differences(before, after)?
        };
        let certainty = match &row.weigher {
            Some(weigher) => after
                .functions
                .weigh(weigher, before.normal(), after.normal())?,
            None => Certainty::Will,
        };
        let path = pool.edited_path(old, new);
        let is_whole = !before.normal().is_container() && !after.normal().is_container();
        let fields: Vec<_> = if is_whole || self.path_bytes < limits::FORECAST_PATH_BYTES {
            differences
                .iter()
                .map(|found| field(row, &path, found))
                .collect()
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
        Some((certainty, fields))
    }
}

/// `None` if the two mean the same.
fn differences<'a>(old: &Value<'a>, new: &Value<'a>) -> Option<Differences<'a>> {
    if old.written == new.written || old.normal() == new.normal() {
        return None;
    }
    if old.normal().is_container() || new.normal().is_container() {
        return Some(diff(old.normal(), new.normal()).into());
    }
    // People know the value as they wrote it: 1.33.1, of which only 1.33 is compared.
    Some(Rc::new([Difference {
        path: String::new(),
        old: old.written.clone(),
        new: new.written.clone(),
    }]))
}

fn field(row: &Row, parent: &str, difference: &Difference<'_>) -> Field {
    let path = continued_path(parent, &difference.path);
    let is_printable = row.printable.iter().any(|ending| path.ends_with(&**ending));
    let (old, new) = (&difference.old, &difference.new);
    let values = is_printable.then(|| Some(show(old, new)? + " -> " + &show(new, old)?));
    Field {
        path,
        values: values.flatten(),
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
/// first difference and the end.
fn abridged(text: &str, other: &str) -> String {
    let (length, other_length) = (text.chars().count(), other.chars().count());
    if length + other_length <= 2 * VALUE_CHARS {
        return text.to_owned();
    }
    let pairs = text.chars().zip(other.chars());
    let shared = pairs.take_while(|(one, other)| one == other).count();
    let part = |start, count| String::from_iter(text.chars().skip(start).take(count));
    let (start, lead) = match shared.saturating_sub(CONTEXT_CHARS) {
        ..=3 => (0, ""),
        start => (start, "..."),
    };
    let room = VALUE_CHARS - lead.len();
    if length - start <= room {
        return [lead, &part(start, room)].concat();
    }
    let head = part(start, room - CONTEXT_CHARS - "...".len());
    [lead, &head, "...", &part(length - CONTEXT_CHARS, room)].concat()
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
