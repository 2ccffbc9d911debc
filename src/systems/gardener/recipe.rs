//! Gardener's own node-agent key and in-place status hash, byte for byte.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, Datelike, Timelike};

use super::pools::{DNS, KUBELET, OF_SHOOT, VERSION, dns_needs_new_nodes, effective, is_in_place};
use super::rotation::Rotation;
use crate::base::digest::{FULL, SHORT, sha256};
use crate::json::Json;
use crate::kube::object::Object;
use crate::kube::quantity;
use crate::kube::version::Version;
use crate::outcome::forecast::UpstreamValues;

/// In the order in which Gardener joins them.
const RESERVED: [&str; 4] = ["cpu", "memory", "pid", "ephemeralStorage"];
const EVICTION: [&str; 5] = [
    "imageFSAvailable",
    "imageFSInodesFree",
    "memoryAvailable",
    "nodeFSAvailable",
    "nodeFSInodesFree",
];

/// The values of each of the named pools.
pub fn upstream_values(
    shoot: &Object<'_>,
    names: &BTreeSet<&str>,
) -> BTreeMap<String, UpstreamValues> {
    let rotations = Rotation::both(shoot);
    let mut values = BTreeMap::new();
    let pools = shoot.at(OF_SHOOT.list).items().iter();
    for pool in pools.filter(|pool| names.contains(pool.name())) {
        let resolved = ResolvedPool {
            pool,
            version: effective(shoot, pool, VERSION),
            kubelet: effective(shoot, pool, KUBELET),
            rotated: rotations
                .each_ref()
                .map(|rotation| rotation.time(pool.name())),
            has_dns_item: shoot.at(DNS).is_true() && dns_needs_new_nodes(shoot, pool),
        };
        values.insert(pool.name().to_owned(), resolved.values());
    }
    values
}

/// A Shoot's pool, with what it inherits.
struct ResolvedPool<'a> {
    pool: &'a Json<'a>,
    version: &'a Json<'a>,
    kubelet: &'a Json<'a>,
    /// When the rotations of the CAs and of the ServiceAccount key last reached this pool.
    rotated: [Json<'a>; 2],
    has_dns_item: bool,
}

impl ResolvedPool<'_> {
    /// There are no hashes without a version.
    fn values(&self) -> UpstreamValues {
        let mut values = BTreeMap::new();
        let key = format!("gardener-node-agent-{}", self.pool.name());
        if is_in_place(self.pool) {
            values.insert("nodeAgentKey", key);
            values.extend(self.in_place_hash().map(|hash| ("inPlaceHash", hash)));
        } else {
            values.extend(
                self.rolling_hash()
                    .map(|hash| ("nodeAgentKey", format!("{key}-{hash}"))),
            );
        }
        values
    }

    fn rolling_hash(&self) -> Option<String> {
        let text = |path| self.pool.at(path).text().to_owned();
        let if_set = |block, item| self.pool.at(block).is_set().then_some(item);
        let mut items = vec![self.minor()?, text("machine.type")];
        items.extend(if_set(
            "machine.image",
            text("machine.image.name") + &text("machine.image.version"),
        ));
        items.extend(if_set("volume", text("volume.size")));
        items.extend(if_set("volume.type", text("volume.type")));
        items.extend(if_set("cri", text("cri.name")));
        items.extend(self.rotated.iter().filter_map(go_time));
        items.extend(self.has_dns_item.then(|| "node-local-dns".to_owned()));
        items.extend(kubelet_items(self.kubelet));
        Some(digest(&items))
    }

    fn in_place_hash(&self) -> Option<String> {
        let mut items = vec![
            self.minor()?,
            self.pool.at("machine.image.version").text().to_owned(),
        ];
        items.extend(self.rotated.iter().filter_map(go_time));
        items.extend(kubelet_items(self.kubelet));
        Some(digest(&items))
    }

    fn minor(&self) -> Option<String> {
        Version::parse(self.version.text())
            .map(|Version(major, minor, _)| format!("{major}.{minor}"))
    }
}

fn digest(items: &[String]) -> String {
    let joined: String = items.iter().map(|item| sha256(item, FULL)).collect();
    sha256(&joined, SHORT)
}

fn kubelet_items(kubelet: &Json<'_>) -> Vec<String> {
    let (reserved, eviction) = (kubelet.get("kubeReserved"), kubelet.get("evictionHard"));
    let policy = kubelet.get("cpuManagerPolicy");
    let amount = |key| match reserved.get(key) {
        Json::Null => "<nil>".to_owned(),
        value => quantity::printed(value).text().to_owned(),
    };
    let items = [
        reserved.is_set().then(|| RESERVED.map(amount).join("-")),
        eviction
            .is_set()
            .then(|| EVICTION.map(|key| eviction.get(key).text()).join("-")),
        policy.is_set().then(|| policy.text().to_owned()),
    ];
    items.into_iter().flatten().collect()
}

/// As Go prints a time in UTC, which is gardenlet's zone. Stored times have whole seconds.
fn go_time(time: &Json<'_>) -> Option<String> {
    let time = DateTime::parse_from_rfc3339(time.text()).ok()?.naive_utc();
    let (year, month, day) = (time.year(), time.month(), time.day());
    let (hour, minute, second) = (time.hour(), time.minute(), time.second());
    Some(format!(
        "{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02} +0000 UTC"
    ))
}

#[cfg(test)]
mod tests;
