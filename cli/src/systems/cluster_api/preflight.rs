//! The checks that Cluster API makes before it creates or deletes a Machine.

use std::rc::Rc;

use super::{CONTROL_PLANE, cluster_of};
use crate::estimate::fleet::{Fleet, Gap};
use crate::estimate::group::{Blocker, Group};
use crate::estimate::object::Object;

const SKIPPED: &str = "machineset.cluster.x-k8s.io/skip-preflight-checks";
/// How many minor versions a kubelet may be behind its API server.
const KUBELET_SKEW: u64 = 3;
const CONTROL_PLANE_HEALTH: [&str; 5] = [
    "APIServerPodHealthy",
    "ControllerManagerPodHealthy",
    "SchedulerPodHealthy",
    "EtcdPodHealthy",
    "EtcdMemberHealthy",
];

fn minor(version: &str) -> Option<u64> {
    version.split('.').nth(1)?.parse().ok()
}

/// Why the deployment's sets would create no Machine of this version.
pub(super) fn failure(
    fleet: &Fleet<'_>,
    deployment: &Object,
    version: Option<&str>,
) -> Result<Option<Blocker>, Gap> {
    let namespace = &deployment.namespace;
    let cluster = cluster_of(fleet, deployment)?;
    // A topology upgrades its control plane first, and its workers only afterwards.
    let cluster = cluster.filter(|it| it.at("spec.topology").is_null());
    let cluster = cluster.filter(|it| it.text("spec.controlPlaneRef.kind") == CONTROL_PLANE.name);
    let Some(name) = cluster
        .as_ref()
        .map(|it| it.text("spec.controlPlaneRef.name"))
    else {
        return Ok(None);
    };
    let plane = fleet
        .list_if_any(&CONTROL_PLANE, namespace)?
        .get(namespace, name);
    Ok(plane.and_then(|plane| against(&plane, deployment, version?)))
}

fn against(plane: &Object, deployment: &Object, version: &str) -> Option<Blocker> {
    let skipped = deployment.annotation(SKIPPED).unwrap_or_default();
    let is_checked =
        |check: &str| !(skipped.split(',').map(str::trim)).any(|it| it == check || it == "All");
    let wanted = plane.text("spec.version");
    let (own, planes) = (minor(version)?, minor(wanted)?);
    let is_kubeadm =
        deployment.text("spec.template.spec.bootstrap.configRef.kind") == "KubeadmConfigTemplate";
    let is_skewed = (own > planes || planes - own > KUBELET_SKEW)
        && is_checked("KubernetesVersionSkew")
        || (own != planes && is_kubeadm && is_checked("KubeadmVersionSkew"));
    let blocker = |reason| Blocker::new(plane.reference(), reason);
    if is_skewed {
        return Some(blocker(format!(
            "is at {wanted}, so no Machine of {version} is created"
        )));
    }
    let running = plane.at("status.version").as_str()?;
    let is_upgrading = running.trim_start_matches('v') != wanted.trim_start_matches('v');
    let reason = format!("has to reach {wanted} before any Machine is created");
    (is_upgrading && is_checked("ControlPlaneIsStable")).then(|| blocker(reason).temporary())
}

/// A control plane replaces a Machine only while all its others are healthy.
pub(super) fn add_unhealthy_neighbours(group: &mut Group, machines: &[Rc<Object>]) {
    for (index, machine) in machines.iter().enumerate() {
        let failed = (CONTROL_PLANE_HEALTH.iter()).find_map(|name| machine.condition(name, false));
        let Some(failed) = failed.filter(|_| machine.deleted.is_none()) else {
            continue;
        };
        let reason = format!(
            "is not healthy ({}), which holds the control plane",
            failed.name
        );
        let blocker = Blocker::new(machine.reference(), reason)
            .temporary()
            .before_start();
        for (other, member) in group.members.iter_mut().enumerate() {
            if other != index && member.is_planned() {
                member.blockers.push(blocker.clone());
            }
        }
    }
}
