//! A place in a document for the annotation, and how to set it there.

use std::collections::HashSet;

use poolwarden::keys::APPROVE_ROLLOUT;
use serde_json::{Value, json};

use crate::yaml::emit;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Spot {
    pub file: String,
    /// Its index in the file.
    pub document: usize,
    pub holder: Holder,
    /// The keys that lead to the annotations. A list's index is a key too.
    pub path: Vec<String>,
}

/// What the path starts from.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Holder {
    Document,
    /// The YAML in the string at this path, as in Argo CD's `helm.values`.
    Text(Vec<String>),
    /// A patch of this object that is there for the token alone. The document is a kustomization.
    Patch {
        kind: String,
        name: String,
    },
}

impl Spot {
    /// Sets the annotation in `value`. Tokens that it held stay only if `keeps_others`.
    pub fn set(&self, value: &mut Value, tokens: &[String], keeps_others: bool) -> Option<()> {
        let Holder::Patch { kind, name } = &self.holder else {
            return set(value, &self.path, tokens, keeps_others);
        };
        let target = json!({"kind": kind, "name": name});
        let patches = slot(value, &["patches".into()])?;
        if patches.is_null() {
            *patches = json!([]);
        }
        let patches = patches.as_array_mut()?;
        let mut patch = json!({"kind": kind, "metadata": {"name": name}});
        // Only a patch that an earlier run wrote is written again.
        let earlier = patches.iter().enumerate().find_map(|(index, entry)| {
            let written = parse(entry["patch"].as_str()?)?;
            let mut expected = patch.clone();
            let held = at(&written, &self.path)[APPROVE_ROLLOUT].as_str()?;
            set(&mut expected, &self.path, &[held.into()], false)?;
            (entry["target"] == target && written == expected).then_some((index, written))
        });
        let index = earlier.as_ref().map_or(patches.len(), |(index, _)| *index);
        patch = earlier.map_or(patch, |(_, written)| written);
        set(&mut patch, &self.path, tokens, keeps_others)?;
        let entry = json!({"target": target, "patch": emit::inline(&patch)});
        patches.splice(index..patches.len().min(index + 1), [entry]);
        Some(())
    }
}

fn set(value: &mut Value, path: &[String], tokens: &[String], keeps_others: bool) -> Option<()> {
    let annotation = slot(slot(value, path)?, &[APPROVE_ROLLOUT.into()])?;
    let held = annotation
        .as_str()
        .filter(|_| keeps_others)
        .unwrap_or_default();
    let all = tokens
        .iter()
        .map(|token| &**token)
        .chain(held.split(',').map(str::trim));
    let mut seen = HashSet::from([""]);
    *annotation = Vec::from_iter(all.filter(|token| seen.insert(token)))
        .join(",")
        .into();
    Some(())
}

/// The first document of a text. An empty text holds null.
pub(super) fn parse(text: &str) -> Option<Value> {
    let stream = crate::yaml::read(text.as_bytes()).ok()?;
    Some(
        stream
            .roots()
            .next()
            .map(|root| root.to_value())
            .unwrap_or_default(),
    )
}

pub(super) fn at<'v>(value: &'v Value, path: &[String]) -> &'v Value {
    path.iter()
        .fold(value, |value, key| match key.parse::<usize>() {
            Ok(index) if value.is_array() => &value[index],
            _ => &value[key],
        })
}

/// The value at a path, with the mappings above it made where they are absent.
fn slot<'v>(value: &'v mut Value, path: &[String]) -> Option<&'v mut Value> {
    path.iter().try_fold(value, |value, key| match value {
        Value::Array(items) => items.get_mut(key.parse::<usize>().ok()?),
        Value::Object(_) | Value::Null => Some(&mut value[key]),
        _ => None,
    })
}
