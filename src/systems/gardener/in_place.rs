//! Rule `in-place-immutable`. Gardener refuses most of this itself, but skips its check of the
//! fixed fields when the same update swaps Auto and Manual.

use super::operations::{NOW, NOW_PATH, Operations};
use super::pools::{DNS, Layout, OF_SHOOT, dns_needs_new_nodes, is_in_place, pairs};
use crate::json::Json;
use crate::kube::object::Object;
use crate::kube::version::Version;
use crate::outcome::note::Note;
use crate::outcome::rules::Rule;

const RULE: Rule = Rule::InPlaceImmutable;
const FIXED: &str = "cannot change on an in-place pool, whose running nodes would keep the old value; add a new pool instead";

/// A note for each path of a pool that cannot change this way.
pub fn violations<'a>(old: &Object<'a>, new: &Object<'a>, layout: &Layout) -> Vec<Note> {
    let mut fixed = vec![layout.machine_type, layout.image_name, "cri.name", "volume"];
    if matches!(
        new.at(layout.provider).text(),
        "aws" | "azure" | "gcp" | "openstack"
    ) {
        fixed.extend(["dataVolumes", "providerConfig"]);
    }
    let mut found = Vec::new();
    for (before, after) in pairs(old, new, layout) {
        let mut add = |field, text| {
            found.push(Note::at(
                RULE,
                &format!("{}[{}].{field}", layout.list, after.name()),
                text,
            ))
        };
        if is_in_place(before) != is_in_place(after) {
            add(
                "updateStrategy",
                "cannot switch between rolling and in-place; add a new pool instead",
            );
        } else if is_in_place(after) {
            for field in fixed.iter().filter(|field| differs(before, after, field)) {
                add(field, FIXED);
            }
            let [from, to] =
                [before, after].map(|pool| Version::parse(pool.at(layout.image_version).text()));
            if to.is_some() && to < from {
                add(
                    layout.image_version,
                    "cannot be lowered on an in-place pool; add a new pool instead",
                );
            }
        }
    }
    found
}

fn differs<'a>(before: &Json<'a>, after: &Json<'a>, field: &str) -> bool {
    let (before, after) = (before.at(field).pruned(), after.at(field).pruned());
    // Gardener fills in a name that is left out.
    let is_defaulted = field.ends_with(".name") && (before.is_null() || after.is_null());
    before != after && !is_defaulted
}

pub fn of_shoot<'a>(old: &Object<'a>, new: &Object<'a>) -> Vec<Note> {
    let mut notes = violations(old, new, &OF_SHOOT);
    // Gardener judges this by the old spec alone.
    let in_place = || {
        old.at(OF_SHOOT.list)
            .items()
            .iter()
            .filter(|pool| is_in_place(pool))
    };
    let needs_new_nodes = |pool: &Json<'a>| dns_needs_new_nodes(old, pool);
    if old.at(DNS).is_true() != new.at(DNS).is_true() && in_place().any(needs_new_nodes) {
        notes.push(Note::at(RULE, DNS, "cannot change while an in-place pool is below Kubernetes 1.34 or kube-proxy uses IPVS; upgrade that pool or leave IPVS first"));
    }
    let (before, after) = (Operations::of(old, NOW), Operations::of(new, NOW));
    if in_place().any(|pool| after.forces(pool.name()) && !before.forces(pool.name())) {
        notes.push(Note::at(RULE, NOW_PATH, "asks for rollout-workers on an in-place pool, which has no rollout; name only rolling pools"));
    }
    notes
}
