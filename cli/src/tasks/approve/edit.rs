//! Sets tokens in the text of one document. It never writes a document afresh.
//!
//! A document can be a List of thousands of objects, so all its tokens are set in one pass.

use std::collections::{BTreeMap, HashMap, HashSet};

use poolwarden::keys::APPROVE_ROLLOUT;
use serde_json::{Value, json};

use super::splice::{self, rewritten};
use super::target::{self, Holder, Target};
use crate::yaml::{self, emit};

const UNEDITABLE: &str = "an edit there would change more than the token, as through an anchor";

/// What one annotation is to hold.
#[derive(Default)]
pub(super) struct Tokens {
    /// Each is a whole value, which can list several tokens.
    pub values: Vec<String>,
    /// Whether the tokens that it holds now must stay, for another object's sake.
    pub keeps_others: bool,
}

pub(super) fn with_tokens(
    document: &str,
    entries: &[(Target, Tokens)],
) -> Result<String, &'static str> {
    let mut wanted = target::parse(document).ok_or(UNEDITABLE)?;
    if wanted["sops"].is_object() {
        return Err("SOPS signs it, so it has to be edited with sops");
    }
    let strings = set_all(&mut wanted, entries).ok_or(UNEDITABLE)?;
    // A literal block stays one where it can. Any other string is then replaced whole.
    let with_blocks = yaml::read(document.as_bytes()).ok().and_then(|stream| {
        let root = stream.roots().next()?;
        let edits = (strings.iter()).filter_map(|(path, new)| {
            splice::block_edit(document, target::node_at(root, path)?, new)
        });
        splice::applied(document, edits.collect())
    });
    (with_blocks.and_then(|text| rewritten(&text, &wanted))).ok_or(UNEDITABLE)
}

/// Sets each annotation in a document's value. Gives the new text of each string that holds one.
fn set_all<'e>(
    document: &mut Value,
    entries: &'e [(Target, Tokens)],
) -> Option<BTreeMap<&'e [String], String>> {
    let mut strings = BTreeMap::new();
    let earlier_patches = token_patches(document);
    for (Target { holder, path, .. }, tokens) in entries {
        match holder {
            Holder::Document => tokens.set(document, path)?,
            Holder::Text(string_path) => {
                let string = target::slot(document, string_path)?;
                let mut inner = target::parse(string.as_str()?)?;
                tokens.set(&mut inner, path)?;
                let text = rewritten(string.as_str()?, &inner)?;
                *string = text.as_str().into();
                strings.insert(&string_path[..], text);
            }
            Holder::Patch { kind, name } => {
                let selector = json!({"kind": kind, "name": name});
                let bare = json!({"kind": kind, "metadata": {"name": name}});
                let mut earlier = earlier_patches.get(&selector).into_iter().flatten();
                let earlier = earlier.find(|(_, it)| holds_only_token(it, &bare, path));
                let mut patch = earlier.map_or(bare, |(_, patch)| patch.clone());
                tokens.set(&mut patch, path)?;
                let entry = json!({"target": selector, "patch": emit::inline(&patch)});
                let patches = target::slot(document, &["patches".into()])?;
                if patches.is_null() {
                    *patches = json!([]);
                }
                match earlier {
                    Some((index, _)) => patches[*index] = entry,
                    None => patches.as_array_mut()?.push(entry),
                }
            }
        }
    }
    Some(strings)
}

/// By their `target`, a kustomization's inline patches that name the annotation, with their index.
fn token_patches(document: &Value) -> HashMap<Value, Vec<(usize, Value)>> {
    let mut found: HashMap<Value, Vec<_>> = HashMap::new();
    let entries = document["patches"].as_array().into_iter().flatten();
    for (index, entry) in entries.enumerate() {
        let text = (entry["patch"].as_str()).filter(|text| text.contains(APPROVE_ROLLOUT));
        if let Some(patch) = text.and_then(target::parse) {
            let of_target = found.entry(entry["target"].clone()).or_default();
            of_target.push((index, patch));
        }
    }
    found
}

/// Whether an earlier run wrote this patch. Only such a patch is written again.
fn holds_only_token(patch: &Value, bare: &Value, path: &[String]) -> bool {
    let mut expected = bare.clone();
    if let Some(annotations) = target::slot(&mut expected, path) {
        *annotations = json!({APPROVE_ROLLOUT: target::at(patch, path)[APPROVE_ROLLOUT]});
    }
    *patch == expected
}

impl Tokens {
    /// `path` leads to the annotations.
    fn set(&self, value: &mut Value, path: &[String]) -> Option<()> {
        let annotation = target::slot(target::slot(value, path)?, &[APPROVE_ROLLOUT.into()])?;
        // The order and the repeats within a value have a meaning, so each value stays whole.
        let mut seen = HashSet::new();
        let mut values = Vec::from_iter(self.values.iter().map(String::as_str));
        values.retain(|value| seen.insert(*value));
        let written = HashSet::<_>::from_iter(values.iter().flat_map(|value| value.split(',')));
        let held = annotation.as_str().filter(|_| self.keeps_others);
        let held = held.unwrap_or_default().split(',').map(str::trim);
        values.extend(held.filter(|token| !token.is_empty() && !written.contains(token)));
        *annotation = values.join(",").into();
        Some(())
    }
}
