//! A topology's variables, which the patches of its class may put into any template.

use super::timing::WORKERS;
use crate::base::digest::{SHORT, sha256};
use crate::describe::functions::Side;
use crate::json::Json;

/// Past this many changed variables, no pool is told apart, so that the cost stays linear.
const NAMED_VARIABLES: usize = 16;

/// Each value's digest by name. An empty value counts, and nothing within a value is ever named.
fn digests<'a>(variables: &Json<'a>) -> Json<'a> {
    Json::map(variables.items().iter().map(|variable| {
        let digest = sha256(&variable.get("value").to_json(), SHORT);
        (variable.name().to_owned().into(), digest.into())
    }))
}

/// As a list again, so that the forecast names `variables[NAME]`.
fn listed<'a>(digests: &Json<'a>) -> Json<'a> {
    let items = digests.members().iter().map(|(name, digest)| {
        Json::single("name", Json::Text(name.clone())).with(&["value"], digest.clone())
    });
    Json::list(items).pruned()
}

pub fn variables<'a>(variables: &Json<'a>) -> Json<'a> {
    listed(&digests(variables))
}

/// This side's values of the variables that the write changes.
///
/// The server adds the class's defaults to a Cluster. Leaving out what stays the same keeps those
/// out of the approval token, so that a manifest gets the token that the cluster asks for.
fn changed(side: Side<'_>) -> Json<'_> {
    let [own, old, new] = [side.object, side.write.stored(), side.write.new]
        .map(|cluster| cluster.at("spec.topology.variables"));
    if old == new {
        return Json::Null;
    }
    let (own, other) = (
        digests(own),
        digests(if std::ptr::eq(own, new) { old } else { new }),
    );
    // Without this mark, the side that lacks a variable would look like one that changes none.
    let lacking = other.rewrite(|_, _| "unset".into());
    let all = Json::map(lacking.members().iter().chain(own.members()).cloned());
    all.rewrite(|name, digest| digest.when(digest != other.get(name)))
}

/// Those of the changed variables that the pool does not override.
fn inherited<'a>(changed: &Json<'a>, whole: &Json<'a>, pool: &Json<'a>) -> Json<'a> {
    if whole.is_set() {
        return whole.clone();
    }
    let overrides = pool.at("variables.overrides");
    listed(&changed.rewrite(|name, digest| digest.when(overrides.named(name).is_null())))
}

/// One digest for all changed variables, if they are too many to name.
fn as_whole<'a>(changed: &Json<'a>) -> Json<'a> {
    if changed.members().len() <= NAMED_VARIABLES {
        return Json::Null;
    }
    sha256(&changed.to_json(), SHORT).into()
}

pub fn control_plane_variables(side: Side<'_>) -> Json<'_> {
    let (changed, pool) = (changed(side), side.object.at("spec.topology.controlPlane"));
    inherited(&changed, &as_whole(&changed), pool)
}

fn by_worker<'a>(side: Side<'a>, list: &str) -> Json<'a> {
    let changed = changed(side);
    let whole = as_whole(&changed);
    let workers = side.object.at(WORKERS).get(list).items().iter();
    Json::map(workers.map(|worker| (worker.name().into(), inherited(&changed, &whole, worker))))
}

pub fn deployment_variables(side: Side<'_>) -> Json<'_> {
    by_worker(side, "machineDeployments")
}

pub fn machine_pool_variables(side: Side<'_>) -> Json<'_> {
    by_worker(side, "machinePools")
}
