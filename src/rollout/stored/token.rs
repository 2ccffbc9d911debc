//! The approval token. `docs/reference/tokens.md` gives the recipe.

use std::collections::BTreeMap;

use super::lines;
use crate::base::digest::{FULL, SHORT, sha256};
use crate::describe::format::model::Description;
use crate::describe::pool::{Cell, Pool};
use crate::kube::object::Object;

/// The tokens that approve one change.
pub struct Tokens {
    pub printed: String,
    /// What an earlier release printed for the same change, if that is another token.
    pub earlier: Option<String>,
}

impl Tokens {
    /// `object` gives its name and namespace to the token.
    pub fn of_pools(kind: &Description, object: &Object<'_>, sides: [&[Pool<'_>]; 2]) -> Self {
        let [old, new] = changed_pools(sides);
        let [old_later, new_later] = changed_later_rows(sides);
        // Without a difference in the first rows, their token would be one constant.
        let has_earlier = old != new && old_later != new_later;
        Tokens {
            earlier: has_earlier.then(|| token(kind, object, [&old, &new])),
            printed: token(kind, object, [&(old + &old_later), &(new + &new_later)]),
        }
    }

    /// For an object whose pools cannot be told. `None` if nothing that could roll them differs.
    pub fn of_unreadable(kind: &Description, old: &Object<'_>, new: &Object<'_>) -> Option<Self> {
        let [before, after] = [old, new].map(|side| whatever_can_roll(kind, side));
        (before != after).then(|| Tokens {
            printed: token(kind, new, [&before, &after]),
            earlier: None,
        })
    }

    pub fn are_among(&self, is_given: &dyn Fn(&str) -> bool) -> bool {
        is_given(&self.printed) || self.earlier.as_deref().is_some_and(is_given)
    }
}

/// The order of the sides does not count, so that the token of a change approves its rollback.
pub(super) fn token(kind: &Description, object: &Object<'_>, sides: [&str; 2]) -> String {
    let [one, other] = sides.map(|side| sha256(side, FULL));
    let (low, high) = ((&one).min(&other), (&one).max(&other));
    let (namespace, name) = (object.namespace(), object.name());
    sha256(
        &[&*kind.group, &kind.kind, namespace, name, low, high].join("\n"),
        SHORT,
    )
}

/// Each side's text for the pools that differ. A pool that only one side has is among them.
fn changed_pools(sides: [&[Pool<'_>]; 2]) -> [String; 2] {
    let is_chosen = |cell: &Cell<'_>| cell.needs_approval() && !cell.row.is_later;
    let [old, new] = sides.map(|pools| lines::by_pool(pools, is_chosen));
    changed_texts(&old, &new)
}

pub(super) fn changed_texts(
    old: &BTreeMap<&str, String>,
    new: &BTreeMap<&str, String>,
) -> [String; 2] {
    [(old, new), (new, old)].map(|(side, other)| {
        let changed = side
            .iter()
            .filter(|(name, text)| other.get(*name) != Some(text));
        changed
            .flat_map(|(name, text)| ["pool ", name, "\n", text])
            .collect()
    })
}

/// A row with `since` counts only where it differs, so that every other change keeps its token.
fn changed_later_rows(sides: [&[Pool<'_>]; 2]) -> [String; 2] {
    let [old, new] = sides.map(|pools| {
        let mut by_name = BTreeMap::new();
        by_name.extend(pools.iter().map(|pool| (pool.identity(), pool)));
        by_name
    });
    let (mut old_text, mut new_text) = (String::new(), String::new());
    for (identity @ (name, _), old) in old {
        let Some(new) = new.get(&identity) else {
            continue;
        };
        let (before, after): (Vec<_>, Vec<_>) = (old.cells.iter().zip(&new.cells))
            .filter(|(old, new)| old.row.is_later && (old.needs_approval() || new.needs_approval()))
            .filter(|(old, new)| lines::text(&old.value) != lines::text(&new.value))
            .unzip();
        if !before.is_empty() {
            old_text.extend(["later ", name, "\n", &lines::lines(before.into_iter())]);
            new_text.extend(["later ", name, "\n", &lines::lines(after.into_iter())]);
        }
    }
    [old_text, new_text]
}

fn whatever_can_roll(kind: &Description, object: &Object<'_>) -> String {
    let can_roll = |key: &str| {
        kind.rolling_annotations
            .iter()
            .any(|prefix| key.starts_with(&**prefix))
    };
    let annotations = object
        .annotations()
        .rewrite(|key, value| value.when(can_roll(key)));
    let sections = kind
        .configuration_sections()
        .map(|name| object.stored(name).to_json());
    let metadata = kind
        .rolling_metadata
        .iter()
        .map(|path| object.view().follow(&path.0).to_json());
    let top_level = (kind.reads_top_level).then(|| object.stored_top_level().to_json());
    sections
        .chain(top_level)
        .chain([annotations.pruned().to_json()])
        .chain(metadata)
        .collect()
}
