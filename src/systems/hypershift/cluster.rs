//! What a HostedCluster's fields do to the nodes of all its pools.

use super::node_pool::{field, only_true};
use super::platforms::{self, JSON_PATCH, for_template};
use super::strategy::{self, Class, Strategy, has_no_machines, hold_with_cluster, tag_version};
use crate::engine::{Certainty, Effect, Input, Pool, Unit};
use crate::json::Json;
use crate::object::{Object, Write};
use crate::version::Version;

const PUBLIC_IPS: &str =
    r#"metadata.annotations["hypershift.openshift.io/aws-machine-public-ips"]"#;
const OPERATOR_IMAGE: &str =
    r#"metadata.annotations["hypershift.openshift.io/control-plane-operator-image"]"#;
/// From this pool version on, the TLS profile is part of the nodes' configuration.
const TLS_PROFILE_VERSION: Version = Version(4, 23, 0);

/// All nodes as one pool, for the hash, the token, and a forecast without lookups.
pub fn describe<'a>(cluster: &Object<'a>, _: Write<'_, 'a>) -> Vec<Pool<'a>> {
    let strategy = if has_no_machines(cluster) {
        Strategy::Unmanaged
    } else {
        Strategy::Rolling
    };
    // No pool is newer than its cluster.
    let is_older = tag_version(cluster.at("spec.release.image"))
        .is_some_and(|version| version < TLS_PROFILE_VERSION);
    let mut inputs = inputs(cluster, strategy, (!is_older).then_some(Certainty::May));
    inputs.push(platforms::aws_tags(cluster, true, Certainty::May));
    let mut pool = Pool::new("nodes", Unit::Nodes, None, inputs);
    hold_with_cluster(&mut pool, strategy, cluster);
    vec![pool.note(Effect::Replace, "this reaches every NodePool of the cluster, and InPlace ones keep their machines; the nodepools lookup lists them with their sizes")]
}

/// The same nodes as an InPlace pool, which only a new configuration updates.
pub fn describe_config<'a>(cluster: &Object<'a>, _: Write<'_, 'a>) -> Vec<Pool<'a>> {
    vec![Pool::new(
        "nodes",
        Unit::Nodes,
        None,
        inputs(cluster, Strategy::InPlace, None),
    )]
}

pub fn describe_members<'a>(
    cluster: &Object<'a>,
    write: Write<'_, 'a>,
    node_pools: &[Object<'_>],
) -> Vec<Pool<'a>> {
    let describe = |node_pool: &Object<'_>| {
        let strategy = Strategy::of(node_pool);
        let version = tag_version(node_pool.at("spec.release.image"))
            .or(Version::parse(node_pool.at("status.version").text()));
        let tls = match version {
            Some(version) => (version >= TLS_PROFILE_VERSION).then_some(Certainty::Will),
            None => Some(Certainty::May),
        };
        let mut inputs = inputs(cluster, strategy, tls);
        inputs.push(platforms::aws_tags(
            cluster,
            strategy == Strategy::InPlace,
            Certainty::Likely,
        ));
        let mut pool = strategy::pool(node_pool.name(), node_pool, Some(node_pool), inputs);
        hold_with_cluster(&mut pool, strategy, write.new);
        pool
    };
    node_pools
        .iter()
        .filter(|pool| belongs(pool, cluster))
        .map(describe)
        .collect()
}

pub fn belongs(node_pool: &Object<'_>, cluster: &Object<'_>) -> bool {
    node_pool.at("spec.clusterName").text() == cluster.name()
}

fn inputs<'a>(cluster: &Object<'a>, strategy: Strategy, tls: Option<Certainty>) -> Vec<Input<'a>> {
    let config_if = |certainty: Option<Certainty>, path| match certainty {
        Some(certainty) => strategy.feeds(Class::Config, certainty, field(cluster, path)),
        None => field(cluster, path),
    };
    let config = |path| config_if(Some(Certainty::Will), path);
    let platform = cluster.at("spec.platform.type").text();
    let template_on = |wanted, path| match field(cluster, path) {
        input if platform == wanted => for_template(strategy, input),
        input => input,
    };
    let proxy = cluster.at("spec.configuration.proxy");
    let has_proxy = ["httpProxy", "httpsProxy"]
        .iter()
        .any(|key| !proxy.get(key).text().is_empty());
    let is_proxied = proxies_api(cluster).then_some(Certainty::Likely);
    let embedded = |path| {
        let input = config_if(is_proxied, path).printable();
        input.note("the nodes reach the API server through the proxy, so their configuration holds the control plane operator's image")
    };
    vec![
        config("spec.pullSecret.name"),
        config("spec.additionalTrustBundle.name"),
        config("spec.configuration.proxy"),
        config("spec.configuration.image"),
        config("spec.imageContentSources"),
        config_if(tls, "spec.configuration.apiServer.tlsSecurityProfile")
            .normalised(|profile| profile.clone()),
        config("spec.sshKey.name")
            .normalised(|name| Json::Flag(true).when(!name.text().is_empty())),
        config_if(Some(Certainty::May), "spec.sshKey.name").advised(|old, new| {
            let is_rename = old.normal().is_set() && new.normal().is_set();
            is_rename.then_some("another SSH Secret rolls the pools only if its id_rsa.pub differs")
        }),
        embedded("spec.release.image"),
        embedded("spec.controlPlaneRelease.image"),
        embedded(OPERATOR_IMAGE),
        (config("spec.platform.aws.endpointAccess").printable()).normalised(|access| {
            Json::from("private").when(!matches!(access.text(), "" | "Public"))
        }),
        config_if(Some(Certainty::May), "spec.platform.azure.topology").printable(),
        config("spec.fips").normalised(only_true),
        config("spec.networking.apiServer.port").weighed(platforms::unless_default),
        config("spec.networking.apiServer.advertiseAddress").weighed(platforms::unless_default),
        config_if(
            has_proxy.then_some(Certainty::Will),
            "spec.networking.machineNetwork",
        ),
        template_on("AWS", PUBLIC_IPS).normalised(only_true),
        template_on(
            "Azure",
            "spec.platform.azure.containerRegistry.credentials.managedIdentity.resourceID",
        ),
        template_on("KubeVirt", JSON_PATCH),
        template_on("PowerVS", "spec.platform.powervs.serviceInstanceID"),
        template_on("PowerVS", "spec.platform.powervs.subnet"),
    ]
}

/// Whether the nodes reach the API server through the HTTPS proxy.
fn proxies_api(cluster: &Object<'_>) -> bool {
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
