//! A part of a pod with the path at which it was written, and tests of its fields.

use crate::checks::faults::Faults;
use crate::json::Json;
use crate::json::path::item_path;
use crate::kube::selector;
use crate::outcome::rules::Rule;

/// A fault's text: what is wrong, the consequence, and the remedy.
macro_rules! refused {
    ($problem:literal, $remedy:literal) => {
        concat!($problem, ", so every pod is refused; ", $remedy)
    };
}
pub(crate) use refused;

/// What the API server asks of a value. Of a list, it asks it of each item.
pub enum Test {
    /// It is there, and not empty. This comes first among a field's tests.
    Needed,
    /// A string is one of these.
    OneOf(&'static [&'static str]),
    /// A string that is not empty passes, or this is said.
    Text(fn(&str) -> bool, &'static str),
    /// The value passes, or this is said.
    Holds(fn(&Json<'_>) -> bool, &'static str),
    /// The tests of the fields at these dotted paths.
    Fields(&'static [(&'static str, &'static [Test])]),
}

#[derive(Clone)]
pub struct Part<'a> {
    pub path: String,
    pub value: &'a Json<'a>,
}

impl<'a> Part<'a> {
    pub fn of(object: &'a Json<'a>, path: &str) -> Self {
        Part {
            path: path.to_owned(),
            value: object.at(path),
        }
    }

    pub fn at(&self, path: &str) -> Self {
        Part {
            path: [&self.path, ".", path].concat(),
            value: self.value.at(path),
        }
    }

    /// The items of the list at this path.
    pub fn items(&self, path: &str) -> Vec<Self> {
        let items = self.value.at(path).items().iter().enumerate();
        let part = |(position, value)| {
            let mut path = [&self.path, ".", path].concat();
            push_item(&mut path, position, value);
            Part { path, value }
        };
        items.map(part).collect()
    }

    pub fn name(&self) -> &'a str {
        self.value.name()
    }

    pub fn refuse(&self, text: &'static str, faults: &mut Faults) {
        faults.add(Rule::PodRefused, &self.path, text);
    }

    pub fn test(&self, tests: &[Test], faults: &mut Faults) {
        apply(tests, self.value, &mut self.path.clone(), faults);
    }
}

/// What is no plain name is not repeated: it could be a whole `NAME=secret`.
fn push_item(path: &mut String, position: usize, item: &Json<'_>) {
    match item.name() {
        name if !name.is_empty() && selector::is_value(name) => path.extend(["[", name, "]"]),
        _ => *path = item_path(path, position),
    }
}

fn apply(tests: &[Test], value: &Json<'_>, path: &mut String, faults: &mut Faults) {
    let is_empty = match value {
        Json::List(items) => items.is_empty(),
        Json::Text(text) => text.is_empty(),
        other => other.is_null(),
    };
    if is_empty && is_needed(tests) {
        return faults.add(Rule::PodRefused, path, refused!("is not set", "set it"));
    }
    let length = path.len();
    for (position, item) in value.items().iter().enumerate() {
        push_item(path, position, item);
        apply(tests, item, path, faults);
        path.truncate(length);
    }
    if matches!(value, Json::Null | Json::List(_)) {
        return;
    }
    for test in tests {
        let text = match test {
            Test::OneOf(known) if !known.contains(&value.text()) => refused!(
                "is no value that Kubernetes knows",
                "check its spelling and its capitals"
            ),
            Test::Text(passes, text) if !is_empty && !passes(value.text()) => text,
            Test::Holds(passes, text) if !passes(value) => text,
            Test::Fields(fields) => {
                for (key, tests) in *fields {
                    let field = value.at(key);
                    if field.is_set() || is_needed(tests) {
                        path.extend([".", key]);
                        apply(tests, field, path, faults);
                        path.truncate(length);
                    }
                }
                continue;
            }
            _ => continue,
        };
        faults.add(Rule::PodRefused, path, text);
    }
}

fn is_needed(tests: &[Test]) -> bool {
    matches!(tests.first(), Some(Test::Needed))
}
