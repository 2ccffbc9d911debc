//! What mutations draw from: the parts of all test cases and kinds, and the policy's string literals.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use poolwarden_testkit::{cases, documents, entries};
use serde_json::{Value, json};

use crate::payload_of;

pub struct Vocabulary {
    /// Each distinct value that a key has in some case. A list's items count under `key[]`.
    pub values: BTreeMap<String, Vec<Value>>,
    /// The literals of each source file, since those of one file belong together.
    pub literals: Vec<Vec<String>>,
    /// Wrong types, and the edges of the right ones.
    pub oddities: Vec<Value>,
}

impl Vocabulary {
    pub fn gather() -> Self {
        let mut seen = BTreeMap::new();
        for case in cases() {
            gather_values("", &payload_of(&case), &mut seen);
        }
        let mut literals = Vec::new();
        let package = Path::new(env!("CARGO_MANIFEST_DIR"));
        gather_literals(&package.join("../src"), &mut literals);
        let systems = entries(&package.join("../src/systems"));
        let files = systems.iter().filter(|path| path.is_dir());
        let files = files.flat_map(|folder| entries(folder));
        let kinds = files.filter(|path| path.extension().is_some_and(|ending| ending == "yaml"));
        for file in kinds.chain([package.join("every-key.yaml")]) {
            let mut words = Vec::new();
            for document in documents(&file) {
                gather_values("", &document, &mut seen);
                gather_words(&document, &mut words);
            }
            literals.push(words);
        }
        let parse = |(key, texts): (String, BTreeSet<String>)| {
            let values = texts.iter().map(|text| text.parse().expect("JSON"));
            (key, values.collect())
        };
        Vocabulary {
            values: seen.into_iter().map(parse).collect(),
            literals,
            oddities: oddities(),
        }
    }
}

fn gather_values(key: &str, value: &Value, seen: &mut BTreeMap<String, BTreeSet<String>>) {
    let texts = seen.entry(key.to_owned()).or_default();
    texts.insert(value.to_string());
    for (key, member) in value.as_object().into_iter().flatten() {
        gather_values(key, member, seen);
    }
    for item in value.as_array().into_iter().flatten() {
        gather_values(&format!("{key}[]"), item, seen);
    }
}

/// The paths and values that a kind's description names.
fn gather_words(value: &Value, words: &mut Vec<String>) {
    match value {
        Value::String(text) if !text.contains(' ') => words.push(text.clone()),
        Value::Array(items) => items.iter().for_each(|item| gather_words(item, words)),
        Value::Object(members) => members.values().for_each(|it| gather_words(it, words)),
        _ => {}
    }
}

fn gather_literals(folder: &Path, literals: &mut Vec<Vec<String>>) {
    for path in entries(folder) {
        if path.is_dir() {
            gather_literals(&path, literals);
        } else if path.extension().is_some_and(|ending| ending == "rs") {
            let source = fs::read_to_string(&path).expect("a readable source file");
            let quoted = source
                .lines()
                .flat_map(|line| line.split('"').skip(1).step_by(2));
            let words = quoted.filter(|text| !text.is_empty() && !text.contains([' ', '{']));
            let words: Vec<_> = words.map(str::to_owned).collect();
            literals.extend(Some(words).filter(|words| !words.is_empty()));
        }
    }
}

fn oddities() -> Vec<Value> {
    let nested = (0..poolwarden::limits::DEPTH).fold(json!(1), |inner, _| json!([inner]));
    let texts = [
        "",
        "0",
        "-1",
        "100%",
        "1e999",
        "9223372036854775807Ei",
        "0.0000000001n",
        "18446744073709551616.0.0",
        "9999-12-31T23:59:59Z",
        "a,b=c",
        "'; \"\n\u{1b}\u{85}",
    ];
    let mut values = vec![json!(null), json!(true), json!(false), json!(0.5), nested];
    values.extend([json!({}), json!([]), json!([null]), json!([{}])]);
    values.extend([0, 1, -1, i32::MAX.into(), i64::MAX, i64::MIN].map(Value::from));
    values.extend([json!(u64::MAX), json!(1e300), json!(3.0)]);
    values.extend(texts.map(Value::from));
    values.extend([46, 64, 254].map(|length| Value::from("a".repeat(length))));
    values.push("ü".repeat(300).into());
    values
}
