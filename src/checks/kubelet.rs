//! Labels that a kubelet refuses to give to its own node.

use crate::outcome::config_checks::ConfigCheck;
use crate::outcome::note::Note;

/// The labels in Kubernetes' own domains that a kubelet may set, besides two whole subdomains.
const ALLOWED: [&str; 10] = [
    "beta.kubernetes.io/arch",
    "beta.kubernetes.io/instance-type",
    "beta.kubernetes.io/os",
    "failure-domain.beta.kubernetes.io/region",
    "failure-domain.beta.kubernetes.io/zone",
    "kubernetes.io/arch",
    "kubernetes.io/hostname",
    "kubernetes.io/os",
    "topology.kubernetes.io/region",
    "topology.kubernetes.io/zone",
];

fn is_refused(key: &str) -> bool {
    let domain = key.split_once('/').map_or("", |(domain, _)| domain);
    let is_under = |parent| {
        domain
            .strip_suffix(parent)
            .is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
    };
    (is_under("kubernetes.io") || is_under("k8s.io"))
        && !is_under("node.kubernetes.io")
        && !is_under("kubelet.kubernetes.io")
        && !ALLOWED.contains(&key)
}

/// Checks a label's key, or a list such as `a=b,c=d` for the kubelet's flag `--node-labels`.
pub fn refused_label(path: &str, labels: &str) -> Option<Note> {
    let mut keys = labels
        .split(',')
        .filter_map(|label| label.split('=').next());
    let text = "has a reserved label, such as node-role.kubernetes.io, so the kubelet refuses to start and no node joins; use node.kubernetes.io or a domain of your own";
    keys.any(|key| is_refused(key.trim_ascii()))
        .then(|| Note::at(ConfigCheck::KubeletLabel, path, text))
}
