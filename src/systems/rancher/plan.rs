//! The configuration and the files that Rancher's planner gives to the machines of each pool.
//!
//! Each function gives a map by pool name or, for a custom cluster, the value of its one pool.

use std::collections::BTreeSet;

use super::POOLS;
use crate::base::digest::{FULL, sha256};
use crate::describe::functions::Side;
use crate::json::{Json, Member, NULL};
use crate::kube::selector;
use crate::outcome::forecast::Certainty;

const GLOBAL_CONFIG: &str = "spec.rkeConfig.machineGlobalConfig";
const SELECTOR_CONFIG: &str = "spec.rkeConfig.machineSelectorConfig";
const SELECTOR_FILES: &str = "spec.rkeConfig.machineSelectorFiles";
const REGISTRY: &str = "system-default-registry";
/// The values of these keys become the text of a file.
const FILE_KEYS: [&str; 3] = ["audit-policy-file", "cloud-provider-config", "flannel-conf"];

/// Pools times the bytes that each must go through. Past it, any edit of those may reach any pool.
const WORK_BYTES: usize = 2 << 20;

/// Who reads a key of the configuration. Rancher takes that from each release's metadata, which
/// admission cannot see.
#[derive(PartialEq)]
enum Readers {
    Servers,
    All,
    Unknown,
}

fn readers(key: &str) -> Readers {
    match key {
        "cluster-cidr"
        | "cluster-dns"
        | "cluster-domain"
        | "cni"
        | "disable"
        | "disable-kube-proxy"
        | "etcd-arg"
        | "etcd-expose-metrics"
        | "kube-apiserver-arg"
        | "kube-controller-manager-arg"
        | "kube-scheduler-arg"
        | "service-cidr"
        | "service-node-port-range"
        | "tls-san" => Readers::Servers,
        "audit-policy-file"
        | "cloud-provider-config"
        | "cloud-provider-name"
        | "debug"
        | "kube-proxy-arg"
        | "kubelet-arg"
        | "profile"
        | "protect-kernel-defaults"
        | "resolv-conf"
        | "selinux"
        | REGISTRY => Readers::All,
        _ if key.ends_with("-extra-env") || key.ends_with("-extra-mount") => Readers::All,
        _ => Readers::Unknown,
    }
}

pub fn is_server(pool: &Json<'_>) -> bool {
    pool.get("etcdRole").is_true() || pool.get("controlPlaneRole").is_true()
}

/// The machines of one pool.
struct Machines<'s, 'a> {
    cluster: &'a Json<'a>,
    /// Null for the nodes of a custom cluster.
    pool: &'a Json<'a>,
    /// The labels that some pool sets, and that the others' machines are taken to lack.
    pool_labels: &'s BTreeSet<&'a str>,
}

impl<'a> Machines<'_, 'a> {
    /// `None` if it is not known whether they have the label.
    fn label(&self, key: &str) -> Option<Option<&'a str>> {
        let role = |field| self.pool.get(field).is_true().then_some("true");
        let own = self.pool.get("labels").get(key);
        Some(match key {
            _ if self.pool.is_null() => return None,
            _ if own.is_set() => Some(own.text()),
            "rke.cattle.io/rke-machine-pool-name" => Some(self.pool.name()),
            "rke.cattle.io/etcd-role" => role("etcdRole"),
            "rke.cattle.io/control-plane-role" => role("controlPlaneRole"),
            "rke.cattle.io/worker-role" => role("workerRole"),
            "cattle.io/os" => match self.pool.get("machineOS").text() {
                "" => Some("linux"),
                os => Some(os),
            },
            _ if self.pool_labels.contains(key) => None,
            _ => return None,
        })
    }

    /// `None` if that depends on a label that is not known.
    fn are_selected_by(&self, entry: &Json<'_>) -> Option<bool> {
        let mut outcome = Some(true);
        for term in selector::terms(entry.get("machineLabelSelector")) {
            match term
                .ok()
                .and_then(|term| Some(term.matches(self.label(&term.key)?)))
            {
                Some(true) => {}
                Some(false) => return Some(false),
                None => outcome = None,
            }
        }
        outcome
    }

    /// The items of a list that select them surely, or else perhaps.
    fn entries(&self, list: &str, are_sure: bool) -> Vec<&'a Json<'a>> {
        let entries = self.cluster.at(list).items().iter();
        let wanted = are_sure.then_some(true);
        entries
            .filter(|entry| self.are_selected_by(entry) == wanted)
            .collect()
    }

    /// A later block replaces a key of an earlier one.
    fn overlay(&self) -> Json<'a> {
        let is_rke2 = self
            .cluster
            .at("spec.kubernetesVersion")
            .text()
            .contains("rke2");
        let mut members = Vec::from_iter(is_rke2.then(|| ("cni".into(), "calico".into())));
        members.extend_from_slice(self.cluster.at(GLOBAL_CONFIG).members());
        for entry in self.entries(SELECTOR_CONFIG, true) {
            members.extend_from_slice(entry.get("config").members());
        }
        // Rancher gives servers the global registry, whatever an entry says.
        let registry = self.cluster.at(GLOBAL_CONFIG).get(REGISTRY);
        if is_server(self.pool) && !registry.text().is_empty() {
            members.push((REGISTRY.into(), registry.clone()));
        }
        Json::map(members)
    }

    /// Rancher drops numbers, maps and empty values.
    fn config(&self, wanted: &Readers) -> Vec<Member<'a>> {
        let kept = self.overlay().rewrite(|key, value| match value {
            Json::Text(_) | Json::Flag(_) | Json::List(_) if readers(key) == *wanted => {
                value.pruned()
            }
            _ => Json::Null,
        });
        kept.members().to_vec()
    }

    /// Each file's path as `name`, and where its content comes from, in the order in which Rancher
    /// hashes them. A dynamic file changes without a restart.
    fn files(&self, are_sure: bool) -> Json<'a> {
        let mut files = Vec::new();
        for entry in self.entries(SELECTOR_FILES, are_sure) {
            let sources = entry.get("fileSources").items().iter();
            for (kind, source) in sources.flat_map(Json::members) {
                let items = source.get("items").items().iter();
                for item in items.filter(|item| !item.get("dynamic").is_true()) {
                    let origin = [
                        kind,
                        source.name(),
                        item.get("key").text(),
                        item.get("hash").text(),
                    ];
                    let file = Json::single("name", item.get("path").clone());
                    files.push(file.with(&["source"], origin.join(" ").into()));
                }
            }
        }
        Json::list(files).pruned()
    }
}

