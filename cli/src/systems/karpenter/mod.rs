//! Karpenter: the nodes of a NodePool, its budgets, and what makes it skip a node.

mod blockers;
mod budgets;
mod drift;

use std::rc::Rc;

use poolwarden::{Certainty, Effect};

use crate::estimate::fleet::{Fleet, Gap, Key, Listing, NODE};
use crate::estimate::group::{Answer, Group, Member, Pace, Question, Stage, counted};
use crate::estimate::object::{Kind, Object, items};
use drift::Drift;

const POOL_LABEL: &str = "karpenter.sh/nodepool";
/// The taint of a node whose turn has come.
const DISRUPTED: &str = "karpenter.sh/disrupted";
const CLASS_NAME: &str = "spec.template.spec.nodeClassRef.name";

const NODE_POOL: Kind = Kind {
    group: "karpenter.sh",
    name: "NodePool",
    plural: "nodepools",
    versions: &["v1"],
    fields: &[],
};

const NODE_CLAIM: Kind = Kind {
    name: "NodeClaim",
    plural: "nodeclaims",
    fields: &[
        "spec.expireAfter",
        "spec.nodeClassRef.name",
        "spec.terminationGracePeriod",
        "status.imageID",
        "status.nodeName",
        "status.providerID",
    ],
    ..NODE_POOL
};

static CLASSES: [Kind; 2] = [
    Kind {
        group: "karpenter.k8s.aws",
        name: "EC2NodeClass",
        plural: "ec2nodeclasses",
        ..NODE_POOL
    },
    Kind {
        group: "karpenter.azure.com",
        name: "AKSNodeClass",
        plural: "aksnodeclasses",
        versions: &["v1beta1", "v1alpha2"],
        fields: &[],
    },
];

pub(super) fn answer(question: Question<'_>) -> Option<Answer> {
    let object = question.object;
    if object.is_a(&NODE_POOL) {
        return Some(group(question, object).map(|group| vec![group]));
    }
    let is_class = CLASSES.iter().any(|class| object.is_a(class));
    is_class.then(|| of_class(question))
}

/// The forecast names each NodePool of a class, or says `nodes` for all of them.
fn of_class(question: Question<'_>) -> Answer {
    let class = question.object;
    let pools = question.fleet.list(&NODE_POOL, "")?;
    let mut users = match question.pool {
        "nodes" => pools.find("", Key::Field(CLASS_NAME), &class.name),
        name => Vec::from_iter(pools.get("", name)),
    };
    users.retain(|pool| pool.text("spec.template.spec.nodeClassRef.kind") == class.kind);
    users.iter().map(|pool| group(question, pool)).collect()
}

/// A NodeClaim, and its Node if that is in sight.
struct Claim {
    claim: Rc<Object>,
    node: Option<Rc<Object>>,
}

impl Claim {
    fn new(claim: Rc<Object>, nodes: &Listing) -> Self {
        let id = claim.text("status.providerID");
        let by_id = || nodes.find("", Key::Field("spec.providerID"), id).pop();
        let node = nodes.get("", claim.text("status.nodeName")).or_else(by_id);
        Self { claim, node }
    }

    fn label(&self, key: &str) -> Option<&str> {
        (self.claim.label(key)).or_else(|| self.node.as_ref()?.label(key))
    }

    fn is_initialized(&self) -> bool {
        match &self.node {
            Some(node) => node.label("karpenter.sh/initialized") == Some("true"),
            None => self.claim.is("Initialized"),
        }
    }

    fn stage(&self) -> Stage {
        let is_tainted = |node: &Object| {
            (items(node.at("spec.taints")).iter()).any(|taint| taint["key"] == DISRUPTED)
        };
        let node = self.node.as_deref();
        if self.claim.deleted.is_some() || node.is_some_and(|node| node.deleted.is_some()) {
            Stage::Leaving
        } else if node.map_or(self.claim.is("DisruptionReason"), is_tainted) {
            Stage::Chosen
        } else if self.is_initialized() {
            Stage::Running
        } else {
            Stage::Starting
        }
    }

