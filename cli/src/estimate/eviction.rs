//! PodDisruptionBudgets, and whether the API server lets a pod be evicted.

use std::collections::HashMap;
use std::rc::Rc;

use kube::core::{Expression, Selector, SelectorExt};

use super::group::Blocker;
use super::object::{self, Kind, Object};
use super::pods::Pod;

pub(crate) const PDB: Kind = Kind {
    group: "policy",
    name: "PodDisruptionBudget",
    plural: "poddisruptionbudgets",
    versions: &["v1"],
    fields: &["spec", "status"],
};

pub(crate) struct Pdb {
    object: Object,
    selector: Selector,
}

impl Pdb {
    fn count(&self, field: &str) -> u64 {
        self.object.at("status")[field].as_u64().unwrap_or(0)
    }

    pub fn allows_none(&self) -> bool {
        self.count("disruptionsAllowed") == 0
    }

    pub fn always_allows_unready(&self) -> bool {
        self.object.text("spec.unhealthyPodEvictionPolicy") == "AlwaysAllow"
    }

    /// Whether evictions that respect it leave a ready pod.
    pub fn keeps_a_pod(&self) -> bool {
        self.count("desiredHealthy") > 0
    }

    /// For a pod that it does not let go.
    pub fn blocker(&self, pod: &Rc<Pod>) -> Blocker {
        let (healthy, expected) = (self.count("currentHealthy"), self.count("expectedPods"));
        let reason = if !self.allows_none() {
            "its status is out of date, which allows no eviction".to_owned()
        } else if healthy >= expected {
            "allows no eviction, even with every pod healthy".to_owned()
        } else {
            format!("allows no eviction while {healthy} of {expected} pods are healthy")
        };
        Blocker {
            is_lasting: self.allows_none() && healthy >= expected,
            ..Blocker::new(self.object.reference(), reason).for_pod(pod)
        }
    }
}

/// A namespace, and a label that a PDB requires. `None` for the PDBs that require none.
type Slot = (String, Option<(String, String)>);

/// Each PDB is filed under its rarest label, so that a pod is compared with few of them.
pub(crate) struct Pdbs(HashMap<Slot, Vec<Rc<Pdb>>>);

impl Pdbs {
    pub fn new(objects: Vec<Object>) -> Self {
        let pdbs = Vec::from_iter(objects.into_iter().filter_map(|object| {
            let selector = object::selector(object.at("spec.selector"))?;
            Some(Rc::new(Pdb { object, selector }))
        }));
        let mut uses = HashMap::<Slot, usize>::new();
        for slot in pdbs.iter().flat_map(|pdb| requirements(pdb)).flatten() {
            *uses.entry(slot).or_default() += 1;
        }
        let mut index = HashMap::<Slot, Vec<_>>::new();
        for pdb in pdbs {
            let crowd = |slots: &Vec<Slot>| slots.iter().map(|slot| uses[slot]).sum::<usize>();
            let rarest = requirements(&pdb).min_by_key(crowd);
            for slot in rarest.unwrap_or_else(|| vec![(pdb.object.namespace.clone(), None)]) {
                index.entry(slot).or_default().push(pdb.clone());
            }
        }
        Self(index)
    }

    pub fn covering(&self, pod: &Pod) -> Vec<&Pdb> {
        let labels = pod.labels();
        let slots = labels.clone().into_iter().map(Some).chain([None]);
        let filed = slots.filter_map(|label| self.0.get(&(pod.namespace.to_string(), label)));
        let candidates = filed.flatten().map(|pdb| &**pdb);
        (candidates.filter(|pdb| pdb.selector.matches(&labels))).collect()
    }

    /// What makes the API server refuse to evict the pod.
    pub fn refusing(&self, pod: &Rc<Pod>) -> Vec<Blocker> {
        match self.covering(pod)[..] {
            _ if pod.is_pending => Vec::new(),
            [pdb] => {
                let is_met =
                    pdb.keeps_a_pod() && pdb.count("currentHealthy") >= pdb.count("desiredHealthy");
                let is_exempt = !pod.is_ready() && (pdb.always_allows_unready() || is_met);
                let refuses = pdb.allows_none() || pdb.object.is_ahead_of_controller();
                Vec::from_iter((refuses && !is_exempt).then(|| pdb.blocker(pod)))
            }
            ref several => overlapping(several, pod),
        }
    }
}

/// For a pod under more than one PDB, which the API server never evicts.
pub(crate) fn overlapping(pdbs: &[&Pdb], pod: &Rc<Pod>) -> Vec<Blocker> {
    let reason =
        "covers a pod that another PodDisruptionBudget covers too, which allows no eviction";
    let blocker = |pdb: &&Pdb| Blocker::new(pdb.object.reference(), reason).for_pod(pod);
    pdbs.iter().map(blocker).collect()
}

/// For each term of the selector that names values, the labels of which a pod must have one.
fn requirements(pdb: &Pdb) -> impl Iterator<Item = Vec<Slot>> {
    let terms = pdb.selector.clone().into_iter();
    terms.filter_map(|term| {
        let (key, values) = match term {
            Expression::Equal(key, value) => (key, vec![value]),
            Expression::In(key, values) => (key, Vec::from_iter(values)),
            _ => return None,
        };
        let slot = |value| (pdb.object.namespace.clone(), Some((key.clone(), value)));
        Some(values.into_iter().map(slot).collect())
    })
}
