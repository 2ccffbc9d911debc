//! Each system's `crd-defaults.yaml` follows from upstream's CRDs. `make crd-defaults` writes it.

use std::fs;
use std::path::Path;

use poolwarden::registry::SYSTEMS;
use poolwarden_testkit::upstream::{defined_by, guarded_crds};
use serde_json::Value;

const HEADER: &str = "# Written by `make crd-defaults`. Do not edit.\nkinds:\n";

/// Adds a line for each default at or below a schema.
fn list_defaults(schema: &Value, path: &str, lines: &mut Vec<String>) {
    for (key, property) in schema["properties"].as_object().into_iter().flatten() {
        let (path, earlier) = (format!("{path}.{key}"), lines.len());
        if let Some(default) = property.get("default") {
            lines.push(format!("      {path}: {default}\n"));
        }
        list_defaults(property, &path, lines);
        let is_ambiguous = key.contains('.') && lines.len() > earlier;
        assert!(!is_ambiguous, "a path cannot name the key {key}");
    }
    if let Some(items) = schema.get("items") {
        list_defaults(items, path, lines);
    }
    if let Some(values) = schema.get("additionalProperties") {
        list_defaults(values, &format!("{path}.*"), lines);
    }
}

/// One entry for each served version. The stored version comes first, since the first stands in
/// for those that the CRD lacks.
fn entries(crd: &Value) -> String {
    let (group, kind) = defined_by(crd);
    let mut versions = Vec::from_iter(crd["spec"]["versions"].as_array().unwrap());
    versions.retain(|version| version["served"] == true);
    versions.sort_by_key(|version| version["storage"] != true);
    let entry = |version: &Value| {
        let mut lines = Vec::new();
        let spec = &version["schema"]["openAPIV3Schema"]["properties"]["spec"];
        list_defaults(spec, "spec", &mut lines);
        let name = version["name"].as_str().unwrap();
        let head = format!("  - group: {group}\n    kind: {kind}\n    versions: [{name}]\n");
        match lines.concat() {
            defaults if defaults.is_empty() => head,
            defaults => format!("{head}    defaults:\n{defaults}"),
        }
    };
    versions.into_iter().map(entry).collect()
}

#[test]
#[ignore = "needs POOLWARDEN_UPSTREAM"]
fn the_tables_have_the_defaults_of_the_crds() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/systems");
    let crds = guarded_crds();
    assert!(
        !crds.is_empty(),
        "POOLWARDEN_UPSTREAM has no CRD of a guarded kind"
    );
    for system in SYSTEMS {
        let of_system = system.kinds.iter().filter_map(|kind| {
            crds.iter()
                .find(|crd| defined_by(crd) == (kind.group, kind.kind))
        });
        let entries: String = of_system.map(entries).collect();
        let wanted = (!entries.is_empty()).then(|| format!("{HEADER}{entries}"));
        let file = folder
            .join(system.id.replace('-', "_"))
            .join("crd-defaults.yaml");
        if let (Some(text), Some(_)) = (&wanted, std::env::var_os("POOLWARDEN_RECORD_DEFAULTS")) {
            fs::write(&file, text).unwrap();
        }
        let is_current = fs::read_to_string(&file).ok() == wanted;
        assert!(
            is_current,
            "{} is stale; run `make crd-defaults`",
            file.display()
        );
    }
}
