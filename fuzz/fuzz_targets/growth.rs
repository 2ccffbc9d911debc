//! Any update, with one of its lists and one of its strings made long.
//!
//! A fuzzer's inputs are too small to show a cost of pools times length. So the input's numbers
//! `list` and `text` pick a list and a string, and this target stretches them.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use poolwarden::lookup::Snapshot;
use poolwarden::{limits, protocol};
use poolwarden_fuzz::{every_key, is_misleading, is_valid, mutate, payload_of, seed};
use poolwarden_testkit::example;
use serde_json::{Value, json};

const ITEMS: usize = 500;
const TEXT_BYTES: usize = 400_000;
/// What the limits allow on top. One copy of the string for each item is several times as much.
const ALLOWANCE: u64 = 4 * limits::HASHED_BYTES as u64;

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate::json_lines(data, size, max_size, seed)
});

fuzz_target!(init: seed("growth", seeds()), |bytes: &[u8]| {
    if let Ok(payload) = serde_json::from_slice(bytes) && !is_misleading(bytes) && is_valid(&payload) {
        costs_add_up(&payload);
    }
});

/// Each list with each string.
fn seeds() -> Vec<String> {
    let mut seeds = Vec::new();
    let built_in = ["cluster-api-upgrade", "shoot-upgrade"].map(example);
    for case in built_in.into_iter().chain([every_key()]) {
        let mut payload = payload_of(&case);
        payload["settings"]["approval"] = json!({"minAffected": 1});
        let Places { lists, texts } = Places::of(&payload);
        for list in 0..lists.len() {
            for text in 0..texts.len() {
                (payload["list"], payload["text"]) = (list.into(), text.into());
                seeds.push(payload.to_string());
            }
        }
    }
    seeds
}

fn costs_add_up(payload: &Value) {
    let Places { lists, texts } = Places::of(payload);
    let (Some(list), Some(text)) = (
        pick(&lists, &payload["list"]),
        pick(&texts, &payload["text"]),
    ) else {
        return;
    };
    let many = edited(payload, list, &repeat_first_item);
    let [long, both] = [payload, &many].map(|payload| edited(payload, text, &lengthen));
    let [many, long, both] = [many, long, both].map(allocated_bytes);
    assert!(
        both <= 2 * (many + long) + ALLOWANCE,
        "{list} takes {many} bytes and {text} {long}, but together they take {both}"
    );
}

/// The JSON pointers of an object's lists of maps, and of its strings outside any list.
#[derive(Default)]
struct Places {
    lists: Vec<String>,
    texts: Vec<String>,
}

impl Places {
    fn of(payload: &Value) -> Self {
        let mut places = Places::default();
        places.gather(&payload["request"]["object"]["spec"], "/spec".to_owned());
        places
    }

    fn gather(&mut self, value: &Value, pointer: String) {
        for (key, member) in value.as_object().into_iter().flatten() {
            self.gather(member, mutate::member_pointer(&pointer, key));
        }
        if value[0].is_object() {
            self.lists.push(pointer);
        } else if value.is_string() {
            self.texts.push(pointer);
        }
    }
}

fn pick<'p>(pointers: &'p [String], number: &Value) -> Option<&'p str> {
    let position = (number.as_i64()?.unsigned_abs() as usize).checked_rem(pointers.len())?;
    Some(&pointers[position])
}

/// The edit gets the value and the name of its side.
fn edited(payload: &Value, pointer: &str, edit: &dyn Fn(&mut Value, &str)) -> Value {
    let mut payload = payload.clone();
    for side in ["object", "oldObject"] {
        if let Some(value) = payload.pointer_mut(&format!("/request/{side}{pointer}")) {
            edit(value, side);
        }
    }
    payload
}

fn repeat_first_item(list: &mut Value, _: &str) {
    let first = list[0].as_object().cloned().unwrap_or_default();
    let copy = |index| {
        let mut item = Value::from(first.clone());
        // The seeds name their pools by one of these keys.
        for key in ["name", "id"] {
            item[key] = format!("p{index}").into();
        }
        item
    };
    *list = (0..ITEMS).map(copy).collect();
}

fn lengthen(text: &mut Value, side: &str) {
    *text = ("x".repeat(TEXT_BYTES) + side).into();
}

fn allocated_bytes(payload: Value) -> u64 {
    let bytes = payload.to_string().into_bytes();
    let validate = || drop(protocol::validate(&bytes, &mut Snapshot::default()));
    allocation_counter::measure(validate).bytes_total
}
