//! Edits objects by the paths that the forecast prints.

use serde_json::{Value, json};

/// A copy with each path of `edits` set to its value. Null removes.
pub fn edited(object: &Value, edits: &Value) -> Value {
    let mut object = object.clone();
    for (path, value) in edits.as_object().into_iter().flatten() {
        set(&mut object, path, value.clone());
    }
    object
}

/// Sets `a.b["c.d"].list[name].other[0]`, making what is missing. Null removes.
pub fn set(target: &mut Value, path: &str, value: Value) {
    let path = path.strip_prefix('.').unwrap_or(path);
    let (key, rest) = if let Some(quoted) = path.strip_prefix("[\"") {
        quoted.split_once("\"]").expect("a closing quote")
    } else if let Some(item) = path.strip_prefix('[') {
        let (name, rest) = item.split_once(']').expect("a closing bracket");
        return set_item(target, name, rest, value);
    } else {
        path.split_at(path.find(['.', '[']).unwrap_or(path.len()))
    };
    if !target.is_object() {
        *target = json!({});
    }
    match (rest, &value) {
        ("", Value::Null) => drop(target.as_object_mut().unwrap().remove(key)),
        ("", _) => target[key] = value,
        _ => set(&mut target[key], rest, value),
    }
}

fn set_item(target: &mut Value, name: &str, rest: &str, value: Value) {
    if !target.is_array() {
        *target = json!([]);
    }
    let items = target.as_array_mut().unwrap();
    let found = name
        .parse()
        .ok()
        .or_else(|| items.iter().position(|item| item["name"] == name));
    let index = found
        .filter(|index| *index < items.len())
        .unwrap_or_else(|| {
            items.push(if found.is_some() {
                json!({})
            } else {
                json!({"name": name})
            });
            items.len() - 1
        });
    match (rest, &value) {
        ("", Value::Null) => drop(items.remove(index)),
        ("", _) => items[index] = value,
        _ => set(&mut items[index], rest, value),
    }
}
