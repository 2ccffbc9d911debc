//! Kubernetes versions and networks that upstream's webhooks let through, and a cluster cannot take.
//!
//! Upstream itself refuses a control plane that skips a minor version, and a topology that goes back.

use super::owner::cluster_of;
use crate::checks::context::Context;
use crate::checks::mistakes::writes_any;
use crate::checks::upgrades::{self, KUBELET_SKEW};
use crate::json::Json;
use crate::kube::object::{Object, WriteSides};
use crate::kube::resource::Resource;
use crate::kube::version::Version;
use crate::outcome::config_checks::ConfigCheck;
use crate::outcome::note::Note;

const WORKER_VERSION: &str = "spec.template.spec.version";
const CONTROL_PLANE_VERSION: &str = "spec.version";
const SKIPS_PREFLIGHT: &str = "machineset.cluster.x-k8s.io/skip-preflight-checks";
const NETWORKS: [&str; 3] = [
    "spec.clusterNetwork.pods.cidrBlocks",
    "spec.clusterNetwork.services.cidrBlocks",
    "spec.clusterNetwork.serviceDomain",
];

fn minor(version: &Json<'_>) -> Option<u64> {
    Version::parse(version.text()).map(|Version(_, minor, _)| minor)
}

/// The versions that the machines of one part of a Cluster run. Several do during an upgrade.
fn running<'o>(cluster: &'o Object<'_>, part: &str) -> impl Iterator<Item = Version> + use<'o> {
    let versions = cluster.at("status").get(part).get("versions").items();
    versions
        .iter()
        .filter_map(|it| Version::parse(it.get("version").text()))
}

/// The newest version that the control plane runs or is meant to run. The workers wait for that.
fn control_plane_version(context: Context<'_>, cluster: &Object<'_>) -> Option<Version> {
    let (resource, reference) = (
        Resource::KubeadmControlPlanes,
        cluster.at("spec.controlPlaneRef"),
    );
    let mut planned = Version::parse(cluster.at("spec.topology.version").text());
    if planned.is_none()
        && reference.get("kind").text() == resource.kind()
        && let Some(Ok(control_plane)) = context.cluster.get(resource, cluster, reference.name())
    {
        planned = Version::parse(control_plane.at(CONTROL_PLANE_VERSION).text());
    }
    running(cluster, "controlPlane").max().max(planned)
}

/// Older releases have no versions in a Cluster's status, so there the MachineDeployments tell.
fn oldest_workers(context: Context<'_>, cluster: &Object<'_>) -> Option<Version> {
    running(cluster, "workers").min().or_else(|| {
        let query = context
            .neighbours()
            .having("spec.clusterName", cluster.name());
        let pools = context
            .cluster
            .select(Resource::MachineDeployments, &query)?
            .ok()?;
        let versions = pools.iter().map(|pool| pool.at(WORKER_VERSION).text());
        versions.filter_map(Version::parse).min()
    })
}

pub fn of_workers(context: Context<'_>) -> Option<Note> {
    let (write, pool) = (context.write, context.write.new);
    let wanted = minor(pool.at(WORKER_VERSION)).filter(|_| writes_any(write, &[WORKER_VERSION]))?;
    // A MachinePool names a KubeadmConfig, and has no preflight checks.
    let needs_same_minor = pool
        .at("spec.template.spec.bootstrap.configRef.kind")
        .text()
        == "KubeadmConfigTemplate"
        && pool.annotation(SKIPS_PREFLIGHT).is_null();
    let cluster = match cluster_of(context, ConfigCheck::VersionSkew.into()) {
        Ok(cluster) => cluster,
        Err(incomplete) => return Some(incomplete),
    };
    let newest = cluster.and_then(|cluster| control_plane_version(context, &cluster));
    let Some(Version(major, current, patch)) = newest else {
        let text = "goes back to an older minor version, and with kubeadm no machine is created unless the control plane runs that one; keep the control plane's version";
        let goes_back = Some(wanted) < minor(write.old?.at(WORKER_VERSION));
        return (goes_back && needs_same_minor)
            .then(|| Note::at(ConfigCheck::Downgrade, WORKER_VERSION, text));
    };
    let (relation, remedy) = match current.checked_sub(wanted) {
        None => (
            "a newer minor version than",
            "upgrade the control plane first",
        ),
        Some(behind) if behind > KUBELET_SKEW => {
            ("more than 3 minor versions behind", "use a newer version")
        }
        Some(1..) if needs_same_minor => {
            ("an older minor version than", "kubeadm needs the same one")
        }
        Some(_) => return None,
    };
    let text = format!(
        "is {relation} the control plane's v{major}.{current}.{patch}, so the pool gets no new machine; {remedy}"
    );
    Some(Note::at(ConfigCheck::VersionSkew, WORKER_VERSION, &text))
}

pub fn of_control_plane(context: Context<'_>) -> Option<Note> {
    let from = minor(context.write.old?.at(CONTROL_PLANE_VERSION))?;
    let to = minor(context.write.new.at(CONTROL_PLANE_VERSION))?;
    if to <= from {
        return upgrades::control_plane_step(CONTROL_PLANE_VERSION, from, to);
    }
    let cluster = match cluster_of(context, ConfigCheck::VersionSkew.into()) {
        Ok(cluster) => cluster?,
        Err(incomplete) => return Some(incomplete),
    };
    let Version(major, oldest, patch) = oldest_workers(context, &cluster)?;
    let text = format!(
        "leaves the workers on v{major}.{oldest}.{patch} more than 3 minor versions behind, which Kubernetes does not support; upgrade them first"
    );
    (to.saturating_sub(oldest) > KUBELET_SKEW)
        .then(|| Note::at(ConfigCheck::VersionSkew, CONTROL_PLANE_VERSION, &text))
}

/// A range may be added. One that is in use cannot be taken away.
pub fn changed_networks(write: WriteSides<'_>) -> impl Iterator<Item = Note> {
    let loses_value = move |path: &&str| {
        let (old, new) = (write.stored().at(path), write.new.at(path));
        let is_renamed = !old.text().is_empty() && !new.text().is_empty();
        old != new && (is_renamed || old.items().iter().any(|range| !new.holds(range.text())))
    };
    NETWORKS
        .into_iter()
        .filter(loses_value)
        .map(upgrades::fixed_setting)
}
