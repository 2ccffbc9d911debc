//! A part of a pod with the path at which it was written, and tests of its fields.

use std::borrow::Cow;

use crate::checks::faults::Faults;
use crate::json::Json;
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
    /// The tests of the fields with these keys.
    Fields(&'static [(&'static str, &'static [Test])]),
    /// The tests of the field at this dotted path.
    At(&'static str, &'static [Test]),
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
        let part = |(position, value)| Part {
            path: [&self.path, ".", path, "[", &item_name(position, value), "]"].concat(),
            value,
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
        apply(tests, self.value, &mut |rest, text| {
            faults.add(Rule::PodRefused, &[&self.path, rest].concat(), text);
        });
    }
}

/// What is no plain name is not repeated: it could be a whole `NAME=secret`.
fn item_name<'a>(position: usize, item: &'a Json<'_>) -> Cow<'a, str> {
    match item.name() {
        name if !name.is_empty() && selector::is_value(name) => name.into(),
        _ => position.to_string().into(),
    }
}

/// Takes a fault's path below the tested value, and its text. Each level adds its own step on the
/// way out, so no path is spelled for a sound pod.
type Refuse<'r> = &'r mut dyn FnMut(&str, &'static str);

fn apply(tests: &[Test], value: &Json<'_>, refuse: Refuse<'_>) {
    let is_empty = match value {
        Json::List(items) => items.is_empty(),
        Json::Text(text) => text.is_empty(),
        other => other.is_null(),
    };
    if is_empty && is_needed(tests) {
        return refuse("", refused!("is not set", "set it"));
    }
    if let Json::List(items) = value {
        for (position, item) in items.iter().enumerate() {
            apply(tests, item, &mut |rest, text| {
                refuse(&["[", &item_name(position, item), "]", rest].concat(), text);
            });
        }
        return;
    }
    if value.is_null() {
        return;
    }
    for test in tests {
        match test {
            Test::OneOf(known) if !known.contains(&value.text()) => refuse(
                "",
                refused!(
                    "is no value that Kubernetes knows",
                    "check its spelling and its capitals"
                ),
            ),
            Test::Text(passes, text) if !is_empty && !passes(value.text()) => refuse("", text),
            Test::Holds(passes, text) if !passes(value) => refuse("", text),
            Test::At(path, tests) => apply_to_field(tests, path, value.at(path), refuse),
            Test::Fields(fields) => {
                for (key, tests) in *fields {
                    let field = value.get(key);
                    if field.is_set() || is_needed(tests) {
                        apply_to_field(tests, key, field, refuse);
                    }
                }
            }
            _ => {}
        }
    }
}

fn apply_to_field(tests: &[Test], path: &str, field: &Json<'_>, refuse: Refuse<'_>) {
    apply(tests, field, &mut |rest, text| {
        refuse(&[".", path, rest].concat(), text);
    });
}

fn is_needed(tests: &[Test]) -> bool {
    matches!(tests.first(), Some(Test::Needed))
}
