//! What a kustomization refers to. Building it is left to kustomize.

use serde_json::Value;

/// The names that kustomize looks for.
pub(crate) const FILE_NAMES: [&str; 3] =
    ["kustomization.yaml", "kustomization.yml", "Kustomization"];

pub(crate) fn is_file_name(file: &str) -> bool {
    FILE_NAMES.contains(&file.rsplit('/').next().unwrap_or_default())
}

/// Kustomize reads a key in any case.
fn field<'v>(value: &'v Value, key: &str) -> &'v Value {
    let mut fields = value.as_object().into_iter().flatten();
    let found = fields.find(|(name, _)| name.eq_ignore_ascii_case(key));
    found.map_or(&Value::Null, |(_, value)| value)
}

pub(crate) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The files that hold parts of objects, which must never be judged as whole ones.
pub(crate) fn patches(kustomization: &Value) -> impl Iterator<Item = &str> {
    let by_path = (["patches", "patchesJson6902"].into_iter())
        .flat_map(|key| items(field(kustomization, key)))
        .filter_map(|patch| field(patch, "path").as_str().or(patch.as_str()));
    let merges = items(field(kustomization, "patchesStrategicMerge")).iter();
    (by_path.chain(merges.filter_map(Value::as_str))).filter(|entry| !is_inline(entry))
}

/// Some lists take a whole document in place of a path.
pub(crate) fn is_inline(entry: &str) -> bool {
    entry.contains('\n') || entry.trim_start().starts_with('{')
}

/// The lists whose entries kustomize fetches if they are URLs, and otherwise builds or reads.
pub(crate) const RESOURCE_LISTS: [&str; 3] = ["resources", "bases", "components"];
/// The lists whose entries configure a plugin, which may be a built-in one.
pub(crate) const PLUGIN_LISTS: [&str; 3] = ["generators", "transformers", "validators"];

fn strings<'v>(value: &'v Value, keys: &'v [&str]) -> impl Iterator<Item = &'v str> {
    let values = keys.iter().map(|key| field(value, key));
    let entries = values.flat_map(|value| items(value).iter().chain([value]));
    (entries.filter_map(Value::as_str)).filter(|entry| !entry.is_empty() && !is_inline(entry))
}

/// The files and directories that configure plugins.
pub(crate) fn plugins(kustomization: &Value) -> impl Iterator<Item = &str> {
    strings(kustomization, &PLUGIN_LISTS)
}

/// Every file, directory and URL that a kustomization reads, as it is written there.
pub(crate) fn references(kustomization: &Value) -> Vec<String> {
    let listed = strings(kustomization, &RESOURCE_LISTS)
        .chain(strings(kustomization, &["crds", "configurations"]))
        .chain(plugins(kustomization))
        .chain(patches(kustomization))
        .chain(field(field(kustomization, "openapi"), "path").as_str());
    let mut found = Vec::from_iter(listed.map(str::to_owned));
    for key in ["configMapGenerator", "secretGenerator", "replacements"] {
        found.extend(
            items(field(kustomization, key))
                .iter()
                .flat_map(plugin_references),
        );
    }
    for chart in items(field(kustomization, "helmCharts")) {
        found.extend(values_files(chart).map(str::to_owned));
        found.push(chart_directory(kustomization, chart));
    }
    found
}

/// The files that a built-in generator or transformer reads.
pub(crate) fn plugin_references(configuration: &Value) -> Vec<String> {
    let keys = ["path", "paths", "files", "env", "envs", "targetFilePath"];
    // An entry of `files` can be `key=path`.
    let paths = strings(configuration, &keys)
        .map(|entry| entry.split_once('=').map_or(entry, |(_, path)| path));
    let nested = items(field(configuration, "replacements")).iter();
    (paths.map(str::to_owned))
        .chain(nested.flat_map(plugin_references))
        .collect()
}

/// The values files of an entry of `helmCharts`.
pub(crate) fn values_files(chart: &Value) -> impl Iterator<Item = &str> {
    strings(chart, &["valuesFile", "additionalValuesFiles"])
}

/// Where kustomize looks for an entry of `helmCharts` before it pulls that.
pub(crate) fn chart_directory(kustomization: &Value, chart: &Value) -> String {
    let home = field(field(kustomization, "helmGlobals"), "chartHome").as_str();
    let (home, name) = (
        home.unwrap_or("charts"),
        field(chart, "name").as_str().unwrap_or("?"),
    );
    match (
        field(chart, "repo").as_str(),
        field(chart, "version").as_str(),
    ) {
        (Some(_), Some(version)) => format!("{home}/{name}-{version}/{name}"),
        _ => format!("{home}/{name}"),
    }
}
