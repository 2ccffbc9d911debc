//! A pool's Machines as members: which of them go, in which order, and how many at once.

use std::rc::Rc;

use poolwarden::{Certainty, Effect};
use serde_json::Value;

use super::rules::{self, Rules, Strategy};
use super::{MACHINE, MACHINE_SET, drain};
use crate::estimate::fleet::{Fleet, Gap, Key, Listing};
use crate::estimate::group::{Blocker, Eviction, Group, Member, Pace, Question, Stage, counted};
use crate::estimate::object::{Object, at, first};

/// The parts of a template that only a new Machine can take.
const ROLLING_FIELDS: [&str; 7] = [
    "version",
    "failureDomain",
    "infrastructureRef.kind",
    "infrastructureRef.name",
    "bootstrap.configRef.kind",
    "bootstrap.configRef.name",
    "bootstrap.dataSecretName",
];

/// The Machines of a MachineDeployment or a control plane.
pub(super) fn find(fleet: &Fleet<'_>, owner: &Object, label: Key) -> Result<Vec<Rc<Object>>, Gap> {
    let namespace = &owner.namespace;
    let machines = fleet.list(&MACHINE, namespace)?;
    let mut found = machines.find(namespace, label, &owner.name);
    if found.is_empty() {
        // A name of more than 63 characters stands in a label only as a hash.
        found = machines.find(
            namespace,
            Key::Owner(super::CONTROL_PLANE.name),
            &owner.name,
        );
    }
    expect_some(found, owner)
}

/// No Machine at all, of a pool that reports some, means that they are elsewhere.
pub(crate) fn expect_some(found: Vec<Rc<Object>>, owner: &Object) -> Result<Vec<Rc<Object>>, Gap> {
    let reported = owner.at("status.replicas").as_u64().unwrap_or(0);
    if found.is_empty() && reported > 0 {
        let what = format!("the Machines of {}", owner.reference());
        return Err(Gap::absent(what, "none of them is in sight"));
    }
    Ok(found)
}

/// Gives the group its members, in the order of `machines`, with their pace and their blockers.
pub(crate) fn fill(
    group: &mut Group,
    question: Question<'_>,
    machines: &[Rc<Object>],
    rules: &Rules,
) {
    let namespace = machines.first().map_or("", |machine| &machine.namespace);
    let mut sets = Rc::default();
    if rules.template.is_some() && !machines.is_empty() {
        let listed = question.fleet.list_if_any(&MACHINE_SET, namespace);
        sets = group.known(listed).unwrap_or_default();
    }
    let member = |machine: &Rc<Object>| member(question, machine, rules, &sets);
    group.members = machines.iter().map(member).collect();
    group.size = rules
        .replicas
        .filter(|_| !question.is_deletion())
        .or(question.is_deletion().then_some(0));
    if question.has_effect(Effect::Remove) {
        scale_down(group, machines, rules);
    } else {
        group.pace = pace(group, rules);
        block_for_want_of_replacements(group, machines, rules);
    }
    let on_delete = (rules.strategy == Strategy::OnDelete && !question.has_effect(Effect::Remove))
        .then(|| {
            Blocker::new(
                rules.source.clone(),
                "has the strategy OnDelete, so you delete each Machine yourself",
            )
        });
    if let Some(hold) = rules.hold.clone().or(on_delete) {
        group.pace = Pace::new(Some(0), format!("{} {}", hold.by, hold.reason));
        group.pace.is_held = true;
        for member in group.going().filter(|it| it.stage != Stage::Leaving) {
            member.blockers.push(hold.clone().before_start());
        }
    }
    drain::add_blockers(group, question.fleet, machines);
    let stalls_in_its_drain = |it: &Member| it.holding_blockers().any(|it| !it.prevents_start);
    let rolls = rules.strategy == Strategy::Rolling && !question.has_effect(Effect::Remove);
    if rolls && group.count() > 1 && group.planned().any(stalls_in_its_drain) {
        let note = "a Machine that cannot drain keeps its turn, and can hold up the rest";
        group.notes.push(note.to_owned());
    }
}

