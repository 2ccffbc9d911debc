//! AutoNode: the nodes that Karpenter runs for a HostedCluster, which belong to no NodePool.

use crate::describe::functions::Side;
use crate::json::Json;
use crate::kube::object::Object;

/// Marks the stand-in. No NodePool has this key.
const MARK: &str = "autoNode";

fn is_on(cluster: &Object<'_>) -> bool {
    cluster.at("spec.autoNode.provisionerConfig.name").text() == "Karpenter"
}

/// Only a stored cluster can have nodes.
pub fn has_auto_node(Side { write, .. }: Side<'_>) -> bool {
    is_on(write.stored())
}

pub fn is_karpenter(side: Side<'_>) -> bool {
    side.item.get(MARK).is_true()
}

/// A NodePool that stands for the cluster's Karpenter nodes, under a name that none of `pools` has.
pub fn stand_in<'a>(cluster: &Object<'a>, pools: &[Object<'_>]) -> Option<Object<'a>> {
    if !is_on(cluster) {
        return None;
    }
    let is_taken = pools.iter().any(|pool| pool.name() == "karpenter");
    let name = if is_taken {
        format!("{}/karpenter", cluster.name())
    } else {
        "karpenter".to_owned()
    };
    // No row reads a HostedCluster's status, which is large, so it is still closed.
    let status = cluster.stored("status").opened().get("autoNode").opened();
    let count = status
        .get("nodeCount")
        .to_json()
        .parse()
        .map_or(Json::Null, Json::Int);
    let pool = Json::single(MARK, Json::Flag(true))
        .with(&["metadata", "name"], name.into())
        .with(&["spec", "clusterName"], cluster.name().to_owned().into())
        .with(&["spec", "release"], cluster.at("spec.release").clone())
        .with(&["spec", "replicas"], count);
    Some(Object::new(&pool, ""))
}
