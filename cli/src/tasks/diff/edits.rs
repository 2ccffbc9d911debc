//! Which of the edited lines accounts for a change in a rendered object.
//!
//! Neither Helm nor kustomize says where a value came from. So this looks for a line that holds
//! the value or its key, in a document that had a part in the object.

use std::collections::HashMap;

use serde_json::Value;
use similar::{Algorithm, DiffOp, capture_diff_slices};

use crate::manifest::source::Source;
use crate::render::job::text;
use crate::repository::kustomization::items;
use crate::yaml::Node;

/// A line that was added, changed or removed.
pub(super) struct Edit {
    /// In the working tree. For a removed line, where it would be.
    pub line: usize,
    key: String,
    value: String,
    is_removed: bool,
}

/// A file's edits, by the name of the object that each is in. Other documents have no name.
pub(super) fn by_object(
    old: &str,
    new: &str,
    parsed: Option<&Source>,
) -> HashMap<String, Vec<Edit>> {
    // A line that is only indented anew explains nothing.
    let [old, new] = [old, new].map(|text| Vec::from_iter(text.lines().map(str::trim)));
    let documents = parsed.map(names_by_line).unwrap_or_default();
    let mut edits: HashMap<String, Vec<Edit>> = HashMap::new();
    for operation in capture_diff_slices(Algorithm::Patience, &old, &new) {
        if matches!(operation, DiffOp::Equal { .. }) {
            continue;
        }
        let place = operation.new_range().start + usize::from(!operation.new_range().is_empty());
        let added = operation
            .new_range()
            .map(|at| Edit::new(at + 1, new[at], false));
        let removed = operation
            .old_range()
            .map(|at| Edit::new(place.max(1), old[at], true));
        for edit in added.chain(removed).flatten() {
            let begun = documents.partition_point(|(start, _)| *start <= edit.line);
            let name = documents[..begun].last().map_or("", |(_, name)| name);
            edits.entry(name.into()).or_default().push(edit);
        }
    }
    edits
}

/// Where each document and each item of a List begins, and the name of its object. A name that a
/// template fills in could be that of any object, and so counts as none.
fn names_by_line(source: &Source) -> Vec<(usize, &str)> {
    fn name(object: &Node) -> Option<&str> {
        let name = object.get("metadata")?.text("name")?;
        Some(name).filter(|name| !name.contains("{{"))
    }
    let mut names = Vec::new();
    for document in &source.stream.documents {
        let root = document.root.as_ref();
        let items = root
            .and_then(|root| root.get("items"))
            .map_or(&[][..], Node::items);
        let items = items.iter().map(|item| (item.span.start, name(item)));
        let starts = [(document.range.start, root.and_then(name))]
            .into_iter()
            .chain(items);
        names
            .extend(starts.map(|(at, name)| (source.stream.line_at(at), name.unwrap_or_default())));
    }
    names
}

impl Edit {
    fn new(line: usize, written: &str, is_removed: bool) -> Option<Self> {
        let content = written.split(" #").next()?.trim().trim_start_matches("- ");
        if content.is_empty() || content.starts_with('#') || content == "---" {
            return None;
        }
        let (key, value) = (content.split_once(": "))
            .or(content.strip_suffix(':').map(|key| (key, "")))
            .unwrap_or(("", content));
        let bare = |text: &str| text.trim_matches([' ', '"', '\'', ',']).to_owned();
        Some(Self {
            line,
            key: bare(key),
            value: bare(value),
            is_removed,
        })
    }

    /// How well it explains one of these leaves. Zero if it has nothing to do with them.
    pub fn fit(&self, leaves: &[&Leaf]) -> usize {
        let fit = |leaf: &&Leaf| {
            let value = if self.is_removed {
                &leaf.old
            } else {
                &leaf.new
            };
            let by_value = match &self.value {
                own if own.is_empty() || value.is_empty() => 0,
                own if own == value => 6,
                own if value.contains(own) || own.contains(value) => 4,
                _ => 0,
            };
            let key = leaf.path.rsplit('.').next().unwrap_or_default();
            let by_key =
                2 * usize::from(!self.key.is_empty() && key.split('[').next() == Some(&self.key));
            // A line that is still there is the better one to show.
            (by_value + by_key).saturating_sub(usize::from(self.is_removed))
        };
        leaves.iter().map(fit).max().unwrap_or(0)
    }
}

/// A scalar that differs between two objects.
pub(super) struct Leaf {
    /// Written as in a finding.
    pub path: String,
    old: String,
    new: String,
}

pub(super) fn leaves(old: &Value, new: &Value) -> Vec<Leaf> {
    let mut found = Vec::new();
    collect(old, new, String::new(), &mut found);
    found
}

fn collect(old: &Value, new: &Value, path: String, found: &mut Vec<Leaf>) {
    /// Enough to find the line, and a bound on the work for each edit.
    const MOST: usize = 200;
    if old == new || found.len() >= MOST {
        return;
    }
    let (before, after) = (children(old), children(new));
    if before.is_empty() && after.is_empty() {
        let path = path.trim_start_matches('.').into();
        found.push(Leaf {
            path,
            old: text(old),
            new: text(new),
        });
        return;
    }
    for step in after
        .keys()
        .chain(before.keys().filter(|step| !after.contains_key(*step)))
    {
        let [old, new] =
            [&before, &after].map(|side| side.get(step).copied().unwrap_or(&Value::Null));
        collect(old, new, format!("{path}{step}"), found);
    }
}

fn children(value: &Value) -> std::collections::BTreeMap<String, &Value> {
    let fields = value.as_object().into_iter().flatten().map(|(key, value)| {
        match key.contains(['.', '/']) {
            true => (format!("[\"{key}\"]"), value),
            false => (format!(".{key}"), value),
        }
    });
    let items = items(value)
        .iter()
        .enumerate()
        .map(|(index, item)| match item["name"].as_str() {
            Some(name) => (format!("[{name}]"), item),
            None => (format!("[{index}]"), item),
        });
    fields.chain(items).collect()
}
