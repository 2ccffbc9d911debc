//! What happens to a manifest on its way to admission: kubectl merges it with the stored
//! object, and the server fills in defaults. Without this, a field that a manifest never had
//! would look removed. What is particular to a system is in the tables that the README describes.

mod defaults;
mod kept;
mod shoot;
mod spelling;
mod tables;

use std::collections::{BTreeSet, HashMap};

use serde_json::Value;

use crate::report::Caveat;
use tables::Completion;

/// Turns both objects into what a webhook would get, and says what that took on trust.
pub(crate) fn prepare(new: &mut Value, mut old: Option<&mut Value>) -> BTreeSet<Caveat> {
    let mut caveats = BTreeSet::new();
    let old_is_live = old.as_deref().is_some_and(is_live);
    if let Some(old) = old.as_deref_mut() {
        caveats.extend(prepare_stored(old));
        if kept::carry_over(new, old) {
            caveats.insert(Caveat::Kept);
        }
    }
    let is_shoot = tables::of(new)
        .iter()
        .any(|table| table.completion == Some(Completion::Shoot));
    if is_shoot && shoot::complete(new, old.as_deref()) {
        caveats.insert(Caveat::CloudProfile);
    }
    // A live copy shows which defaults its server has. So does an edited one.
    let edited_copy = (!old_is_live && is_live(new)).then(|| new.clone());
    let live = old
        .as_deref()
        .filter(|_| old_is_live)
        .or(edited_copy.as_ref());
    if defaults::fill(new, live) {
        caveats.insert(Caveat::Defaults);
    }
    if let Some(old) = old {
        spelling::adopt(new, old, old_is_live);
    }
    caveats
}

/// Turns an old manifest into the object that the server stored for it.
pub(crate) fn prepare_stored(old: &mut Value) -> Option<Caveat> {
    (!is_live(old) && defaults::fill(old, None)).then_some(Caveat::Defaults)
}

/// Whether the object was read from a server.
pub(crate) fn is_live(object: &Value) -> bool {
    let is_set = |key: &&str| !object["metadata"][key].is_null();
    [
        "uid",
        "resourceVersion",
        "generation",
        "creationTimestamp",
        "managedFields",
    ]
    .iter()
    .any(is_set)
}

/// Whether an absent field may be one that `kubectl apply` would keep after all.
pub(crate) fn lacks_apply_record(new: &Value, old: &Value) -> bool {
    is_live(old) && !kept::is_edited_copy(new) && kept::last_applied(old).is_none()
}

/// The other side's items of a list.
struct Counterparts<'a> {
    items: &'a [Value],
    by_name: HashMap<&'a Value, &'a Value>,
}

impl<'a> Counterparts<'a> {
    fn new(list: &'a Value) -> Self {
        let items = list.as_array().map(Vec::as_slice).unwrap_or_default();
        // Backwards, so that the first of a name stays.
        let named = items
            .iter()
            .rev()
            .filter_map(|item| Some((item.get("name")?, item)));
        Self {
            items,
            by_name: named.collect(),
        }
    }

    /// The one that stands for `item`: its namesake, or else the one at its index.
    fn of(&self, index: usize, item: &Value) -> Option<&'a Value> {
        let at_index = self.items.get(index);
        match item.get("name") {
            Some(name) if at_index.is_none_or(|other| other.get("name") != Some(name)) => {
                self.by_name.get(name).copied()
            }
            _ => at_index,
        }
    }
}

/// The value at a dotted path, or null.
fn at<'a>(object: &'a Value, path: &str) -> &'a Value {
    path.split('.').fold(object, |value, key| &value[key])
}

fn is_set(object: &Value, path: &str) -> bool {
    let value = at(object, path);
    !value.is_null() && !value.as_array().is_some_and(Vec::is_empty)
}

/// Sets a value that is absent or null, with the mappings above it. Tells whether it did.
fn set_absent(object: &mut Value, path: &[&str], value: &Value) -> bool {
    if value.is_null() {
        return false;
    }
    let mut slot = object;
    for key in path {
        if !slot.is_null() && !slot.is_object() {
            return false;
        }
        slot = &mut slot[key];
    }
    let is_absent = slot.is_null();
    if is_absent {
        *slot = value.clone();
    }
    is_absent
}

/// Copies a value from `old` unless `new` has one. Tells whether it did.
fn borrow(new: &mut Value, old: &Value, path: &[&str]) -> bool {
    set_absent(new, path, path.iter().fold(old, |value, key| &value[key]))
}
