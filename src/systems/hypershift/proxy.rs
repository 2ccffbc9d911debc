//! What a HostedCluster's proxy means for its nodes.

use crate::describe::functions::Side;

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
