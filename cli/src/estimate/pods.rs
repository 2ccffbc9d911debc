//! Every pod of a cluster in a few hundred bytes each, by node and by workload.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::group::Reference;
use super::object::{Kind, Labels, Object};
use super::time::{self, Time};

pub(crate) const POD: Kind = Kind {
    group: "",
    name: "Pod",
    plural: "pods",
    versions: &["v1"],
    fields: &[],
};

/// A pod that is bound to a node, and neither finished nor terminating. Others hold up no drain.
#[derive(Debug)]
pub(crate) struct Pod {
    pub namespace: Rc<str>,
    pub name: Box<str>,
    pub node: Rc<str>,
    labels: Box<[(Rc<str>, Rc<str>)]>,
    /// The kind and name of its workload. A bare pod has none.
    owner: Option<(Rc<str>, Rc<str>)>,
    /// The keys of the valueless `NoSchedule` taints that it tolerates. An empty key is any.
    tolerated: Box<[Rc<str>]>,
    /// The value of `karpenter.sh/do-not-disrupt`, the one annotation that a drain heeds.
    pub do_not_disrupt: Option<Rc<str>>,
    pub started: Option<Time>,
    /// `None` if the condition is absent or unknown.
    pub ready: Option<bool>,
    pub is_pending: bool,
    pub is_mirror: bool,
    pub has_empty_dir: bool,
}

impl Pod {
    pub fn label(&self, key: &str) -> Option<&str> {
        let found = self.label_pairs().find(|(own, _)| *own == key);
        found.map(|(_, value)| value)
    }

    pub fn label_pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.labels.iter().map(|(key, value)| (&**key, &**value))
    }

    pub fn labels(&self) -> Labels {
        let pairs = self.label_pairs();
        (pairs.map(|(key, value)| (key.into(), value.into()))).collect()
    }

    pub fn tolerates(&self, taint: &str) -> bool {
        (self.tolerated.iter()).any(|key| key.is_empty() || **key == *taint)
    }

    pub fn is_ready(&self) -> bool {
        self.ready == Some(true)
    }

    /// Whether it belongs to its node, and so goes with it and is not missed.
    pub fn is_part_of_node(&self) -> bool {
        self.is_mirror || self.is_owned_by("DaemonSet")
    }

    fn is_owned_by(&self, kind: &str) -> bool {
        self.owner.as_ref().is_some_and(|(own, _)| **own == *kind)
    }

    pub fn reference(&self) -> Reference {
        Reference::new(POD.name, &self.namespace, &self.name)
    }

    /// The namespace, kind and name of its workload. A bare pod is its own.
    pub fn workload(&self) -> (&str, &str, &str) {
        match &self.owner {
            Some((kind, name)) => (&self.namespace, kind, name),
            None => (&self.namespace, POD.name, &self.name),
        }
    }
}

/// The pods of a cluster that a drain would have to deal with.
#[derive(Debug, Default)]
pub struct Pods {
    by_node: HashMap<Rc<str>, Vec<Rc<Pod>>>,
    /// Pods share most of their text, which is stored once.
    texts: HashSet<Rc<str>>,
}

