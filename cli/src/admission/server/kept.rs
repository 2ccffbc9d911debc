//! What others wrote to the stored object, which `kubectl apply` leaves in place.

use std::collections::HashSet;

use poolwarden::keys;
use serde_json::{Map, Value};

use super::tables::{self, KeptItem};
use super::{at, borrow, is_live, is_set};

const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// The annotations that the policy writes, or has people write.
const OWN_KEYS: [&str; 4] = [
    keys::APPROVE_ROLLOUT,
    keys::CREDENTIALS_HASH,
    keys::CREDENTIALS_RECREATED,
    keys::ROLLOUT_HASH,
];

/// Adds to `new` what the stored object would keep. Tells whether that went beyond
/// the status and the server's own metadata, which every update keeps.
pub(super) fn carry_over(new: &mut Value, old: &Value) -> bool {
    let has_status = |object: &Value| {
        object["status"]
            .as_object()
            .is_some_and(|status| !status.is_empty())
    };
    // Between two manifests, or in an edited copy, whatever is absent was removed.
    let is_merged = !is_edited_copy(new) && (is_live(old) || (has_status(old) && !has_status(new)));
    if has_status(old) {
        new["status"] = old["status"].clone();
    }
    for key in ["uid", "deletionTimestamp"] {
        borrow(new, old, &["metadata", key]);
    }
    if !is_merged {
        return false;
    }
    let record = last_applied(old);
    let mut has_kept = keep_finalizers(new, old, record.as_ref());
    borrow(new, old, &["metadata", "ownerReferences"]);
    has_kept |= match &record {
        Some(record) => keep_unrecorded(new, old, record),
        None => keep_known_metadata(new, old) | keep_known_fields(new, old),
    };
    for item in tables::of(new)
        .into_iter()
        .flat_map(|table| &table.kept_items)
    {
        has_kept |= keep_item(new, old, item);
    }
    has_kept
}

/// `kubectl get`, then an edit: the manifest already has all that should stay.
pub(super) fn is_edited_copy(new: &Value) -> bool {
    !new["metadata"]["resourceVersion"].is_null()
}

pub(super) fn last_applied(old: &Value) -> Option<Value> {
    serde_json::from_str(old["metadata"]["annotations"][LAST_APPLIED].as_str()?)
        .ok()
        .filter(Value::is_object)
}

fn keep_finalizers(new: &mut Value, old: &Value, record: Option<&Value>) -> bool {
    let finalizers = |object: &Value| {
        object["metadata"]["finalizers"]
            .as_array()
            .cloned()
            .unwrap_or_default()
    };
    let (mut wanted, applied) = (finalizers(new), record.map(finalizers).unwrap_or_default());
    let known: HashSet<_> = wanted.iter().chain(&applied).collect();
    let kept: Vec<Value> = finalizers(old)
        .into_iter()
        .filter(|name| !known.contains(name))
        .collect();
    let Some(Value::Object(metadata)) = new.get_mut("metadata").filter(|_| !kept.is_empty()) else {
        return false;
    };
    // `finalizers: []` is how people clear them.
    if wanted.is_empty() && metadata.contains_key("finalizers") {
        return false;
    }
    wanted.extend(kept);
    metadata.insert("finalizers".into(), wanted.into());
    true
}

/// kubectl's three-way merge: only what it applied last time can be removed. Lists go as a whole.
fn keep_unrecorded(new: &mut Value, old: &Value, record: &Value) -> bool {
    let mut has_kept = false;
    for section in ["labels", "annotations"] {
        let (stored, applied) = (&old["metadata"][section], &record["metadata"][section]);
        let keys = stored.as_object().into_iter().flat_map(Map::keys);
        for key in keys.filter(|key| *key != LAST_APPLIED && applied.get(key).is_none()) {
            has_kept |= borrow(new, old, &["metadata", section, key]);
        }
    }
    // A kind without a spec has its configuration, and its server's defaults, at the top level.
    if let (Value::Object(new), Value::Object(old)) = (&mut *new, old)
        && !(old.contains_key("spec") || old.contains_key("data"))
    {
        for (key, stored) in old {
            if key != "status" && !new.contains_key(key) && record.get(key).is_none() {
                new.insert(key.clone(), stored.clone());
                has_kept = true;
            }
        }
    }
    for section in ["spec", "data"] {
        if let Some(wanted) = new.get_mut(section) {
            has_kept |= merge(wanted, &old[section], &record[section]);
        }
    }
    has_kept
}

fn merge(new: &mut Value, old: &Value, record: &Value) -> bool {
    let (Value::Object(new), Value::Object(old)) = (new, old) else {
        return false;
    };
    let mut has_kept = false;
    for (key, stored) in old {
        if let Some(wanted) = new.get_mut(key) {
            has_kept |= merge(wanted, stored, &record[key]);
        } else if record.get(key).is_none() {
            new.insert(key.clone(), stored.clone());
            has_kept = true;
        }
    }
    has_kept
}

fn keep_known_metadata(new: &mut Value, old: &Value) -> bool {
    let is_known =
        |key: &&String| OWN_KEYS.contains(&key.as_str()) || tables::is_written_by_others(key);
    let mut has_kept = false;
    for section in ["labels", "annotations"] {
        for key in old["metadata"][section]
            .as_object()
            .into_iter()
            .flat_map(Map::keys)
            .filter(is_known)
        {
            has_kept |= borrow(new, old, &["metadata", section, key]);
        }
    }
    has_kept
}

/// The spec fields that controllers write.
fn keep_known_fields(new: &mut Value, old: &Value) -> bool {
    let mut has_kept = false;
    for fields in tables::of(new).into_iter().flat_map(|table| &table.kept) {
        let has = |path: &String| is_set(new, path);
        if !fields.if_set.iter().all(has) || fields.unless_set.iter().any(has) {
            continue;
        }
        for path in &fields.paths {
            if fields
                .if_equals
                .iter()
                .all(|other| at(old, other) == at(old, path))
            {
                has_kept |= borrow(new, old, &path.split('.').collect::<Vec<_>>());
            }
        }
    }
    has_kept
}

/// Puts a controller's own item back into a list, at its old place.
fn keep_item(new: &mut Value, old: &Value, kept: &KeptItem) -> bool {
    let is_kept = |item: &Value| {
        let text = item[&kept.field].as_str();
        text.is_some_and(|text| text.starts_with(&kept.starts_with))
    };
    let stored = at(old, &kept.list).as_array().into_iter().flatten();
    let Some((index, item)) = stored.enumerate().find(|(_, item)| is_kept(item)) else {
        return false;
    };
    let (parents, key) = kept.list.rsplit_once('.').unwrap_or_default();
    let parent = parents
        .split('.')
        .try_fold(new, |value, key| value.get_mut(key));
    let Some(Value::Object(parent)) = parent else {
        return false;
    };
    match parent.entry(key).or_insert(Value::Array(Vec::new())) {
        Value::Array(items) if !items.iter().any(is_kept) => {
            items.insert(index.min(items.len()), item.clone());
            true
        }
        _ => false,
    }
}
