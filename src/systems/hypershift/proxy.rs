//! What a HostedCluster's proxy means for its nodes.

use super::strategy::RELEASE;
use crate::describe::functions::Side;
use crate::kube::object::Object;

/// What picks the control plane operator's image: the first of these that is set.
fn operator_image_source<'o>(cluster: &'o Object<'_>) -> Option<&'o str> {
    let sources = [
        cluster.annotation("hypershift.openshift.io/control-plane-operator-image"),
        cluster.at("spec.controlPlaneRelease.image"),
        cluster.at(RELEASE),
    ];
    sources
        .into_iter()
        .map(|source| source.text())
        .find(|text| !text.is_empty())
}

pub fn changes_operator_image(Side { write, .. }: Side<'_>) -> bool {
    operator_image_source(write.stored()) != operator_image_source(write.new)
}

/// Whether the nodes reach the API server through the HTTPS proxy.
pub fn proxies_api(
    Side {
        object: cluster, ..
    }: Side<'_>,
) -> bool {
    let proxy = cluster.at("spec.configuration.proxy");
    if proxy.get("httpsProxy").text().is_empty() {
        return false;
    }
    let access = [
        "spec.platform.aws.endpointAccess",
        "spec.platform.azure.topology",
    ];
    let is_public = access
        .iter()
        .all(|path| matches!(cluster.at(path).text(), "" | "Public"));
    let first_cidr = |path| {
        cluster
            .at(path)
            .items()
            .first()
            .map_or("", |network| network.get("cidr").text())
    };
    let address = match cluster
        .at("spec.networking.apiServer.advertiseAddress")
        .text()
    {
        "" => "172.20.0.1",
        address => address,
    };
    let networks = [
        "spec.networking.serviceNetwork",
        "spec.networking.clusterNetwork",
    ]
    .map(first_cidr);
    // A range or a domain can exempt it too, which is why this case is only `likely`.
    let is_exempt = proxy
        .get("noProxy")
        .text()
        .split(',')
        .map(str::trim)
        .any(|entry| {
            entry.contains("kubernetes")
                || entry == "*"
                || entry == address
                || (!entry.is_empty() && networks.contains(&entry))
        });
    is_public && !is_exempt
}
