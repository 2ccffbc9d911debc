//! A place in a document that can take the annotation.

use std::path::PathBuf;

use serde_json::Value;

use crate::yaml::{self, Node};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Target {
    /// With links resolved, so that a file has one name.
    pub file: PathBuf,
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

/// The first document of a text. An empty text holds null.
pub(super) fn parse(text: &str) -> Option<Value> {
    let stream = yaml::read(text.as_bytes()).ok()?;
    let root = stream.roots().next();
    Some(root.map(|root| root.to_value()).unwrap_or_default())
}

pub(super) fn at<'v>(value: &'v Value, path: &[String]) -> &'v Value {
    path.iter()
        .fold(value, |value, key| match key.parse::<usize>() {
            Ok(index) if value.is_array() => &value[index],
            _ => &value[key],
        })
}

/// As [`at`], in the text's own tree.
pub(super) fn node_at<'n>(root: &'n Node, path: &[String]) -> Option<&'n Node> {
    path.iter().try_fold(root, |node, key| {
        let item = || node.items().get(key.parse::<usize>().ok()?);
        node.get(key).or_else(item)
    })
}

/// The value at a path, with the mappings above it made where they are absent.
pub(super) fn slot<'v>(value: &'v mut Value, path: &[String]) -> Option<&'v mut Value> {
    path.iter().try_fold(value, |value, key| match value {
        Value::Array(items) => items.get_mut(key.parse::<usize>().ok()?),
        Value::Object(_) | Value::Null => Some(&mut value[key]),
        _ => None,
    })
}
