//! Mutations that keep JSON valid, so that most inputs get past the parser and reach a rule.

use std::sync::LazyLock;

use fastrand::Rng;
use libfuzzer_sys::fuzzer_mutate;
use serde_json::{Map, Value};

use crate::vocabulary::Vocabulary;

static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(Vocabulary::gather);

/// Edits one of the input's lines as JSON. One time in eight, and where the line is no JSON,
/// libFuzzer edits the bytes.
pub fn json_lines(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let rng = &mut Rng::with_seed(seed.into());
    let mut lines: Vec<_> = data[..size].split(|byte| *byte == b'\n').collect();
    let index = rng.usize(..lines.len());
    let edited = match serde_json::from_slice(lines[index]) {
        Ok(mut value) if rng.u8(..8) > 0 => {
            edit_somewhere(&mut value, rng);
            value.to_string().into_bytes()
        }
        _ => edit_bytes(lines[index]),
    };
    lines[index] = &edited;
    let output = lines.join(&b'\n');
    if output.len() > max_size {
        return fuzzer_mutate(data, size, max_size);
    }
    data[..output.len()].copy_from_slice(&output);
    output.len()
}

/// Edits one value. Often the old object gets the same edit, so that a field is set and unchanged.
fn edit_somewhere(root: &mut Value, rng: &mut Rng) {
    let mut places = Vec::new();
    gather_places(root, String::new(), "", &mut places);
    let (pointer, key) = pick(&places, rng);
    let value = root.pointer_mut(pointer).expect("a gathered place");
    edit(value, key, rng);
    let value = value.clone();
    if let Some(rest) = pointer.strip_prefix("/request/object")
        && let Some(old) = root.pointer_mut(&format!("/request/oldObject{rest}"))
        && rng.bool()
    {
        *old = value;
    }
}

/// Every value's JSON pointer, and its key in the vocabulary.
fn gather_places(value: &Value, pointer: String, key: &str, places: &mut Vec<(String, String)>) {
    for (key, member) in value.as_object().into_iter().flatten() {
        gather_places(member, member_pointer(&pointer, key), key, places);
    }
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        let key = format!("{key}[]");
        gather_places(item, format!("{pointer}/{index}"), &key, places);
    }
    places.push((pointer, key.to_owned()));
}

/// The JSON pointer of a map's member.
pub fn member_pointer(map: &str, key: &str) -> String {
    format!("{map}/{}", key.replace('~', "~0").replace('/', "~1"))
}

fn edit(value: &mut Value, key: &str, rng: &mut Rng) {
    match (value, rng.u8(..8)) {
        (Value::Object(members), 0) if !members.is_empty() => {
            let key = members.keys().nth(rng.usize(..members.len())).cloned();
            members.remove(&key.expect("an index in range"));
        }
        (Value::Object(members), 1..=3) => {
            if let Value::Object(others) = value_for(key, rng) {
                members.extend(others.into_iter().filter(|_| rng.bool()));
            }
        }
        (Value::Object(members), 4..=6) => add_literal(members, rng),
        (Value::Array(items), 0) if !items.is_empty() => {
            items.remove(rng.usize(..items.len()));
        }
        (Value::Array(items), 1) => rng.shuffle(items),
        (Value::Array(items), 2) => items.extend_from_within(..),
        (Value::Array(items), 3..=6) => items.push(value_for(&format!("{key}[]"), rng)),
        (Value::String(text), 0..=2) => {
            *text = String::from_utf8_lossy(&edit_bytes(text.as_bytes())).into_owned();
        }
        (value @ Value::Number(_), 0..=3) => *value = rng.i8(..).into(),
        (value, _) => *value = value_for(key, rng),
    }
}

/// Adds a field that the policy names, whether or not any case has it.
fn add_literal(members: &mut Map<String, Value>, rng: &mut Rng) {
    let literal = literal(rng);
    // A label or an annotation has dots of its own.
    let steps: Vec<_> = if literal.contains('/') {
        vec![literal]
    } else {
        literal.split('.').collect()
    };
    let (last, parents) = steps[rng.usize(..steps.len())..]
        .split_last()
        .expect("a step");
    let mut members = members;
    for parent in parents {
        let child = members.entry(*parent).or_insert(Map::new().into());
        let Value::Object(child) = child else { return };
        members = child;
    }
    members.insert((*last).to_owned(), value_for(last, rng));
}

fn value_for(key: &str, rng: &mut Rng) -> Value {
    match (VOCABULARY.values.get(key), rng.u8(..4)) {
        (_, 0) => literal(rng).into(),
        (Some(known), 2..) => pick(known, rng).clone(),
        _ => pick(&VOCABULARY.oddities, rng).clone(),
    }
}

fn literal(rng: &mut Rng) -> &'static str {
    let of_file = pick(&VOCABULARY.literals, rng);
    pick(of_file, rng).as_str()
}

fn edit_bytes(bytes: &[u8]) -> Vec<u8> {
    let room = bytes.len() + 64;
    let mut buffer = bytes.to_vec();
    buffer.resize(room, 0);
    let size = fuzzer_mutate(&mut buffer, bytes.len(), room);
    buffer.truncate(size);
    buffer
}

fn pick<'i, T>(items: &'i [T], rng: &mut Rng) -> &'i T {
    &items[rng.usize(..items.len())]
}
