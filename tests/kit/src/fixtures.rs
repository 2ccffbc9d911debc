//! The tables of `tests/fixtures/`. Its README gives their format.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::path::edited;
use crate::{Case, documents, entries, root, stem};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    name: String,
    #[serde(default)]
    given: Value,
    change: Option<Value>,
    #[serde(default)]
    delete: bool,
    settings: Option<Value>,
    context: Option<Vec<BTreeMap<String, Value>>>,
    user: Option<String>,
    #[serde(default)]
    forecast: String,
    fields: Option<Vec<String>>,
    #[serde(default)]
    finds: String,
    says: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    base: String,
    #[serde(default)]
    given: Value,
    settings: Option<Value>,
    #[serde(default)]
    context: Vec<BTreeMap<String, Value>>,
    cases: Vec<Row>,
}

/// A case, with what must come of it.
#[derive(Clone)]
pub struct Fixture {
    /// Such as `rules/scale-bounds`.
    pub file: String,
    pub case: Case,
    /// The edits that make it an UPDATE.
    pub change: Option<Value>,
    pub forecast: String,
    pub fields: Option<Vec<String>>,
    pub finds: String,
    pub says: Option<String>,
}

static OBJECTS: LazyLock<BTreeMap<String, Value>> = LazyLock::new(|| {
    let file = root().join("tests/fixtures/objects.yaml");
    serde_json::from_value(documents(&file).remove(0)).expect("objects by name")
});

/// The kind of `declared.yaml`, as an item of the settings' `kinds`.
pub fn declared_kind() -> &'static Value {
    static KIND: LazyLock<Value> =
        LazyLock::new(|| documents(&root().join("tests/fixtures/declared.yaml")).remove(0));
    &KIND
}

/// The faultless objects that fixtures start from, by name.
pub fn objects() -> &'static BTreeMap<String, Value> {
    &OBJECTS
}

/// One of those objects, with edits.
pub fn object(name: &str, edits: Value) -> Value {
    edited(
        OBJECTS
            .get(name)
            .unwrap_or_else(|| panic!("no object {name}")),
        &edits,
    )
}

pub fn fixtures() -> Vec<Fixture> {
    let mut fixtures = Vec::new();
    for folder in ["forecast", "rules"] {
        for file in entries(&root().join("tests/fixtures").join(folder)) {
            let name = format!("{folder}/{}", stem(&file));
            for document in documents(&file) {
                let table: Table = serde_json::from_value(document)
                    .unwrap_or_else(|error| panic!("{name}: {error}"));
                fixtures.extend(table.cases.iter().map(|row| fixture(&name, &table, row)));
            }
        }
    }
    fixtures
}

fn fixture(file: &str, table: &Table, row: &Row) -> Fixture {
    let start = edited(&object(&table.base, table.given.clone()), &row.given);
    let mut case = match &row.change {
        Some(change) => Case::update(&start, &edited(&start, change)),
        None if row.delete => Case::delete(&start),
        None => Case::create(&start),
    };
    case.name = format!("{file}/{}: {}", table.base, row.name);
    case.title = row.name.clone();
    let settings = row.settings.clone().or(table.settings.clone());
    case = case.with_settings(settings.unwrap_or(json!({})));
    let context = row
        .context
        .as_ref()
        .unwrap_or(&table.context)
        .iter()
        .flatten();
    case.context = context
        .map(|(base, edits)| object(base, edits.clone()))
        .collect();
    Fixture {
        file: file.to_owned(),
        case: match &row.user {
            Some(user) => case.by(user),
            None => case,
        },
        change: row.change.clone(),
        forecast: row.forecast.clone(),
        fields: row.fields.clone(),
        finds: row.finds.clone(),
        says: row.says.clone(),
    }
}