impl Pods {
    /// Takes a pod as JSON. The error is withheld, since it can quote a value of the pod.
    pub(crate) fn add(&mut self, json: &str) -> Option<()> {
        let Stored {
            metadata,
            spec,
            status,
        } = serde_json::from_str(json).ok()?;
        let status = status.unwrap_or_default();
        let phase = status.phase.unwrap_or_default();
        let is_over = matches!(&*phase, "Succeeded" | "Failed");
        let node = spec.node_name.unwrap_or_default();
        if is_over || metadata.deletion_timestamp.is_some() || node.is_empty() {
            return Some(());
        }
        let labels = metadata.labels.unwrap_or_default();
        let annotations = metadata.annotations.unwrap_or_default();
        let owners = metadata.owner_references.unwrap_or_default();
        let owner = (owners.iter().find(|it| it.controller == Some(true))).or(owners.first());
        let owner = owner.map(|owner| owner.workload(&labels));
        let tolerations = spec.tolerations.unwrap_or_default();
        let tolerated = tolerations.iter().filter_map(Toleration::no_schedule_key);
        let mut conditions = status.conditions.iter().flatten();
        let ready = conditions.find(|condition| condition.r#type == "Ready");
        let pod = Pod {
            namespace: self.shared(metadata.namespace.as_deref().unwrap_or("default")),
            name: metadata.name.into(),
            node: self.shared(&node),
            labels: (labels.iter())
                .map(|(key, value)| (self.shared(key), self.shared(value)))
                .collect(),
            owner: owner.map(|(kind, name)| (self.shared(kind), self.shared(name))),
            tolerated: tolerated.map(|key| self.shared(key)).collect(),
            do_not_disrupt: annotations.do_not_disrupt.map(|it| self.shared(&it)),
            started: status.start_time.as_deref().and_then(time::instant),
            ready: ready.and_then(|ready| ready.status.to_lowercase().parse().ok()),
            is_pending: phase == "Pending",
            is_mirror: annotations.mirror.is_some() || owners.iter().any(|it| it.kind == "Node"),
            has_empty_dir: (spec.volumes.iter().flatten()).any(|it| it.empty_dir.is_some()),
        };
        let neighbours = self.by_node.entry(pod.node.clone()).or_default();
        // Two dumps can hold the same pod. A node has a few hundred pods at most.
        neighbours.retain(|other| (&other.name, &other.namespace) != (&pod.name, &pod.namespace));
        neighbours.push(Rc::new(pod));
        Some(())
    }

    fn shared(&mut self, text: &str) -> Rc<str> {
        self.texts.get(text).cloned().unwrap_or_else(|| {
            let text = Rc::<str>::from(text);
            self.texts.insert(text.clone());
            text
        })
    }

    pub(crate) fn on(&self, node: &str) -> &[Rc<Pod>] {
        self.by_node.get(node).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &Rc<Pod>> {
        self.by_node.values().flatten()
    }
}

pub(crate) const REPLICA_SET: Kind = Kind {
    group: "apps",
    name: "ReplicaSet",
    plural: "replicasets",
    versions: &["v1"],
    fields: &["kind"],
};

/// The workload that a ReplicaSet stands for: its owner, or else itself.
pub(crate) fn workload_of_set(set: &Object) -> Reference {
    match set.owners.first() {
        Some((kind, name)) => Reference::new(kind, &set.namespace, name),
        None => set.reference(),
    }
}

// The parts of a pod's JSON that are read. serde skips the rest without building it.

#[derive(Deserialize)]
struct Stored {
    metadata: Metadata,
    spec: Spec,
    status: Option<Status>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Metadata {
    name: String,
    namespace: Option<String>,
    labels: Option<Labels>,
    annotations: Option<Annotations>,
    owner_references: Option<Vec<Owner>>,
    deletion_timestamp: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
struct Annotations {
    #[serde(rename = "kubernetes.io/config.mirror")]
    mirror: Option<IgnoredAny>,
    #[serde(rename = "karpenter.sh/do-not-disrupt")]
    do_not_disrupt: Option<String>,
}

#[derive(Deserialize)]
struct Owner {
    kind: String,
    name: String,
    controller: Option<bool>,
}

impl Owner {
    /// A Deployment names each ReplicaSet after itself and a hash, which its pods have as a label.
    fn workload(&self, labels: &Labels) -> (&str, &str) {
        let hash = (labels.get("pod-template-hash")).filter(|_| self.kind == REPLICA_SET.name);
        match hash.and_then(|hash| self.name.strip_suffix(hash)?.strip_suffix('-')) {
            Some(deployment) => ("Deployment", deployment),
            None => (&self.kind, &self.name),
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Spec {
    node_name: Option<String>,
    tolerations: Option<Vec<Toleration>>,
    volumes: Option<Vec<Volume>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Toleration {
    key: String,
    value: String,
    effect: String,
}

impl Toleration {
    fn no_schedule_key(&self) -> Option<&str> {
        let fits = matches!(&*self.effect, "" | "NoSchedule") && self.value.is_empty();
        fits.then_some(&self.key)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Volume {
    empty_dir: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Status {
    phase: Option<String>,
    start_time: Option<String>,
    conditions: Option<Vec<PodCondition>>,
}

#[derive(Deserialize)]
struct PodCondition {
    r#type: String,
    status: String,
}