fn member(question: Question<'_>, machine: &Object, rules: &Rules, sets: &Listing) -> Member {
    let node = machine.text("status.nodeRef.name");
    let outdated = machine.condition("UpToDate", false);
    let set = (machine.owner(MACHINE_SET.name)).and_then(|set| sets.get(&machine.namespace, set));
    // The conditions lag behind an edit, and older controllers have none.
    let has_template = set.zip(rules.template.as_ref()).map(|(set, wanted)| {
        let own = set.at("spec.template.spec");
        (ROLLING_FIELDS.iter()).all(|field| is_same(at(own, field), at(wanted, field)))
    });
    let versions = rules
        .version
        .as_deref()
        .zip(machine.at("spec.version").as_str());
    let has_version = versions.map(|(wanted, own)| is_same(&wanted.into(), &own.into()));
    let is_outdated = outdated.is_some() || [has_template, has_version].contains(&Some(false));
    // A change that is taken back halfway spares the Machines that it had not reached.
    let is_spared = question.has_effect(Effect::Replace)
        && (question.edit.iter().flat_map(|edit| &edit.forecast.fields))
            .all(|field| field.starts_with("spec.template"))
        && has_template == Some(true);
    let has_started = !node.is_empty() && (outdated.is_some() || is_available(machine));
    let member = Member::new(machine, node, has_started);
    let waits_for = match member.stage {
        Stage::Leaving => machine.condition("Deleting", true),
        _ => (machine.conditions.iter()).find(|it| it.name == "Ready" && it.status != Some(true)),
    };
    Member {
        provider_id: machine.text("spec.providerID").to_owned(),
        goes: question.reach(is_outdated).filter(|_| !is_spared),
        outdated_since: outdated.and_then(|condition| condition.since),
        waits_for: waits_for.map(|condition| condition.says()),
        eviction: eviction(machine, rules),
        ..member
    }
}

/// Cluster API puts a `v` before a version that lacks one.
fn is_same(one: &Value, other: &Value) -> bool {
    let [one, other] = [one, other].map(|it| it.as_str().unwrap_or_default());
    one == other
        || (one.starts_with(char::is_numeric) && other.strip_prefix('v') == Some(one))
        || (other.starts_with(char::is_numeric) && one.strip_prefix('v') == Some(other))
}

fn is_available(machine: &Object) -> bool {
    let fails =
        |name| (machine.conditions.iter()).any(|it| it.name == name && it.status != Some(true));
    !fails("Available") && !fails("Ready")
}

/// A pool's drain timeout reaches its running Machines too.
fn eviction(machine: &Object, rules: &Rules) -> Eviction {
    const EXCLUDED: &str = "machine.cluster.x-k8s.io/exclude-node-draining";
    if machine.annotation(EXCLUDED).is_some() && rules.eviction != Some(Eviction::None) {
        return Eviction::Abrupt(format!(
            "the node goes without a drain, since its Machine has {EXCLUDED}"
        ));
    }
    let own = || rules::drain_timeout(machine.at("spec"));
    rules.eviction.clone().or_else(own).unwrap_or_default()
}

fn size(group: &Group) -> u64 {
    let present = group.members.iter().filter(|it| it.stage != Stage::Leaving);
    group.size.unwrap_or(present.count() as u64)
}

fn pace(group: &Group, rules: &Rules) -> Pace {
    let (limit, mut rule) = match &rules.strategy {
        Strategy::InPlace(limit, rule) => return Pace::new(Some(*limit), rule),
        Strategy::OneAtATime => (Some(1), "a control plane replaces one at a time".to_owned()),
        _ => {
            let limits = rules.limits(size(group));
            (
                limits.map(|(surge, unavailable)| surge.saturating_add(unavailable)),
                rules.rolling_rule(),
            )
        }
    };
    if rule.contains('%') {
        rule += &format!(" of {}", size(group));
    }
    let is_leaving = |it: &&Member| it.stage == Stage::Leaving && it.goes.is_some();
    let leaving = group.members.iter().filter(is_leaving).count() as u64;
    if leaving > 0 {
        rule += &format!(", less {leaving} already going");
    }
    Pace {
        awaits_leavers: awaits_leavers(group, rules, leaving),
        ..Pace::new(limit.map(|limit| limit.saturating_sub(leaving)), rule)
    }
}

