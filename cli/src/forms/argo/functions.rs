//! The functions of Sprig and Argo CD that ApplicationSets commonly use. A template with any other
//! cannot be evaluated, and is named.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use gotmpl::{TemplateError, Value, ValueFunc};
use serde_json::Value as Json;

use crate::repository::path;
use crate::yaml::emit;

const NAMES: &str = "default coalesce ternary empty hasKey get dig list dict first last join \
    splitList toJson toYaml toString quote squote lower upper trim normalize base dir replace \
    trimPrefix trimSuffix hasPrefix hasSuffix contains trunc indent nindent";

/// More than any document is indented by.
const DEEPEST: i64 = 1000;

pub(super) static ALL: LazyLock<BTreeMap<String, ValueFunc>> = LazyLock::new(|| {
    let function = |name: &'static str| {
        let function = move |arguments: &[Value]| {
            let refusal = || TemplateError::Exec(format!("{name} cannot take these arguments"));
            call(name, arguments).ok_or_else(refusal)
        };
        (name.to_owned(), Arc::new(function) as ValueFunc)
    };
    NAMES.split_whitespace().map(function).collect()
});

fn call(name: &str, arguments: &[Value]) -> Option<Value> {
    let first_set = |values: &[Value]| values.iter().find(|it| it.is_truthy()).cloned();
    let at = |map: &Value, key: &Value| match map {
        Value::Map(map) => map.get(key.as_str()?).cloned(),
        _ => None,
    };
    Some(match (name, arguments) {
        ("default", [fallback, given @ ..]) => first_set(given).unwrap_or(fallback.clone()),
        ("coalesce", values) => first_set(values).unwrap_or(Value::Nil),
        ("ternary", [yes, no, Value::Bool(holds)]) => if *holds { yes } else { no }.clone(),
        ("empty", [value]) => Value::Bool(!value.is_truthy()),
        ("hasKey", [map, key]) => Value::Bool(at(map, key).is_some()),
        ("get", [map, key]) => at(map, key).unwrap_or(string("")),
        ("dig", [keys @ .., fallback, map]) => {
            let found = keys.iter().try_fold(map.clone(), |map, key| at(&map, key));
            found.unwrap_or(fallback.clone())
        }
        ("list", values) => Value::List(values.into()),
        ("dict", pairs) => {
            let pair = |pair: &[Value]| Some((pair[0].as_str()?.into(), pair.get(1)?.clone()));
            Value::Map(Arc::new(pairs.chunks(2).map(pair).collect::<Option<_>>()?))
        }
        ("first", [Value::List(list)]) => list.first().cloned().unwrap_or(Value::Nil),
        ("last", [Value::List(list)]) => list.last().cloned().unwrap_or(Value::Nil),
        ("join", [Value::String(between), Value::List(list)]) => {
            string(Vec::from_iter(list.iter().map(Value::to_string)).join(between))
        }
        ("toJson", [value]) => string(to_json(value).to_string()),
        ("toYaml", [value]) => string(emit::fresh_document(&to_json(value)).trim_end()),
        ("toString", [value]) => string(value.to_string()),
        ("quote" | "squote", [Value::Nil]) => string(""),
        ("quote", [value]) => string(Json::from(value.to_string()).to_string()),
        ("squote", [value]) => string(format!("'{value}'")),
        ("trunc", [length, Value::String(text)]) => {
            string(text.get(..usize::try_from(length.as_int()?).ok()?.min(text.len()))?)
        }
        ("indent" | "nindent", [depth, Value::String(text)]) => {
            let depth = depth.as_int().filter(|it| *it <= DEEPEST)?;
            let margin = format!("\n{}", " ".repeat(depth.try_into().ok()?));
            let indented = format!("\n{text}").replace('\n', &margin);
            string(&indented[usize::from(name == "indent")..])
        }
        _ => on_strings(
            name,
            &arguments
                .iter()
                .map(Value::as_str)
                .collect::<Option<Vec<_>>>()?,
        )?,
    })
}

fn on_strings(name: &str, arguments: &[&str]) -> Option<Value> {
    Some(match (name, arguments) {
        ("lower", [text]) => string(text.to_lowercase()),
        ("upper", [text]) => string(text.to_uppercase()),
        ("trim", [text]) => string(text.trim()),
        ("normalize", [text]) => string(normalize(text)),
        ("base", [text]) => string(path::shown(path::name(text))),
        ("dir", [text]) => string(path::shown(path::parent(text))),
        ("replace", [from, to, text]) => string(text.replace(from, to)),
        ("trimPrefix", [prefix, text]) => string(text.strip_prefix(prefix).unwrap_or(text)),
        ("trimSuffix", [suffix, text]) => string(text.strip_suffix(suffix).unwrap_or(text)),
        ("hasPrefix", [prefix, text]) => Value::Bool(text.starts_with(prefix)),
        ("hasSuffix", [suffix, text]) => Value::Bool(text.ends_with(suffix)),
        ("contains", [part, text]) => Value::Bool(text.contains(part)),
        ("splitList", [between, text]) => Value::List(text.split(between).map(string).collect()),
        _ => return None,
    })
}

/// A name as Argo CD makes it fit for an object.
pub(super) fn normalize(name: &str) -> String {
    const LONGEST: usize = 253;
    let name = name.to_lowercase();
    let fit = |c: char| {
        if c.is_ascii_alphanumeric() || c == '.' {
            c
        } else {
            '-'
        }
    };
    let name = String::from_iter(name.chars().map(fit).take(LONGEST));
    name.trim_matches(['-', '.']).into()
}

fn string(text: impl AsRef<str>) -> Value {
    Value::String(text.as_ref().into())
}

/// Argo CD reads every number as a float, and Go prints a large one with an exponent.
pub(super) fn from_json(value: &Json) -> Value {
    match value {
        Json::Null => Value::Nil,
        Json::Bool(value) => Value::Bool(*value),
        Json::Number(number) => Value::Float(number.as_f64().unwrap_or_default()),
        Json::String(text) => string(text),
        Json::Array(items) => Value::List(items.iter().map(from_json).collect()),
        Json::Object(fields) => {
            let fields = fields
                .iter()
                .map(|(key, it)| (key.as_str().into(), from_json(it)));
            Value::Map(Arc::new(fields.collect()))
        }
    }
}

fn to_json(value: &Value) -> Json {
    match value {
        Value::String(text) => (**text).into(),
        Value::List(items) => items.iter().map(to_json).collect(),
        Value::Map(fields) => (fields.iter().map(|(key, it)| (&**key, to_json(it)))).collect(),
        // Rust prints a whole float without a fraction, so it becomes an integer again.
        Value::Float(number) => number.to_string().parse().unwrap_or_default(),
        other => other.to_string().parse().unwrap_or_default(),
    }
}
