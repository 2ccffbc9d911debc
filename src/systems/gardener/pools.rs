//! Reads the pools of a Shoot and of a Worker, which have the same fields under different names.

use crate::json::Json;
use crate::kube::object::Object;
use crate::kube::version::Version;

/// Where a kind keeps the fields that checks read.
pub struct Layout {
    pub provider: &'static str,
    pub list: &'static str,
    pub machine_type: &'static str,
    pub image_name: &'static str,
    pub image_version: &'static str,
}

pub const OF_SHOOT: Layout = Layout {
    provider: "spec.provider.type",
    list: "spec.provider.workers",
    machine_type: "machine.type",
    image_name: "machine.image.name",
    image_version: "machine.image.version",
};

pub const OF_WORKER: Layout = Layout {
    provider: "spec.type",
    list: "spec.pools",
    machine_type: "machineType",
    image_name: "machineImage.name",
    image_version: "machineImage.version",
};

/// These two are in a Shoot's spec, and in each pool that overrides them.
pub const VERSION: &str = "kubernetes.version";
pub const KUBELET: &str = "kubernetes.kubelet";
pub const DNS: &str = "spec.systemComponents.nodeLocalDNS.enabled";

pub fn is_in_place(pool: &Json<'_>) -> bool {
    matches!(
        pool.get("updateStrategy").text(),
        "AutoInPlaceUpdate" | "ManualInPlaceUpdate"
    )
}

/// The pools that both sides have, old and new.
pub fn pairs<'o, 'a>(
    old: &'o Object<'a>,
    new: &'o Object<'a>,
    layout: &Layout,
) -> Vec<(&'o Json<'a>, &'o Json<'a>)> {
    let before = old.at(layout.list).by_name().unwrap_or_default();
    let after = new.at(layout.list).items().iter();
    after
        .filter_map(|pool| Some((*before.get(pool.name())?, pool)))
        .collect()
}

/// The pool's own value if it has one, else the Shoot's. A block is chosen whole.
pub fn effective<'j, 'a>(shoot: &'j Object<'a>, pool: &'j Json<'a>, path: &str) -> &'j Json<'a> {
    Some(pool.at(path))
        .filter(|own| own.is_set())
        .unwrap_or_else(|| shoot.spec().at(path))
}

/// Whether node-local DNS is part of a pool's key, given that it is on.
pub fn dns_needs_new_nodes<'a>(shoot: &Object<'a>, pool: &Json<'a>) -> bool {
    let proxy = shoot.at("spec.kubernetes.kubeProxy");
    let is_ipvs = proxy.get("enabled").is_true() && proxy.get("mode").text() == "IPVS";
    let version = Version::parse(effective(shoot, pool, VERSION).text());
    is_ipvs || version.is_some_and(|version| version < Version(1, 34, 0))
}