/// A Machine that is being deleted counts twice: it keeps a new one from being made, and the
/// controller also takes it off the number of old ones that it may delete.
fn awaits_leavers(group: &Group, rules: &Rules, leaving: u64) -> bool {
    let limits = rules.limits(size(group));
    let limits = limits.filter(|_| rules.strategy == Strategy::Rolling && leaving > 0);
    limits.is_some_and(|(surge, unavailable)| {
        let waiting = group.planned().count() as u64;
        let free = surge.saturating_add(unavailable).saturating_sub(leaving);
        free.min(waiting.saturating_add(unavailable)) <= leaving
    })
}

/// The indexes of the members that go, in the order in which a MachineSet deletes them.
fn deletion_order(group: &Group, machines: &[Rc<Object>], rules: &Rules) -> Vec<usize> {
    let planned = (0..machines.len()).filter(|index| group.members[*index].is_planned());
    let mut order = Vec::from_iter(planned);
    order.sort_by_key(|index| {
        let machine = &machines[*index];
        let age = machine.created.map_or(0, |created| created.timestamp());
        let is_marked = machine
            .annotation("cluster.x-k8s.io/delete-machine")
            .is_some();
        let is_healthy = !machine.text("status.nodeRef.name").is_empty()
            && ["NodeHealthy", "HealthCheckSucceeded"]
                .iter()
                .all(|it| machine.condition(it, false).is_none());
        let rank = match &*rules.deletion_order {
            "Oldest" => age,
            "Newest" => -age,
            _ => 0,
        };
        (!is_marked, is_healthy, rank, &machine.name)
    });
    order
}

fn scale_down(group: &mut Group, machines: &[Rc<Object>], rules: &Rules) {
    let order = deletion_order(group, machines, rules);
    group.pace = Pace::unlimited("maxUnavailable does not limit a removal");
    // Under an autoscaler the new size is unknown, and each member may be among those that go.
    let Some(size) = group.size else {
        return group.going().for_each(|it| it.goes = Some(Certainty::May));
    };
    if rules.strategy == Strategy::OneAtATime && size > 0 {
        group.pace = pace(group, rules);
        return group.shrink_to(size);
    }
    let surplus = order.len().saturating_sub(size as usize);
    for (place, index) in order.into_iter().enumerate() {
        group.members[index].goes = (place < surplus).then_some(Certainty::Will);
    }
}

/// Without new Machines, only as many old ones go as may be unavailable.
fn block_for_want_of_replacements(group: &mut Group, machines: &[Rc<Object>], rules: &Rules) {
    let Some(blocker) = &rules.no_new_machines else {
        return;
    };
    let (_, unavailable) = rules.limits(size(group)).unwrap_or_default();
    let order = deletion_order(group, machines, rules);
    for index in order.into_iter().skip(unavailable as usize) {
        (group.members[index].blockers).push(blocker.clone().before_start());
    }
}

/// Adds what the MachineDeployment or control plane itself reports.
pub(crate) fn add_status(group: &mut Group, owner: &Object) {
    let was_never_seen = owner.generation.is_some() && owner.observed_generation().is_none();
    group.unseen = (owner.is_ahead_of_controller() || was_never_seen).then(|| owner.reference());
    let count = |paths: &[&str]| first(owner.at("status"), paths).as_u64();
    let present = count(&["replicas"]).unwrap_or(0);
    let up_to_date = count(&[
        "upToDateReplicas",
        "v1beta2.upToDateReplicas",
        "updatedReplicas",
    ]);
    let available = count(&[
        "v1beta2.availableReplicas",
        "availableReplicas",
        "readyReplicas",
    ]);
    let wanted = group.size.unwrap_or(present);
    let lacking = |count: Option<u64>, what: &str| {
        let missing = wanted.saturating_sub(count.unwrap_or(0));
        (missing > 0).then(|| format!("{missing} not {what} yet"))
    };
    let surplus =
        (present > wanted).then(|| format!("{} to remove", counted(present - wanted, "Machine")));
    group.shortfall = (lacking(available, "available"))
        .or_else(|| lacking(Some(up_to_date?), "up to date"))
        .or(surplus);
    let obstacle = owner.condition("ScalingUp", true).map(|it| it.says());
    (group.troubles).extend(
        obstacle.filter(|says| says.contains("does not exist") || says.contains("do not exist")),
    );
}
