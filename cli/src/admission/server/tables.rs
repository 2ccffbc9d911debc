//! What servers add to each kind. The README of this folder gives the format.

use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::Value;

use super::defaults::Defaults;
use crate::systems;
use crate::yaml;

static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    let mut files = vec![(
        "deployment-tools.yaml",
        include_str!("deployment-tools.yaml"),
    )];
    files.extend(systems::tables("server.yaml"));
    files.extend(systems::tables("crd-defaults.yaml"));
    Tables::read(&files)
});

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Tables {
    written_by_others: Vec<String>,
    kinds: Vec<KindTable>,
}

/// What one file says about a kind.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct KindTable {
    group: String,
    kind: String,
    #[serde(default)]
    versions: Vec<String>,
    #[serde(default)]
    pub defaults: Defaults,
    pub defaults_if_set: Option<String>,
    #[serde(default)]
    pub kept: Vec<KeptFields>,
    #[serde(default)]
    pub kept_items: Vec<KeptItem>,
    pub respelled: Option<Respelled>,
    pub completion: Option<Completion>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct KeptFields {
    pub paths: Vec<String>,
    pub if_set: Option<String>,
    pub unless_set: Option<String>,
    pub if_equals: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct KeptItem {
    pub list: String,
    pub field: String,
    pub starts_with: String,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Respelled {
    Always,
    IfLive,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Completion {
    Shoot,
}

/// The entries for the object's group, kind and version.
pub(super) fn of(object: &Value) -> Vec<&'static KindTable> {
    TABLES.of(object)
}

/// Whether a controller or a deployment tool writes this label or annotation.
pub(super) fn is_written_by_others(key: &str) -> bool {
    TABLES.written_by_others.iter().any(|known| {
        let prefix = known.strip_suffix('*');
        prefix.map_or(key == known, |prefix| key.starts_with(prefix))
    })
}

impl Tables {
    /// The files are compiled in, so a fault in one fails every test.
    fn read(files: &[(&str, &str)]) -> Self {
        let mut all = Self::default();
        for (name, text) in files {
            let stream = yaml::read(text.as_bytes()).unwrap_or_else(|e| panic!("{name}: {e}"));
            for root in stream.roots() {
                let file = Self::deserialize(root.to_value());
                let file = file.unwrap_or_else(|error| panic!("{name}: {error}"));
                all.written_by_others.extend(file.written_by_others);
                all.kinds.extend(file.kinds);
            }
        }
        all
    }

    fn of(&self, object: &Value) -> Vec<&KindTable> {
        let api_version = object["apiVersion"].as_str().unwrap_or_default();
        let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
        let is_of_kind = |table: &&KindTable| table.group == group && object["kind"] == table.kind;
        let of_kind = self.kinds.iter().filter(is_of_kind);
        // Without this, a change from a version that the tables lack would seem to add every default.
        let mut named = of_kind.clone().flat_map(|table| &table.versions);
        let version = named.clone().find(|it| *it == version).or(named.next());
        let has_version = |table: &&KindTable| {
            table.versions.is_empty() || version.is_some_and(|it| table.versions.contains(it))
        };
        of_kind.filter(has_version).collect()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_entry_is_chosen_by_group_kind_and_version() {
        let text = "kinds:
          - {group: a.example.com, kind: Pool, versions: [v2], defaultsIfSet: second}
          - {group: a.example.com, kind: Pool, versions: [v1], defaultsIfSet: first}
          - {group: a.example.com, kind: Pool, defaultsIfSet: any}
          - {group: b.example.com, kind: Pool, defaultsIfSet: namesake}";
        let tables = Tables::read(&[("test", text)]);
        for (api_version, expected) in [
            ("a.example.com/v1", &["first", "any"][..]),
            ("a.example.com/v2", &["second", "any"]),
            ("a.example.com/v3", &["second", "any"]),
            ("b.example.com/v1", &["namesake"]),
            ("v1", &[]),
        ] {
            let chosen = tables.of(&json!({"apiVersion": api_version, "kind": "Pool"}));
            let marks: Vec<_> = chosen.iter().flat_map(|it| &it.defaults_if_set).collect();
            assert_eq!(marks, expected, "{api_version}");
        }
    }

    #[test]
    fn every_entry_names_a_built_in_kind() {
        for table in &TABLES.kinds {
            let (group, kind) = (&table.group, &table.kind);
            assert!(
                poolwarden_testkit::upstream::is_guarded(group, kind),
                "{kind}.{group}"
            );
        }
    }
}
