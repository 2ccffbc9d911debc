//! A control plane's kubeadm configuration as its controller compares it, in v1beta2's spelling.
//!
//! What is left out here has a row of its own in the kind's file, or reaches no machine.

use super::timing::instant;
use crate::describe::functions::Side;
use crate::json::Json;
use crate::kube::object::Object;
use crate::kube::quantity;
use crate::kube::version::Version;

const CONFIG: &str = "spec.kubeadmConfigSpec";
const INIT: &str = "initConfiguration";
const JOIN: &str = "joinConfiguration";
const CLUSTER: &str = "clusterConfiguration";
const HEALTH_CHECK: &str = "controlPlaneComponentHealthCheckSeconds";
const LOCAL_MODE: &str = "ControlPlaneKubeletLocalMode";

/// What every machine gets, whether it began the cluster or joined it.
pub fn shared_config(side: Side<'_>) -> Json<'_> {
    let config = side.object.at(CONFIG);
    let cluster = config.get(CLUSTER).rewrite(|key, value| match key {
        "apiServer" => value.without(&["timeoutForControlPlane"]),
        "featureGates" if has_local_mode(side.object) => {
            value.rewrite(|gate, is_on| is_on.when(gate != LOCAL_MODE || !is_on.is_true()))
        }
        "apiVersion" | "kind" | "clusterName" | "kubernetesVersion" | "networking" => Json::Null,
        "controlPlaneEndpoint" | "dns" => Json::Null,
        _ => value.clone(),
    });
    let shared = config.rewrite(|key, value| match key {
        CLUSTER => cluster.clone(),
        INIT | JOIN | "useExperimentalRetryJoin" => Json::Null,
        "format" => value.when(value.text() != "cloud-config"),
        _ => value.clone(),
    });
    comparable(&shared, is_v1beta1(side.object))
}

pub fn init_config(side: Side<'_>) -> Json<'_> {
    node_config(side.object, INIT, &[HEALTH_CHECK])
}

pub fn join_config(side: Side<'_>) -> Json<'_> {
    node_config(side.object, JOIN, &[HEALTH_CHECK, "tlsBootstrapSeconds"])
}

fn node_config<'a>(object: &Object<'a>, block: &str, other_timeouts: &[&str]) -> Json<'a> {
    let config = object.at(CONFIG).get(block);
    let config = config.rewrite(|key, value| match key {
        "apiVersion" | "kind" | "discovery" => Json::Null,
        "timeouts" => value.without(other_timeouts),
        _ => value.clone(),
    });
    comparable(&config, is_v1beta1(object))
}

/// Whether the machine that began the cluster matches neither of the new blocks.
pub fn outdates_first_machine(side: Side<'_>) -> bool {
    let registration = |object, block| {
        let config = node_config(object, block, &[]);
        by_value(config.get("nodeRegistration"))
    };
    let running = registration(side.write.stored(), INIT);
    running != registration(side.write.new, INIT) && running != registration(side.write.new, JOIN)
}

/// For these versions of Kubernetes the controller turns that feature gate on by itself.
fn has_local_mode(object: &Object<'_>) -> bool {
    let version = Version::parse(object.at("spec.version").text());
    matches!(version, Some(Version(1, 31..=35, _)))
}

pub fn is_v1beta1(object: &Object<'_>) -> bool {
    let api_version = object.stored("apiVersion").opened();
    api_version.text().ends_with("/v1beta1")
}

fn is_arguments(key: &str) -> bool {
    matches!(key, "extraArgs" | "kubeletExtraArgs")
}

/// Without what is empty or spells out a default, and with each map of arguments as a list.
pub fn comparable<'a>(value: &Json<'a>, is_v1beta1: bool) -> Json<'a> {
    let member = |key: &str, value: &Json<'a>| match (key, value) {
        // No taints at all, where absence gives those of a control plane.
        ("taints", Json::List(taints)) if taints.is_empty() => value.clone(),
        ("imagePullPolicy", _) => value.when(value.text() != "IfNotPresent").pruned(),
        // v1beta1 cannot tell these from absent ones.
        ("append" | "readOnly" | "strict", Json::Flag(false)) if is_v1beta1 => Json::Null,
        ("bindPort", Json::Int(0)) => Json::Null,
        (_, Json::Map(arguments)) if is_arguments(key) => {
            let items = arguments.iter().map(|(name, value)| {
                Json::single("name", Json::Text(name.clone())).with(&["value"], value.clone())
            });
            Json::list(items).pruned()
        }
        _ => comparable(value, is_v1beta1),
    };
    match value {
        Json::Map(_) => value.rewrite(member).unless_empty(),
        Json::List(items) if !items.is_empty() => value.each(&|item| comparable(item, is_v1beta1)),
        _ => value.pruned(),
    }
}

/// The order that v1beta1's maps get when they are converted. Arguments of one name keep theirs.
pub fn sorted_arguments<'a>(config: &Json<'a>) -> Json<'a> {
    config.rewrite(|key, value| {
        if !is_arguments(key) {
            return sorted_arguments(value);
        }
        let positioned = value.items().iter().enumerate().map(|(position, item)| {
            let key = format!("{}\0{position:08}", item.name());
            (key.into(), item.clone())
        });
        let sorted = Json::map(positioned);
        Json::list(sorted.members().iter().map(|(_, item)| item.clone()))
    })
}

/// The controller compares quantities and times by value, and takes a missing divisor for 0.
pub fn by_value<'a>(config: &Json<'a>) -> Json<'a> {
    config.each(&by_value).rewrite(|key, value| match key {
        "divisor" => {
            let amount = quantity::amount(value);
            amount.when(amount.text() != "0n")
        }
        "expires" | "timeAdded" => instant(value),
        _ => by_value(value),
    })
}

/// Only the empty blocks in and below a variable's `valueFrom`. [`comparable`] drops them, but Go
/// keeps each behind a pointer, so the controller tells it from an absent one.
pub fn empty_env_sources<'a>(config: &Json<'a>) -> Json<'a> {
    let is_empty = |block: &Json<'_>| block.is_set() && block.pruned().is_null();
    let of_variable = |variable: &Json<'a>| {
        let sources = variable.get("valueFrom");
        let empty = sources.rewrite(|_, source| Json::Flag(true).when(is_empty(source)));
        (is_empty(sources) || empty.unless_empty().is_set())
            .then(|| variable.only(&["name"]).with(&["valueFrom"], empty))
    };
    let found = config.rewrite(|key, value| match key {
        "extraEnvs" => {
            let variables = Json::list(value.items().iter().filter_map(of_variable));
            variables.when(!variables.items().is_empty())
        }
        _ => empty_env_sources(value),
    });
    found.unless_empty()
}
