//! The two styles of template in an ApplicationSet: `{{path.basename}}`, and Go's under `goTemplate`.

use gotmpl::{MissingKey, Template};
use serde_json::{Map, Value, json};

use super::functions;
use crate::render::job::text;
use crate::repository::Tree;
use crate::repository::kustomization::items;

/// A bound on the work that one template can ask for.
const MOST_ITERATIONS: u64 = 100_000;

pub(super) struct Style<'a> {
    pub is_go: bool,
    pub tree: &'a Tree,
    refuses_missing_keys: bool,
}

impl<'a> Style<'a> {
    pub fn of(spec: &Value, tree: &'a Tree) -> Self {
        let options = items(&spec["goTemplateOptions"]);
        Self {
            is_go: spec["goTemplate"] == true,
            tree,
            refuses_missing_keys: options.contains(&"missingkey=error".into()),
        }
    }

    /// A map of values as this style's parameters.
    pub fn shaped(&self, values: &Value) -> Value {
        match values {
            Value::Object(_) if self.is_go => values.clone(),
            Value::Object(_) => flattened(values),
            _ => json!({}),
        }
    }

    /// Evaluates each string and each key in a value, as Argo CD does.
    pub fn fill(&self, template: &Value, parameters: &Value) -> Result<Value, String> {
        let (data, mut fault) = (functions::from_json(parameters), None);
        let filled = map_strings(template, &mut |written| match self.is_go {
            true => evaluate(written, &data, self.refuses_missing_keys)
                .unwrap_or_else(|error| fault.insert(error).clone()),
            false => each_action(written, |name| parameter(name, parameters)),
        });
        fault.map_or(Ok(filled), Err)
    }

    /// Like [`Self::fill`], but an action that needs other parameters stays as it is written.
    pub fn fill_known(&self, template: &Value, parameters: &Value) -> Value {
        let data = functions::from_json(parameters);
        map_strings(template, &mut |written| match self.is_go {
            true => evaluate(written, &data, true).unwrap_or_else(|_| {
                each_action(written, |it| {
                    evaluate(&format!("{{{{{it}}}}}"), &data, true).ok()
                })
            }),
            false => each_action(written, |name| parameter(name, parameters)),
        })
    }
}

fn parameter(name: &str, parameters: &Value) -> Option<String> {
    parameters[name.trim()].as_str().map(str::to_owned)
}

fn evaluate(written: &str, data: &gotmpl::Value, is_strict: bool) -> Result<String, String> {
    let missing_key = if is_strict {
        MissingKey::Error
    } else {
        MissingKey::Invalid
    };
    let template = Template::new("template").missing_key(missing_key);
    let template = template.max_range_iters(MOST_ITERATIONS);
    let template = template.funcs(functions::ALL.clone()).parse(written);
    (template.and_then(|it| it.execute_to_string(data))).map_err(|error| error.to_string())
}

/// Replaces each `{{…}}` for which `value_of` has a value.
fn each_action(written: &str, value_of: impl Fn(&str) -> Option<String>) -> String {
    let (mut output, mut rest) = (String::new(), written);
    while let Some((before, after)) = rest.split_once("{{")
        && let Some((action, after)) = after.split_once("}}")
    {
        output += before;
        output += &value_of(action).unwrap_or_else(|| format!("{{{{{action}}}}}"));
        rest = after;
    }
    output + rest
}

fn map_strings(value: &Value, fill: &mut impl FnMut(&str) -> String) -> Value {
    match value {
        Value::String(written) if written.contains("{{") => fill(written).into(),
        Value::Array(items) => items.iter().map(|it| map_strings(it, fill)).collect(),
        Value::Object(fields) => {
            let mut filled = Map::new();
            for (key, value) in fields {
                let key = text(&map_strings(&key.as_str().into(), fill));
                filled.insert(key, map_strings(value, fill));
            }
            filled.into()
        }
        _ => value.clone(),
    }
}

/// One map of strings, with keys such as `cluster.zones.0`.
pub(super) fn flattened(values: &Value) -> Value {
    let (mut flat, mut pending) = (Map::new(), vec![(String::new(), values)]);
    while let Some((path, value)) = pending.pop() {
        let below = |key: &dyn std::fmt::Display| match &*path {
            "" => key.to_string(),
            path => format!("{path}.{key}"),
        };
        match value {
            Value::Object(fields) => {
                pending.extend(fields.iter().map(|(key, it)| (below(key), it)))
            }
            Value::Array(items) => {
                pending.extend(items.iter().enumerate().map(|(at, it)| (below(&at), it)));
            }
            scalar => drop(flat.insert(path, text(scalar).into())),
        }
    }
    flat.into()
}