/// `blocks` are the paths that `value` reads. If they are too large to read for each pool, every
/// pool gets their digest where `is_fallback`, and else nothing.
fn by_pool<'a>(
    side: Side<'a>,
    blocks: &[&str],
    is_fallback: bool,
    value: &dyn Fn(&Machines<'_, 'a>) -> Json<'a>,
) -> Json<'a> {
    let (cluster, pools) = (side.object.view(), side.object.at(POOLS).items());
    let mut pool_labels = BTreeSet::new();
    let labels = pools.iter().flat_map(|pool| pool.get("labels").members());
    pool_labels.extend(labels.map(|(key, _)| &**key));
    let text: String = blocks
        .iter()
        .map(|path| cluster.at(path).to_json())
        .collect();
    let digest = (text.len().saturating_mul(pools.len()) > WORK_BYTES)
        .then(|| Json::from(sha256(&text, FULL)).when(is_fallback));
    let of = |pool| {
        let pool_labels = &pool_labels;
        let machines = Machines {
            cluster,
            pool,
            pool_labels,
        };
        digest.clone().unwrap_or_else(|| value(&machines))
    };
    match pools {
        [] => of(NULL),
        _ => Json::map(pools.iter().map(|pool| (pool.name().into(), of(pool)))),
    }
}

const CONFIGS: &[&str] = &[GLOBAL_CONFIG, SELECTOR_CONFIG];

pub fn agent_config(side: Side<'_>) -> Json<'_> {
    by_pool(side, CONFIGS, false, &|it| {
        Json::map(it.config(&Readers::All)).unless_empty()
    })
}

pub fn server_config(side: Side<'_>) -> Json<'_> {
    by_pool(side, CONFIGS, false, &|it| {
        Json::map(it.config(&Readers::Servers)).unless_empty()
    })
}

/// The keys that Rancher may drop, and the entries that may select the pool.
pub fn uncertain_config(side: Side<'_>) -> Json<'_> {
    by_pool(side, CONFIGS, true, &|machines| {
        let mut members = machines.config(&Readers::Unknown);
        let entries = machines.entries(SELECTOR_CONFIG, false).into_iter();
        let entries = Json::list(entries.cloned()).pruned();
        members.extend(entries.is_set().then(|| ("config".into(), entries)));
        Json::map(members).unless_empty()
    })
}

/// The keys that reach a machine outside its configuration file: the registry of the installer's
/// image, and an empty value for which Rancher still writes a file.
pub fn config_beside_file(side: Side<'_>) -> Json<'_> {
    // The first block with a registry counts here, which is the reverse of the overlay.
    let entries = side.object.at(SELECTOR_CONFIG).items().iter();
    let for_all = entries.filter(|entry| entry.get("machineLabelSelector").is_null());
    let blocks = [side.object.at(GLOBAL_CONFIG)].into_iter();
    let blocks = blocks.chain(for_all.map(|entry| entry.get("config")));
    let mut registries = blocks.map(|block| block.get(REGISTRY));
    let registry = registries.find(|value| matches!(value, Json::Text(_)));
    by_pool(side, CONFIGS, false, &|machines| {
        let files = machines.overlay().only(&FILE_KEYS);
        let empty = files.rewrite(|_, value| value.when(*value == "".into()));
        let all = empty.with(&[REGISTRY], registry.unwrap_or(NULL).pruned());
        all.rewrite(|_, value| value.clone()).unless_empty()
    })
}

pub fn selected_files(side: Side<'_>) -> Json<'_> {
    by_pool(side, &[SELECTOR_FILES], false, &|it| it.files(true))
}

pub fn uncertain_files(side: Side<'_>) -> Json<'_> {
    by_pool(side, &[SELECTOR_FILES], true, &|it| it.files(false))
}

/// Another source for the same path can have the same content.
pub fn other_files(old: &Json<'_>, new: &Json<'_>) -> Option<Certainty> {
    let paths = old.items().iter().map(Json::name);
    let has_same_paths = paths.eq(new.items().iter().map(Json::name));
    Some(if has_same_paths {
        Certainty::Likely
    } else {
        Certainty::Will
    })
}
