//! Machines that restart because the server that they joined goes away.
//!
//! Each machine's configuration names one server. A worker joins a control-plane machine, and a
//! server joins the etcd machine that began the cluster. When that machine is deleted, Rancher
//! writes another address, and any change of the configuration restarts RKE2 or K3s.

use super::POOLS;
use super::plan::is_server;
use crate::describe::functions::Side;
use crate::json::{Json, NULL};
use crate::outcome::forecast::Certainty;

/// How the machines of a server pool go away.
#[derive(Clone, Copy)]
pub struct Departure {
    /// Whether all of them are expected to go.
    pub is_whole: bool,
    pub is_paused: bool,
}

/// Each pool that stays and may have to join another server, with the cause as
/// `{name, isLikely, isPaused}`. The name is that of a server pool that goes.
pub fn rejoining<'j, 'a>(
    pools: &'j [Json<'a>],
    departure_of: &dyn Fn(&Json<'a>) -> Option<Departure>,
) -> Vec<(&'j Json<'a>, Json<'a>)> {
    let cause = |role| {
        let (mut first, mut is_likely, mut is_paused) = (None, true, true);
        for pool in pools.iter().filter(|pool| pool.get(role).is_true()) {
            let departure = departure_of(pool);
            first = first.or(departure.map(|_| pool.only(&["name"])));
            is_likely &= is_empty(pool) || departure.is_some_and(|it| it.is_whole);
            is_paused &= departure.is_none_or(|it| it.is_paused);
        }
        let cause = first?.with(&["isLikely"], Json::Flag(is_likely));
        Some(cause.with(&["isPaused"], Json::Flag(is_paused)))
    };
    let (of_servers, of_workers) = (cause("etcdRole"), cause("controlPlaneRole"));
    let mut found = Vec::new();
    for pool in pools {
        let cause = if is_server(pool) {
            &of_servers
        } else {
            &of_workers
        };
        if let Some(cause) = cause.as_ref().filter(|_| departure_of(pool).is_none()) {
            found.push((pool, cause.clone()));
        }
    }
    found
}

pub fn is_empty(pool: &Json<'_>) -> bool {
    pool.get("quantity").int() == Some(0)
}

/// For each pool that a write of its Cluster makes rejoin, a list that holds the cause. The old
/// side has none, so the forecast names the server pool as the field that changed.
pub fn departing_servers(side: Side<'_>) -> Json<'_> {
    let (old, new) = (side.write.stored().at(POOLS), side.write.new.at(POOLS));
    // Without a server left to join, Rancher stops planning.
    let has_servers = || {
        let has = |role| {
            new.items()
                .iter()
                .any(|it| it.get(role).is_true() && !is_empty(it))
        };
        has("etcdRole") && has("controlPlaneRole")
    };
    if !side.is_new() || old == new || !has_servers() {
        return Json::Null;
    }
    let staying = new.by_name().unwrap_or_default();
    let found = rejoining(old.items(), &|before| {
        departure(before, staying.get(before.name()).unwrap_or(&NULL))
    });
    let entry =
        |(pool, cause): (&Json<'_>, _)| (pool.name().to_owned().into(), Json::list([cause]));
    Json::map(found.into_iter().map(entry))
}

fn departure(before: &Json<'_>, after: &Json<'_>) -> Option<Departure> {
    let differs = |path| before.at(path).text() != after.at(path).text();
    let loses = |role| before.get(role).is_true() && !after.get(role).is_true();
    let size = |pool: &Json<'_>| pool.get("quantity").count().unwrap_or(1);
    let has_schema = |pool: &Json<'_>| !pool.get("dynamicSchemaSpec").text().is_empty();

    let is_gone = after.is_null() || is_empty(after);
    let shrinks = size(after) < size(before) || loses("etcdRole") || loses("controlPlaneRole");
    let is_replaced = differs("machineConfigRef.kind") || differs("machineConfigRef.name");
    let may_be_replaced = differs("userdata.inlineUserdata")
        || (differs("dynamicSchemaSpec") && has_schema(before) && has_schema(after));
    let departs = is_gone || shrinks || is_replaced || may_be_replaced;
    (departs && !is_empty(before)).then(|| Departure {
        is_whole: is_gone || is_replaced,
        // A pause holds a replacement, but no scale-down.
        is_paused: after.get("paused").is_true() && !shrinks,
    })
}

pub fn rejoins_now(_: &Json<'_>, causes: &Json<'_>) -> Option<Certainty> {
    certainty(causes, false)
}

pub fn rejoins_after_pause(_: &Json<'_>, causes: &Json<'_>) -> Option<Certainty> {
    certainty(causes, true)
}

fn certainty(causes: &Json<'_>, is_paused: bool) -> Option<Certainty> {
    let cause = causes.items().first()?;
    (cause.get("isPaused").is_true() == is_paused).then(|| match cause.get("isLikely") {
        Json::Flag(true) => Certainty::Likely,
        _ => Certainty::May,
    })
}
