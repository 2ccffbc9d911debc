//! What goes with a Cluster. Without a topology, its pools are all objects of their own.

use super::consequences::is_paused;
use super::moves;
use crate::checks::gate::{CONTROL_PLANE, Dependency, GateChecks, PoolInStatus};
use crate::kube::object::{Object, WriteSides};
use crate::kube::resource::Resource;

pub const CLUSTER: GateChecks = GateChecks {
    dependents: &[
        Dependency {
            resource: Resource::KubeadmControlPlanes,
            in_dependent: "metadata.name",
            in_owner: "spec.controlPlaneRef.name",
        },
        Dependency::by_cluster_name(Resource::MachineDeployments),
        Dependency::by_cluster_name(Resource::MachinePools),
        Dependency::by_cluster_name(Resource::MachineSets),
    ],
    pools_in_status,
    lifted_hold,
    ..GateChecks::NONE
};

fn pools_in_status(cluster: &Object<'_>) -> Vec<PoolInStatus> {
    // The API version v1beta1 has the same counts one level further down.
    let count = |part| {
        let mut statuses = ["status", "status.v1beta2"].into_iter();
        statuses.find_map(|status| cluster.at(status).get(part).get("replicas").count())
    };
    let servers = count("controlPlane");
    let has_control_plane = servers.is_some() || cluster.at("spec.controlPlaneRef").is_set();
    let control_plane = has_control_plane.then_some((CONTROL_PLANE, servers));
    Vec::from_iter(
        control_plane
            .into_iter()
            .chain([("workers", count("workers"))]),
    )
}

fn lifted_hold(write: WriteSides<'_>) -> Option<&'static str> {
    // A move wipes all annotations, also that of the pause.
    let is_lifted = is_paused(write.old?) && !is_paused(write.new) && !moves::is_leaving(write.new);
    is_lifted.then_some("spec.paused")
}
