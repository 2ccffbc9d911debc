//! The workloads that lose all their ready pods, or their local data, when members go.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use poolwarden::Certainty;
use serde::Serialize;

use super::fleet::Fleet;
use super::group::{Eviction, Group, Member, Reference};
use super::pods::{self, Pod, REPLICA_SET};

/// What one workload loses.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Loss {
    /// A Deployment, a StatefulSet or another owner of pods. A bare pod is its own workload.
    #[serde(flatten)]
    pub workload: Reference,
    /// Whether it is left without a ready pod.
    pub downtime: bool,
    /// Whether one of its pods that go has an `emptyDir`.
    pub local_data: bool,
    /// `may` if it depends on which members go together, or on a blocker being lifted.
    pub certainty: Certainty,
    /// For people.
    pub reason: String,
    /// The members of this pool that hold its pods.
    pub members: BTreeSet<String>,
}

/// A pod that has to leave a member of the group with this index.
struct Displaced<'g> {
    group: usize,
    member: &'g Member,
    pod: &'g Rc<Pod>,
}

/// The losses of each group. A workload can span pools, so all groups are judged together.
pub(crate) fn losses(groups: &[&Group], fleet: &Fleet<'_>) -> Vec<Vec<Loss>> {
    let mut displaced = BTreeMap::<Reference, Vec<Displaced<'_>>>::new();
    for (group, members) in groups.iter().map(|group| group.planned()).enumerate() {
        for member in members {
            for pod in member.pods.iter().filter(|pod| !is_protected(member, pod)) {
                let pods = displaced.entry(workload(pod, fleet)).or_default();
                pods.push(Displaced { group, member, pod });
            }
        }
    }
    let mut losses = vec![Vec::new(); groups.len()];
    let Some(Ok(all)) = (!displaced.is_empty()).then(|| fleet.pods()) else {
        return losses;
    };
    let mut ready = HashMap::<Reference, usize>::new();
    for pod in all.all().filter(|pod| pod.is_ready()) {
        *ready.entry(workload(pod, fleet)).or_default() += 1;
    }
    let at_once = Vec::from_iter(groups.iter().map(|group| group.at_once()));
    for (workload, pods) in displaced {
        let ready = ready.get(&workload).copied().unwrap_or(0);
        let outage = outage(&pods, ready, &at_once, fleet);
        for pods in pods.chunk_by(|a, b| a.group == b.group) {
            losses[pods[0].group].extend(loss(&workload, pods, outage.as_ref()));
        }
    }
    for losses in &mut losses {
        losses.sort_by_key(|loss| (!loss.downtime, std::cmp::Reverse(loss.certainty)));
    }
    losses
}

fn is_protected(member: &Member, pod: &Rc<Pod>) -> bool {
    let mut protected = member.holding_blockers().filter_map(|it| it.pod.as_ref());
    protected.any(|other| Rc::ptr_eq(other, pod))
}

/// Few pods need the ReplicaSets, since a Deployment's pods name it themselves. If the sets
/// cannot be read, each counts as a workload, which can only add a loss.
fn workload(pod: &Pod, fleet: &Fleet<'_>) -> Reference {
    let (namespace, kind, name) = pod.workload();
    let sets = (kind == REPLICA_SET.name).then(|| fleet.list(&REPLICA_SET, namespace));
    match sets.and_then(|sets| sets.ok()?.get(namespace, name)) {
        Some(set) => pods::workload_of_set(&set),
        None => Reference::new(kind, namespace, name),
    }
}

/// Whether a workload with this many ready pods can be left with none, and how.
fn outage(
    pods: &[Displaced<'_>],
    ready: usize,
    at_once: &[Option<u64>],
    fleet: &Fleet<'_>,
) -> Option<(Certainty, String)> {
    let going = Vec::from_iter(pods.iter().filter(|it| it.pod.is_ready()));
    if ready == 0 || going.len() < ready || going.iter().any(|it| is_kept_by_pdb(it, fleet)) {
        return None;
    }
    let mut members = BTreeMap::<usize, BTreeSet<&str>>::new();
    for it in &going {
        members.entry(it.group).or_default().insert(&it.member.name);
    }
    // A rollout that is held today takes at least one member at a time later.
    let go_together = (members.iter())
        .all(|(group, names)| at_once[*group].is_none_or(|room| names.len() as u64 <= room.max(1)));
    match members.values().map(BTreeSet::len).sum() {
        1 if ready == 1 => Some((Certainty::Will, "its only ready pod".into())),
        1 => Some((Certainty::Will, format!("all {ready} ready pods"))),
        _ => go_together.then(|| {
            let what = format!("all {ready} ready pods, if their nodes go together");
            (Certainty::May, what)
        }),
    }
}

/// A PDB that allows an eviction now refuses the one that would take the last pod.
fn is_kept_by_pdb(it: &Displaced<'_>, fleet: &Fleet<'_>) -> bool {
    let covering = fleet.pdbs().map(|pdbs| pdbs.covering(it.pod));
    let is_heeded = |allows_none: bool| match it.member.eviction {
        Eviction::Abrupt(_) => false,
        Eviction::Deadline(_) => !allows_none,
        _ => true,
    };
    matches!(covering.as_deref(), Ok([pdb]) if pdb.keeps_a_pod() && is_heeded(pdb.allows_none()))
}

/// `pods` are those of one workload in one pool.
fn loss(
    workload: &Reference,
    pods: &[Displaced<'_>],
    outage: Option<&(Certainty, String)>,
) -> Option<Loss> {
    let local_data = pods.iter().any(|it| it.pod.has_empty_dir);
    let (certainty, mut reason) = match (outage, local_data) {
        (None, false) => return None,
        (None, true) => (Certainty::Will, "its emptyDir data".to_owned()),
        (Some((certainty, what)), false) => (*certainty, what.clone()),
        (Some((certainty, what)), true) => (*certainty, format!("its emptyDir data and {what}")),
    };
    if workload.kind == pods::POD.name {
        reason += ", and nothing starts it again";
    }
    let of_member = |member: &Member| match member.holding_blockers().any(|it| it.prevents_start) {
        true => Certainty::May,
        false => member.goes.unwrap_or(Certainty::May),
    };
    let surest = pods.iter().map(|it| of_member(it.member)).max()?;
    Some(Loss {
        workload: workload.clone(),
        downtime: outage.is_some(),
        local_data,
        certainty: certainty.min(surest),
        reason,
        members: pods.iter().map(|it| it.member.name.clone()).collect(),
    })
}
