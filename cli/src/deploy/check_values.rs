//! Finds what the chart would refuse in a file of values.

use super::values::{Key, OWN_SETTINGS, Shape, VALUES, system_ids};
use crate::manifest::settings;
use crate::manifest::source::{InputError, Source};
use crate::yaml::{Data, Field, Node};

/// Helm gives this to every subchart.
const GLOBAL: &str = "global";

/// No key is both a setting and a value.
pub(crate) fn are_values(root: &Node) -> bool {
    VALUES.iter().any(|key| root.get(key.name).is_some())
}

pub(crate) fn problems(source: &Source, root: &Node) -> Vec<InputError> {
    let fields = root.fields().iter().filter(|field| field.key != GLOBAL);
    let problems = Vec::new();
    let mut checker = Checker { source, problems };
    checker.fields("", fields, VALUES);
    checker.problems
}

struct Checker<'a> {
    source: &'a Source,
    problems: Vec<InputError>,
}

impl Checker<'_> {
    fn fields<'n>(&mut self, prefix: &str, fields: impl Iterator<Item = &'n Field>, keys: &[Key]) {
        for field in fields {
            let path = format!("{prefix}{}", field.key);
            match keys.iter().find(|key| key.name == field.key) {
                // To Helm, null takes a key away.
                Some(_) if field.value.is_null() => {}
                Some(key) => self.value((&path, field.start), &field.value, &key.shape),
                None => {
                    let names = Vec::from_iter(keys.iter().map(|key| key.name));
                    self.refuse(
                        (&path, field.start),
                        &format!("is unknown; the keys here are {}", names.join(", ")),
                    );
                }
            }
        }
    }

    fn value(&mut self, place: (&str, usize), node: &Node, shape: &Shape) {
        let (path, _) = place;
        let item_path = |index| format!("{path}[{index}]");
        match (shape, &node.data) {
            (Shape::Flag, Data::Scalar(value)) if value.is_boolean() => {}
            (Shape::Flag, _) => self.refuse(place, "must be true or false"),
            (Shape::Text(_), Data::Scalar(value)) if value.is_string() => {}
            (Shape::Text(_), _) => self.refuse(place, "must be a string"),
            (Shape::Choice(words), _) => self.choice(place, node, words),
            (Shape::Systems, Data::Scalar(value)) if value == "auto" => {}
            (Shape::Systems, Data::List(items)) => {
                for (index, item) in items.iter().enumerate() {
                    self.choice((&item_path(index), item.span.start), item, &system_ids());
                }
            }
            (Shape::Systems, _) => self.refuse(place, "must be auto or a list"),
            (Shape::Settings, _) => self.settings(node),
            (Shape::Texts, Data::List(items)) => {
                for (index, item) in items.iter().enumerate() {
                    self.value((&item_path(index), item.span.start), item, &Shape::Text(""));
                }
            }
            (Shape::List(keys), Data::List(items)) => {
                for (index, item) in items.iter().enumerate() {
                    let place = (&*item_path(index), item.span.start);
                    self.value(place, item, &Shape::Map(keys));
                    for key in keys
                        .iter()
                        .take(2)
                        .filter(|key| item.get(key.name).is_none())
                    {
                        self.refuse(place, &format!("needs the key {}", key.name));
                    }
                }
            }
            (Shape::Texts | Shape::List(_), _) => self.refuse(place, "must be a list"),
            (Shape::Map(keys), Data::Map(_)) => {
                self.fields(&format!("{path}."), node.fields().iter(), keys);
            }
            (Shape::Map(_), _) => self.refuse(place, "must be a map"),
        }
    }

    fn choice(&mut self, place: (&str, usize), node: &Node, words: &[&str]) {
        if !matches!(&node.data, Data::Scalar(value) if words.iter().any(|word| value == word)) {
            self.refuse(place, &format!("must be one of {}", words.join(", ")));
        }
    }

    fn settings(&mut self, node: &Node) {
        let invalid = settings::read(self.source, node).err();
        self.problems.extend(invalid.unwrap_or_default());
        for (setting, value) in OWN_SETTINGS {
            if node.get(setting).is_some() {
                let place = (&*format!("settings.{setting}"), node.locate(setting));
                self.refuse(
                    place,
                    &format!("is set by the chart, for each policy; use {value}"),
                );
            }
        }
    }

    fn refuse(&mut self, (path, offset): (&str, usize), rest: &str) {
        let problem = self.source.error_at(offset, format!("{path} {rest}"));
        self.problems.push(problem);
    }
}
