//! What holds up the deletion of a Machine: hooks, and the pods that its drain waits for.

use std::collections::HashMap;
use std::rc::Rc;

use kube::core::SelectorExt;
use serde_json::Value;

use super::{CLUSTER, cluster_of};
use crate::estimate::fleet::{Fleet, Gap};
use crate::estimate::group::{Blocker, Eviction, Group, Reference};
use crate::estimate::object::{Kind, Labels, Object, items, selector};
use crate::estimate::pods::Pod;

const DRAIN_LABEL: &str = "cluster.x-k8s.io/drain";
const HOOKS: [&str; 2] = [
    "pre-drain.delete.hook.machine.cluster.x-k8s.io",
    "pre-terminate.delete.hook.machine.cluster.x-k8s.io",
];
/// Every Machine of a control plane or of Rancher has one of these, which its controller lifts.
const OWN_HOOKS: [&str; 2] = ["/kcp-cleanup", "/rke-bootstrap-cleanup"];

const DRAIN_RULE: Kind = Kind {
    name: "MachineDrainRule",
    plural: "machinedrainrules",
    ..CLUSTER
};

const NAMESPACE: Kind = Kind {
    group: "",
    name: "Namespace",
    plural: "namespaces",
    versions: &["v1"],
    fields: &["kind"],
};

/// `machines` are in the order of the group's members.
pub(super) fn add_blockers(group: &mut Group, fleet: &Fleet<'_>, machines: &[Rc<Object>]) {
    let mut rules_by_member = HashMap::new();
    for (member, machine) in group.members.iter_mut().zip(machines) {
        if member.goes.is_some() && member.eviction != Eviction::None {
            member.blockers.extend(hooks(machine));
            match rules_for(fleet, machine) {
                Ok(rules) => _ = rules_by_member.insert(member.name.clone(), rules),
                Err(gap) => group.gaps.push(gap),
            }
        }
    }
    let mut namespaces = Rc::default();
    if (rules_by_member.values().flatten()).any(|rule| needs_namespace_labels(rule)) {
        namespaces = group.known(fleet.list(&NAMESPACE, "")).unwrap_or_default();
    }
    group.drain(fleet, &|member, pod, pdbs| {
        let mut rules = rules_by_member.get(&member.name).into_iter().flatten();
        let rule = rules.find(|rule| selects_pod(rule, pod, namespaces.get("", &pod.namespace)));
        let awaited =
            |by: Reference, reason: &str| vec![Blocker::new(by, reason).for_pod(pod).temporary()];
        match (pod.label(DRAIN_LABEL), rule) {
            _ if pod.is_part_of_node() => Vec::new(),
            (Some("skip"), _) => Vec::new(),
            (Some("wait-completed"), _) => {
                let reason =
                    format!("has {DRAIN_LABEL}: wait-completed, so the drain waits until it ends");
                awaited(pod.reference(), &reason)
            }
            (_, Some(rule)) => match rule.text("spec.drain.behavior") {
                "Skip" => Vec::new(),
                "WaitCompleted" => {
                    awaited(rule.reference(), "makes the drain wait until a pod ends")
                }
                _ => pdbs.refusing(pod),
            },
            _ => pdbs.refusing(pod),
        }
    });
}

fn hooks(machine: &Object) -> impl Iterator<Item = Blocker> {
    let is_foreign_hook = |key: &&String| {
        HOOKS.iter().any(|hook| key.starts_with(hook))
            && !OWN_HOOKS.iter().any(|it| key.ends_with(it))
    };
    let keys = machine.annotations.keys().filter(is_foreign_hook);
    keys.map(|key| {
        let reason = format!("waits until the hook {key} is removed");
        Blocker::new(machine.reference(), reason).temporary()
    })
}

/// The rules that select this Machine, by name, which is the order in which they are tried.
fn rules_for(fleet: &Fleet<'_>, machine: &Object) -> Result<Vec<Rc<Object>>, Gap> {
    let rules = fleet.list_if_any(&DRAIN_RULE, &machine.namespace)?;
    let mut rules = Vec::from_iter(rules.within(&machine.namespace).cloned());
    if !rules.is_empty() {
        let cluster = cluster_of(fleet, machine)?;
        let of_cluster = cluster.map(|it| it.labels.clone()).unwrap_or_default();
        let labels = [
            ("selector", &machine.labels),
            ("clusterSelector", &of_cluster),
        ];
        rules.retain(|rule| selects(rule.at("spec.machines"), labels));
    }
    Ok(rules)
}

/// Each namespace has its name as a label, so the usual selector needs no list of them.
const NAME_LABEL: &str = "kubernetes.io/metadata.name";

fn needs_namespace_labels(rule: &Object) -> bool {
    items(rule.at("spec.pods")).iter().any(|term| {
        let selector = &term["namespaceSelector"];
        let mut labels = selector["matchLabels"].as_object().into_iter().flatten();
        labels.any(|(key, _)| key != NAME_LABEL)
            || (items(&selector["matchExpressions"]).iter()).any(|it| it["key"] != NAME_LABEL)
    })
}

fn selects_pod(rule: &Object, pod: &Pod, namespace: Option<Rc<Object>>) -> bool {
    let mut of_namespace = namespace.map(|it| it.labels.clone()).unwrap_or_default();
    of_namespace.insert(NAME_LABEL.into(), pod.namespace.to_string());
    let labels = [
        ("selector", &pod.labels()),
        ("namespaceSelector", &of_namespace),
    ];
    selects(rule.at("spec.pods"), labels)
}

/// No terms select everything. Otherwise one term has to fit, with each selector that it has.
fn selects(terms: &Value, labels: [(&str, &Labels); 2]) -> bool {
    let fits = |term: &Value| {
        labels.iter().all(|(key, labels)| {
            term[key].is_null() || selector(&term[key]).is_some_and(|it| it.matches(labels))
        })
    };
    items(terms).is_empty() || items(terms).iter().any(fits)
}
