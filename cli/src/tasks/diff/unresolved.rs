//! An object with a variable of unknown value is not the one that the cluster gets. So it has no
//! token, and if the variable can be a size, it has no count and loses no members.

use serde_json::Value;

use crate::forms::engine::Rendered;
use crate::render::job::{Omission, text};
use crate::report::Reviewed;

/// What stands in a message where the token would.
const NO_TOKEN: &str = "TOKEN";

/// The two sides of a change, either of which may be absent.
type Sides<'a> = [Option<&'a Rendered>; 2];

fn omissions(sides: Sides<'_>) -> impl Iterator<Item = &Omission> {
    let all = sides
        .into_iter()
        .flatten()
        .flat_map(|it| it.omissions.values());
    all.filter(|omission| matches!(omission, Omission::Unresolved { .. }))
}

/// The new object as it is judged. A chart turns a variable into 0, or into its own default, and
/// that must not count as fewer members. So a number that shrinks or goes keeps its old value.
pub(super) fn without_guessed_sizes(old: Option<&Rendered>, new: &Rendered) -> Value {
    let mut value = new.value.clone();
    if let Some(old) = old.filter(|_| omissions([old, Some(new)]).any(Omission::may_be_size)) {
        keep_numbers(&old.value, &mut value);
    }
    value
}

fn keep_numbers(old: &Value, new: &mut Value) {
    // The bounds of an autoscaler can be numbers in the text of an annotation.
    let number = |value: &Value| text(value).parse::<u64>().ok();
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            for (key, old) in old {
                match new.get_mut(key) {
                    Some(new) => keep_numbers(old, new),
                    None if old.is_number() => drop(new.insert(key.clone(), old.clone())),
                    None => {}
                }
            }
        }
        (Value::Array(old), Value::Array(new)) => {
            for (at, new) in new.iter_mut().enumerate() {
                let namesake = old.iter().find(|it| it["name"] == new["name"]);
                let old = namesake.filter(|_| new["name"].is_string()).or(old.get(at));
                keep_numbers(old.unwrap_or(&Value::Null), new);
            }
        }
        (_, new) if number(new) < number(old) => *new = old.clone(),
        _ => {}
    }
}

/// Takes out of a verdict what rests on the unknown value.
pub(super) fn withhold(reviewed: &mut Reviewed, sides: Sides<'_>) {
    if omissions(sides).next().is_none() {
        return;
    }
    let whole_value = reviewed.approval.take().map(|approval| approval.value);
    let tokens = whole_value
        .into_iter()
        .chain(reviewed.approval_token.take());
    let mut replacements = Vec::from_iter(tokens.map(|token| (token, NO_TOKEN)));
    reviewed.rollout_hash = None;
    if omissions(sides).any(Omission::may_be_size) {
        reviewed.pools.iter_mut().for_each(|pool| pool.count = None);
        let counts = reviewed
            .forecast
            .iter_mut()
            .filter_map(|it| it.count.take());
        replacements
            .extend(counts.map(|count| (format!("up to {count} "), "an unknown number of ")));
    }
    for finding in reviewed.findings.iter_mut().map(|it| &mut it.finding) {
        for text in finding.help.iter_mut().chain([&mut finding.message]) {
            for (from, to) in &replacements {
                *text = text.replace(from, to);
            }
        }
    }
}
