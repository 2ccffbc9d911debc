//! What a kustomization refers to. Building it is left to kustomize.

use serde_json::Value;

/// The names that kustomize looks for.
pub(crate) const FILE_NAMES: [&str; 3] =
    ["kustomization.yaml", "kustomization.yml", "Kustomization"];

pub(crate) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The files that hold parts of objects, which must never be judged as whole ones.
pub(crate) fn patches(kustomization: &Value) -> impl Iterator<Item = &str> {
    let by_path = (["patches", "patchesJson6902"].into_iter())
        .flat_map(|key| items(&kustomization[key]))
        .filter_map(|patch| patch["path"].as_str().or(patch.as_str()));
    let merges = items(&kustomization["patchesStrategicMerge"]).iter();
    (by_path.chain(merges.filter_map(Value::as_str))).filter(|entry| !is_inline(entry))
}

/// Some lists take a whole document in place of a path.
pub(crate) fn is_inline(entry: &str) -> bool {
    entry.contains('\n') || entry.trim_start().starts_with('{')
}
