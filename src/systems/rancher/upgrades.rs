//! Edits that a running cluster cannot take. Only Rancher's UI prevents them.

use crate::checks::upgrades::{control_plane_step, fixed_setting};
use crate::json::Json;
use crate::json::path::member_path;
use crate::kube::object::{Object, WriteSides};
use crate::kube::version::Version;
use crate::outcome::config_checks::ConfigCheck;
use crate::outcome::note::Note;

pub const VERSION: &str = "spec.kubernetesVersion";
pub const GLOBAL_CONFIG: &str = "spec.rkeConfig.machineGlobalConfig";
pub const SELECTOR_CONFIGS: &str = "spec.rkeConfig.machineSelectorConfig";
const RESTORE: &str = "spec.rkeConfig.etcdSnapshotRestore";

/// The settings that count only when a cluster is created, with their defaults.
const FIXED_SETTINGS: [(&str, &str); 5] = [
    ("cluster-cidr", "10.42.0.0/16"),
    ("cluster-dns", "10.43.0.10"),
    ("cluster-domain", "cluster.local"),
    ("cni", "calico"),
    ("service-cidr", "10.43.0.0/16"),
];

/// The version's suffix alone chooses the distribution.
pub fn is_k3s(cluster: &Object<'_>) -> bool {
    cluster.at(VERSION).text().contains("k3s")
}

pub fn unsupported(write: WriteSides<'_>) -> Vec<Note> {
    let Some(old) = write.old.filter(|old| old.at("spec.rkeConfig").is_set()) else {
        return Vec::new();
    };
    // A restore rightly brings back the version and the settings of its snapshot.
    if write.changes(RESTORE) && write.new.at(RESTORE).is_set() {
        return Vec::new();
    }
    let mut notes = Vec::from_iter(version_change(old, write.new));
    if write.changes(GLOBAL_CONFIG) || write.changes(SELECTOR_CONFIGS) {
        for (key, default) in FIXED_SETTINGS {
            let [before, after] = [old, write.new].map(|side| setting(side, key));
            // K3s has no setting `cni`.
            if words(before.1, default) != words(after.1, default) && !(key == "cni" && is_k3s(old))
            {
                notes.push(fixed_setting(&member_path(after.0, key)));
            }
        }
    }
    notes
}

fn version_change(old: &Object<'_>, new: &Object<'_>) -> Option<Note> {
    let [from, to] = [old, new].map(|side| Version::parse(side.at(VERSION).text()));
    let (Version(_, from, _), Version(_, to, _)) = (from?, to?);
    if is_k3s(old) == is_k3s(new) {
        return control_plane_step(VERSION, from, to);
    }
    let text = "switches between RKE2 and K3s, so both are installed on the same machines and the cluster never settles; keep the suffix, or create a new cluster";
    Some(Note::at(ConfigCheck::FixedSetting, VERSION, text))
}

/// Where a setting is given, and its value. A later entry overrides an earlier one.
fn setting<'o>(cluster: &'o Object<'_>, key: &str) -> (&'static str, &'o Json<'o>) {
    let entries = cluster.at(SELECTOR_CONFIGS).items().iter();
    let mut values = entries.map(|entry| entry.get("config").get(key));
    match values.rfind(|value| value.is_set()) {
        Some(value) => ("spec.rkeConfig.machineSelectorConfig[].config", value),
        None => (GLOBAL_CONFIG, cluster.at(GLOBAL_CONFIG).get(key)),
    }
}

/// A value is a list, or a string with commas. Multus runs beside the network plugin, and may come
/// and go.
fn words<'v>(value: &'v Json<'_>, default: &'v str) -> Vec<&'v str> {
    let texts = value.items().iter().chain([value]).map(Json::text);
    let mut words: Vec<_> = texts
        .flat_map(|text| text.split(','))
        .map(str::trim_ascii)
        .collect();
    words.retain(|word| !matches!(*word, "" | "multus"));
    if words.is_empty() {
        vec![default]
    } else {
        words
    }
}
