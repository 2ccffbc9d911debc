//! The constants that a server puts in for absent fields.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::tables::{self, Completion};
use super::{Counterparts, is_set, shoot};

const ANY_KEY: &str = "*";

/// A table's paths as a tree, which has a node for each field that leads to a default.
#[derive(Default, Deserialize)]
#[serde(from = "BTreeMap<String, Value>")]
pub(super) struct Defaults {
    value: Option<Value>,
    fields: BTreeMap<String, Defaults>,
}

impl From<BTreeMap<String, Value>> for Defaults {
    fn from(paths: BTreeMap<String, Value>) -> Self {
        let mut root = Self::default();
        for (path, value) in paths {
            let node = path.split('.').fold(&mut root, |node, key| {
                node.fields.entry(key.to_owned()).or_default()
            });
            node.value = Some(value);
        }
        root
    }
}

/// Fills in the defaults, except those that `live` shows its server not to have.
/// Tells whether there was any to fill in.
pub(super) fn fill(object: &mut Value, live: Option<&Value>) -> bool {
    let mut has_filled = false;
    for table in tables::of(object) {
        let condition = table.defaults_if_set.as_ref();
        if condition.is_some_and(|path| !is_set(object, path)) {
            continue;
        }
        if table.completion == Some(Completion::Shoot) {
            shoot::derive_kubelet_defaults(object);
        }
        has_filled |= table.defaults.fill(object, live);
    }
    has_filled
}

impl Defaults {
    fn fill(&self, value: &mut Value, live: Option<&Value>) -> bool {
        let mut has_filled = false;
        match value {
            _ if self.fields.is_empty() => {}
            Value::Array(items) => {
                let stored = Counterparts::new(live.unwrap_or(&Value::Null));
                for (index, item) in items.iter_mut().enumerate() {
                    let live = stored.of(index, item);
                    has_filled |= self.fill(item, live);
                }
            }
            Value::Object(fields) => {
                for (key, node) in &self.fields {
                    let server_has_it = live.is_none_or(|live| live.get(key).is_some());
                    if let Some(default) = &node.value
                        && server_has_it
                        && fields.get(key).is_none_or(Value::is_null)
                    {
                        fields.insert(key.clone(), default.clone());
                        has_filled = true;
                    }
                }
                for (key, child) in fields {
                    if let Some(node) = self.fields.get(key).or(self.fields.get(ANY_KEY)) {
                        has_filled |= node.fill(child, live.and_then(|live| live.get(key)));
                    }
                }
            }
            _ => {}
        }
        has_filled
    }
}