    /// The first of the steps of a launch, or of a termination, that has not been taken.
    fn waits_for(&self) -> Option<String> {
        let steps: &[&str] = match self.stage() {
            Stage::Starting => &["Launched", "Registered", "Initialized"],
            _ => &["Drained", "VolumesDetached"],
        };
        let open = (self.claim.conditions.iter()).filter(|it| it.status != Some(true));
        let open = steps
            .iter()
            .find_map(|step| open.clone().find(|it| it.name == *step));
        open.map(|condition| format!("not {}: {}", condition.name, condition.says()))
    }

    fn member(&self, goes: Option<Certainty>) -> Member {
        let claim = &self.claim;
        let node = self.node.as_ref().map(|node| node.name.as_str());
        Member {
            provider_id: claim.text("status.providerID").to_owned(),
            goes,
            outdated_since: claim.condition("Drifted", true).and_then(|it| it.since),
            stage: self.stage(),
            waits_for: self.waits_for(),
            eviction: blockers::eviction(claim),
            ..Member::new(claim, node.unwrap_or(claim.text("status.nodeName")), true)
        }
    }
}

fn group(question: Question<'_>, pool: &Object) -> Result<Group, Gap> {
    let fleet = question.fleet;
    let mut group = Group::new(pool.reference(), "nodes", "node");
    let claims = claims(fleet, pool)?;
    let class = group.known(class_of(fleet, pool)).flatten();
    let drift = Drift::new(pool, class.as_deref());
    group.unseen = drift.unseen(&claims);
    group.size = pool.at("spec.replicas").as_u64();

    // A pool at rest is told by its claims alone, which spares `status` the list of Nodes.
    let mut nodes = Rc::default();
    if question.edit.is_some() || claims.iter().any(|claim| drift.is_outdated(claim)) {
        nodes = group.known(fleet.list(&NODE, "")).unwrap_or_default();
    }
    let claims = Vec::from_iter(claims.into_iter().map(|claim| Claim::new(claim, &nodes)));
    let goes = |claim: &Claim| match question.edit {
        // A claim that has not been launched has no node to lose.
        Some(_) if claim.claim.text("status.providerID").is_empty() => None,
        Some(edit) => drift::caused_by(edit, question.object, claim),
        None => question.reach(drift.is_outdated(&claim.claim)),
    };
    group.members = claims.iter().map(|it| it.member(goes(it))).collect();

    if question.has_effect(Effect::Remove) {
        group.pace = Pace::unlimited("no budget applies, and no replacement starts first");
        group.shrink_to(group.size.filter(|_| !question.is_deletion()).unwrap_or(0));
        group.drain(fleet, &blockers::in_drain(fleet.now));
    } else if group.going().next().is_some() {
        let pace = budgets::pace(pool, &claims, fleet.now);
        group.pace = group.known(pace).unwrap_or_default();
        group.drain(fleet, &blockers::before_drift(fleet.now));
        blockers::add_those_of_nodes(&mut group, question, (pool, class.as_deref()), &claims);
    }
    group.shortfall = shortfall(&group);
    Ok(group)
}

fn claims(fleet: &Fleet<'_>, pool: &Object) -> Result<Vec<Rc<Object>>, Gap> {
    let counted = [pool.at("status.nodes"), pool.at("status.resources.nodes")];
    let is_empty = counted.iter().any(|count| **count == 0 || *count == "0");
    let claims = match is_empty {
        true => fleet.list_if_any(&NODE_CLAIM, ""),
        false => fleet.list(&NODE_CLAIM, ""),
    };
    Ok(claims?.find("", Key::Label(POOL_LABEL), &pool.name))
}

/// `None` for a class of another provider, or one that is not in sight.
fn class_of(fleet: &Fleet<'_>, pool: &Object) -> Result<Option<Rc<Object>>, Gap> {
    let kind = pool.text("spec.template.spec.nodeClassRef.kind");
    let Some(kind) = CLASSES.iter().find(|class| class.name == kind) else {
        return Ok(None);
    };
    Ok(fleet.list_if_any(kind, "")?.get("", pool.text(CLASS_NAME)))
}

/// Only a static pool has a size to reach. Others start and stop nodes all day.
fn shortfall(group: &Group) -> Option<String> {
    let running = group.members.iter().filter(|it| it.stage == Stage::Running);
    let missing = group.size?.saturating_sub(running.count() as u64);
    (missing > 0).then(|| format!("{} still to start", counted(missing, "node")))
}
