//! What makes Karpenter skip a drifted node, or holds up its drain.

use std::rc::Rc;

use chrono::TimeDelta;
use poolwarden::quantity_exceeds;

use super::{Claim, DISRUPTED, NODE_CLAIM};
use crate::estimate::eviction::{self, Pdbs};
use crate::estimate::fleet::Fleet;
use crate::estimate::group::{Blocker, Eviction, Group, Member, Question, Stage, written};
use crate::estimate::object::Object;
use crate::estimate::pods::Pod;
use crate::estimate::time::{self, Time};

const DO_NOT_DISRUPT: &str = "karpenter.sh/do-not-disrupt";
/// A launch takes seconds. One that has taken longer than this has probably failed.
const USUAL_LAUNCH: TimeDelta = TimeDelta::minutes(1);

/// It is the claim's grace period that counts, and not the one that its pool has now.
pub(super) fn eviction(claim: &Object) -> Eviction {
    match claim.text("spec.terminationGracePeriod") {
        "" => Eviction::Drain,
        period => Eviction::Deadline(format!(
            "its pods are deleted within the node's terminationGracePeriod of {period}"
        )),
    }
}

/// Karpenter looks at a node's pods before it begins, and is then stricter than an eviction.
pub(super) fn before_drift(now: Time) -> impl Fn(&Member, &Rc<Pod>, &Pdbs) -> Vec<Blocker> {
    move |member, pod, pdbs| {
        if member.stage == Stage::Leaving {
            return in_drain(now)(member, pod, pdbs);
        }
        let of_pdbs = match pdbs.covering(pod)[..] {
            _ if !is_evicted(pod) => Vec::new(),
            [pdb] => {
                let is_exempt = pdb.always_allows_unready() && pod.ready == Some(false);
                Vec::from_iter((pdb.allows_none() && !is_exempt).then(|| pdb.blocker(pod)))
            }
            ref several => eviction::overlapping(several, pod),
        };
        let all = annotated(pod, now).into_iter().chain(of_pdbs);
        all.map(Blocker::before_start).collect()
    }
}

pub(super) fn in_drain(now: Time) -> impl Fn(&Member, &Rc<Pod>, &Pdbs) -> Vec<Blocker> {
    move |_, pod, pdbs| match is_evicted(pod) {
        true => (annotated(pod, now).into_iter().chain(pdbs.refusing(pod))).collect(),
        false => Vec::new(),
    }
}

fn is_evicted(pod: &Pod) -> bool {
    !pod.is_mirror && !pod.tolerates(DISRUPTED)
}

/// The annotation is `true`, or a duration that counts from the pod's start.
fn annotated(pod: &Rc<Pod>, now: Time) -> Option<Blocker> {
    let value = pod.do_not_disrupt.as_deref()?;
    let blocker = |reason: String| Blocker::new(pod.reference(), reason).for_pod(pod);
    if value == "true" {
        return Some(blocker(format!("has {DO_NOT_DISRUPT}")));
    }
    let duration = time::duration(value).filter(|duration| !duration.is_zero())?;
    let until = match pod.started.and_then(|it| it.checked_add_signed(duration)) {
        Some(end) if end <= now => return None,
        Some(end) => time::written(end),
        None => format!("{value} after its start"),
    };
    Some(blocker(format!("has {DO_NOT_DISRUPT} until {until}")).temporary())
}

/// Adds the blockers that are no pod's, after those that are. `claims` are in the order of the
/// group's members.
pub(super) fn add_those_of_nodes(
    group: &mut Group,
    question: Question<'_>,
    (pool, class): (&Object, Option<&Object>),
    claims: &[Claim],
) {
    let unready = [class, Some(pool)]
        .into_iter()
        .flatten()
        .find_map(|object| {
            let says = object.condition("Ready", false)?.says();
            let reason = format!("is not ready, so no replacement can start: {says}");
            Some(Blocker::new(object.reference(), reason))
        });
    (group.troubles).extend(unready.iter().map(|it| format!("{} {}", it.by, it.reason)));
    if let Some(condition) = pool.condition("NodeRegistrationHealthy", false) {
        let trouble = format!("new nodes fail to register: {}", condition.says());
        group.troubles.push(trouble);
    }
    group.troubles.extend(exceeded_limit(pool).map(|name| {
        format!(
            "the pool is over its limit of {name}, so a node goes only if its pods fit elsewhere"
        )
    }));
    // The edit of a class that is not ready may be the one that mends it.
    let is_edited = |it: &Blocker| question.edit.is_some() && it.by == question.object.reference();
    let unready = unready.filter(|it| it.by == pool.reference() || !is_edited(it));
    let are_all_replaced = group.size.is_some() || question.fleet.pods().is_err();
    let unlaunched = unlaunched_claim(question.fleet).map(|claim| {
        let reason = "has not been launched, which halts every pool";
        Blocker::new(claim.reference(), reason).temporary()
    });
    for (member, claim) in group.members.iter_mut().zip(claims) {
        if !member.is_planned() {
            continue;
        }
        let node = claim.node.as_ref();
        let annotated = node.filter(|node| node.annotation(DO_NOT_DISRUPT) == Some("true"));
        let annotated =
            annotated.map(|it| Blocker::new(it.reference(), format!("has {DO_NOT_DISRUPT}")));
        let starting = (member.stage == Stage::Starting)
            .then(|| Blocker::new(claim.claim.reference(), "is not initialized yet").temporary());
        // An empty node of a dynamic pool goes without a replacement.
        let unready = unready
            .clone()
            .filter(|_| are_all_replaced || !member.pods.is_empty());
        let found = [annotated, starting, unready, unlaunched.clone()];
        (member.blockers).extend(found.into_iter().flatten().map(Blocker::before_start));
    }
}

/// Exactly at a limit a pool still rolls, since Karpenter leaves the outgoing node out of the sum.
fn exceeded_limit(pool: &Object) -> Option<&str> {
    let limits = pool.at("spec.limits").as_object();
    let mut limits = limits
        .filter(|_| pool.at("spec.replicas").is_null())?
        .iter();
    let used = pool.at("status.resources");
    let found =
        limits.find(|(name, limit)| quantity_exceeds(&written(&used[name]), &written(limit)));
    found.map(|(name, _)| name.as_str())
}

fn unlaunched_claim(fleet: &Fleet<'_>) -> Option<Rc<Object>> {
    let claims = fleet.list(&NODE_CLAIM, "").ok()?;
    let is_overdue = |claim: &&Rc<Object>| {
        claim.text("status.providerID").is_empty()
            && claim.deleted.is_none()
            && (claim.created).is_none_or(|created| fleet.now - created > USUAL_LAUNCH)
    };
    fleet.search_once("unlaunched claim", || {
        claims.all().find(is_overdue).cloned()
    })
}
