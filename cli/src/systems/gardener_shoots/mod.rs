//! Gardener: the pace of a worker pool, and its Nodes if they are in sight.
//!
//! The Machines are in the Seed, which a Shoot's owner cannot read. So this gives plans only, and
//! a rollout's progress is what the Shoot's status says.

use std::rc::Rc;

use poolwarden::Effect;
use serde_json::{Value, json};

use crate::estimate::fleet::{Gap, Key, NODE};
use crate::estimate::group::{
    Answer, Eviction, Group, Member, Pace, Question, Rounding, share, written,
};
use crate::estimate::object::{Object, first, items, named, text};

pub(super) fn answer(question: Question<'_>) -> Option<Answer> {
    let (object, edit) = (question.object, question.edit?);
    let list = match (&*object.group, &*object.kind) {
        ("core.gardener.cloud", "Shoot") => "spec.provider.workers",
        ("extensions.gardener.cloud", "Worker") => "spec.pools",
        _ => return None,
    };
    let kept = named(object.at(list), question.pool).filter(|_| !edit.is_deletion);
    let pool = kept.or(named(edit.old.at(list), question.pool))?;

    let mut group = Group::new(object.reference(), question.pool, "node");
    let nodes = nodes(question).map_err(|gap| group.unlisted = Some(gap));
    let nodes = nodes.unwrap_or_default();
    let is_hibernating = object.at("spec.hibernation.enabled") == true;
    let timeout = first(pool, &["machineControllerManager.machineDrainTimeout"]);
    let eviction = match is_hibernating || edit.is_deletion {
        true => Eviction::Abrupt("Gardener deletes the node without a drain".into()),
        false => Eviction::Deadline(format!(
            "its pods are forced out after the machineDrainTimeout of {}",
            timeout.as_str().unwrap_or("2h")
        )),
    };
    let member = |node: &Rc<Object>| Member {
        goes: question.reach(true),
        eviction: eviction.clone(),
        ..Member::new(node, &node.name, true)
    };
    group.members = nodes.iter().map(member).collect();

    group.pace = if !question.has_effect(Effect::Remove) {
        pace(pool, &nodes)
    } else {
        Pace::unlimited("maxUnavailable does not limit a removal")
    };
    // A new zone spreads the pool again, which can take any node.
    let is_spread = edit.forecast.fields.iter().any(|it| it.contains("zones"));
    if question.has_effect(Effect::Remove) && kept.is_some() && !is_hibernating && !is_spread {
        group.shrink_to(pool["maximum"].as_u64().unwrap_or(0));
    }
    if edit.forecast.deferred {
        let rule = format!("deferred for now, and then {}", group.pace.rule);
        group.pace = Pace::new(Some(0), rule);
    }
    group.drain(
        question.fleet,
        &|_, pod, pdbs| match pod.is_part_of_node() {
            true => Vec::new(),
            false => pdbs.refusing(pod),
        },
    );
    Some(Ok(vec![group]))
}

/// Many Shoots have a pool of the same name, so a Node's Machine must be of this Shoot.
fn nodes(question: Question<'_>) -> Result<Vec<Rc<Object>>, Gap> {
    let shoot = question.object;
    let id = match &*shoot.kind {
        "Worker" => &shoot.namespace,
        _ => shoot.text("status.technicalID"),
    };
    let is_own = |node: &Rc<Object>| {
        let machine = node.label("node.gardener.cloud/machine-name");
        let prefix = format!("{id}-{}-", question.pool);
        id.is_empty() || machine.is_none_or(|name| name.starts_with(&prefix))
    };
    let all = question.fleet.list_if_any(&NODE, "")?;
    let mut nodes = all.find("", Key::Label("worker.gardener.cloud/pool"), question.pool);
    nodes.retain(is_own);
    if nodes.is_empty() {
        let what = format!(
            "the nodes of the pool {} of {}",
            question.pool,
            shoot.reference()
        );
        let reason = "none is in sight; name the Shoot's own cluster with --workload-context, or add its dump";
        return Err(Gap::absent(what, reason));
    }
    Ok(nodes)
}

/// Each zone is a MachineDeployment with a share of the pool's limits, and they roll together.
fn pace(pool: &Value, nodes: &[Rc<Object>]) -> Pace {
    let strategy = text(&pool["updateStrategy"]);
    if strategy == "ManualInPlaceUpdate" {
        return Pace::new(
            Some(0),
            "ManualInPlaceUpdate waits until you select each node",
        );
    }
    let defaults = if strategy == "AutoInPlaceUpdate" {
        [0, 1]
    } else {
        [1, 0]
    }
    .map(|it| json!(it));
    let surge = pool.get("maxSurge").unwrap_or(&defaults[0]);
    let unavailable = pool.get("maxUnavailable").unwrap_or(&defaults[1]);
    let [minimum, maximum] = ["minimum", "maximum"].map(|key| pool[key].as_u64().unwrap_or(0));
    let names = items(&pool["zones"]);
    let zones = names.len().max(1) as u64;
    let zone_of = |node: &Object| node.label("topology.kubernetes.io/zone").map(str::to_owned);
    let are_placed =
        !nodes.is_empty() && !names.is_empty() && nodes.iter().all(|it| zone_of(it).is_some());
    let total = if nodes.is_empty() {
        maximum
    } else {
        nodes.len() as u64
    };
    let of_zone = |index: u64| {
        let is_here =
            |node: &&Rc<Object>| zone_of(node).as_deref() == names[index as usize].as_str();
        let size = match are_placed {
            true => nodes.iter().filter(is_here).count() as u64,
            false => portion(total, index, zones),
        };
        let surge = share(
            &limit_in_zone(surge, maximum, index, zones)?,
            size,
            Rounding::Up,
        )?;
        let unavailable = limit_in_zone(unavailable, minimum, index, zones)?;
        let unavailable = share(&unavailable, size, Rounding::Down)?;
        // A zone whose share of both limits is 0 still takes one node at a time.
        Some(surge.saturating_add(unavailable).max(1).min(size))
    };
    let mut rule = format!(
        "maxSurge {} + maxUnavailable {}",
        written(surge),
        written(unavailable)
    );
    if zones > 1 {
        rule += &format!(", shared by {zones} zones with at least 1 each");
    }
    Pace::new((0..zones).map(of_zone).sum(), rule)
}

/// The earliest zones get the remainder.
fn portion(total: u64, index: u64, zones: u64) -> u64 {
    total / zones + u64::from(index < total % zones)
}

/// A number is split over the zones, and a percentage is weighted by the zone's part of `total`.
fn limit_in_zone(limit: &Value, total: u64, index: u64, zones: u64) -> Option<Value> {
    let Some(percent) = text(limit).strip_suffix('%') else {
        return Some(portion(share(limit, 0, Rounding::Up)?, index, zones).into());
    };
    let percent: u64 = percent.parse().ok()?;
    let weighted = match total {
        0 => percent,
        _ => (percent
            .saturating_mul(portion(total, index, zones))
            .saturating_mul(zones))
        .div_ceil(total),
    };
    Some(format!("{weighted}%").into())
}
