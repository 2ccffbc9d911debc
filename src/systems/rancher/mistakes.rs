//! Settings that Rancher accepts, and then drops or cannot give to a machine.

use super::POOLS;
use super::upgrades::{GLOBAL_CONFIG, SELECTOR_CONFIGS, VERSION, is_k3s};
use crate::checks::autoscaler::{annotated_bounds, stranded_pool};
use crate::checks::kubelet::refused_label;
use crate::checks::mistakes::Mistake;
use crate::json::Json;
use crate::json::path::{item_path, member_path};
use crate::kube::object::Object;
use crate::outcome::config_checks::ConfigCheck;
use crate::outcome::note::Note;

const STRATEGY: &str = "spec.rkeConfig.upgradeStrategy";

pub static OF_CLUSTER: &[Mistake] = &[
    Mistake {
        checks: &[ConfigCheck::DroppedSetting, ConfigCheck::KubeletLabel],
        reads: &[GLOBAL_CONFIG, SELECTOR_CONFIGS],
        find: mistaken_settings,
    },
    Mistake {
        checks: &[
            ConfigCheck::KubeletLabel,
            ConfigCheck::Platform,
            ConfigCheck::ReferenceKind,
            ConfigCheck::ReplicaBounds,
        ],
        reads: &[POOLS, VERSION],
        find: unfit_pools,
    },
    Mistake {
        checks: &[ConfigCheck::StuckDrain],
        reads: &[STRATEGY],
        find: stuck_drains,
    },
];

fn mistaken_settings(cluster: &Object<'_>) -> Vec<Note> {
    let mut notes = Vec::new();
    let mut check = |path: &str, config: &Json<'_>| {
        let labels = config.get("node-label");
        let mut texts = labels.items().iter().chain([labels]).map(Json::text);
        notes.extend(texts.find_map(|text| refused_label(&member_path(path, "node-label"), text)));
        for (key, value) in config.members() {
            let text = match value {
                Json::Text(folder) if key == "data-dir" && !folder.is_empty() => {
                    "is dropped by Rancher, so the data stays in the default folder; set spec.rkeConfig.dataDirectories.k8sDistro when you create the cluster"
                }
                Json::Int(_) | Json::Float(_) => {
                    "is a number, which Rancher drops, so no machine gets it; put it in quotes"
                }
                Json::Map(members) if !members.is_empty() => {
                    "is a map, which Rancher drops, so no machine gets it; write a string, or a list of key=value strings"
                }
                _ => continue,
            };
            notes.push(Note::at(
                ConfigCheck::DroppedSetting,
                &member_path(path, key),
                text,
            ));
        }
    };
    check(GLOBAL_CONFIG, cluster.at(GLOBAL_CONFIG));
    for (position, entry) in cluster.at(SELECTOR_CONFIGS).items().iter().enumerate() {
        check(
            &(item_path(SELECTOR_CONFIGS, position) + ".config"),
            entry.get("config"),
        );
    }
    notes
}

fn unfit_pools(cluster: &Object<'_>) -> Vec<Note> {
    let mut notes = Vec::new();
    for pool in cluster.at(POOLS).items() {
        let mut add = |check, field: &str, text| {
            notes.push(Note::at(
                check,
                &(item_path(POOLS, pool.name()) + field),
                text,
            ));
        };
        let is_server = pool.get("etcdRole").is_true() || pool.get("controlPlaneRole").is_true();
        if pool.get("machineOS").text() == "windows" && (is_server || is_k3s(cluster)) {
            let text = "is windows, on which only RKE2 workers run, so these machines never join; use linux, or give the pool only workerRole under RKE2";
            add(ConfigCheck::Platform, ".machineOS", text);
        }
        // Rancher makes a template from a machine config. It hands any other kind to Cluster API.
        let [version, kind] =
            ["apiVersion", "kind"].map(|key| pool.get("machineConfigRef").get(key).text());
        if !(version.is_empty()
            || version.starts_with("rke-machine-config.")
            || kind.ends_with("Template"))
        {
            let text = "names neither a machine config nor a template, so no working machine can be cloned from it; name the kind that ends in Template";
            add(ConfigCheck::ReferenceKind, ".machineConfigRef", text);
        }
        let mut labels = pool.get("labels").members().iter();
        notes.extend(
            labels.find_map(|(key, _)| {
                refused_label(&(item_path(POOLS, pool.name()) + ".labels"), key)
            }),
        );
        let own = ["autoscalingMinSize", "autoscalingMaxSize"].map(|key| pool.get(key).count());
        let bounds = Some(own).filter(|own| !own.contains(&None));
        if let Some(bounds) = bounds.or(annotated_bounds(pool.get("machineDeploymentAnnotations")))
        {
            let path = item_path(POOLS, pool.name()) + ".quantity";
            notes.extend(stranded_pool(bounds, pool.get("quantity"), &path));
        }
    }
    notes
}

fn stuck_drains(cluster: &Object<'_>) -> Vec<Note> {
    let note = |name: &&str| {
        let options = cluster.at(STRATEGY).get(name);
        let is_stuck = options.get("enabled").is_true()
            && matches!(options.get("ignoreDaemonSets"), Json::Flag(false));
        let text = "is false, so each drain fails on a DaemonSet's pod and the upgrade stops; set it to true";
        is_stuck.then(|| {
            Note::at(
                ConfigCheck::StuckDrain,
                &format!("{STRATEGY}.{name}.ignoreDaemonSets"),
                text,
            )
        })
    };
    ["controlPlaneDrainOptions", "workerDrainOptions"]
        .iter()
        .filter_map(note)
        .collect()
}
