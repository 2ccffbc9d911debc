//! A NodePool's limits, which can leave no room for the node that replaces another.

use super::functions::whole_amount;
use crate::json::Member;
use crate::json::path::member_path;
use crate::kube::object::Object;
use crate::kube::quantity::nanos;
use crate::outcome::config_checks::ConfigCheck;
use crate::outcome::note::Note;

pub const LIMITS: &str = "spec.limits";
const NO_NODE_FITS: &str = "is less than one node has, so the pool launches nothing; check the unit, as in 100 for CPUs and 400Gi for memory";

/// A static pool launches the new node before it removes the old one.
pub fn is_static_and_full(pool: &Object<'_>) -> bool {
    let replicas = pool.at("spec.replicas").count().filter(|count| *count > 0);
    replicas.is_some_and(|replicas| {
        whole_amount(pool.at("spec.limits.nodes")).is_some_and(|limit| limit <= replicas)
    })
}

/// The resources of which a dynamic pool uses more than its limit. Exactly at a limit it still
/// rolls, because Karpenter leaves the outgoing node out of the sum.
pub fn exceeded<'o>(pool: &'o Object<'_>) -> impl Iterator<Item = &'o str> {
    let (used, is_dynamic) = (
        pool.at("status.resources"),
        pool.at("spec.replicas").is_null(),
    );
    pool.at(LIMITS)
        .members()
        .iter()
        .filter_map(move |(name, limit)| {
            (is_dynamic && nanos(used.get(name))? > nanos(limit)?).then_some(&**name)
        })
}

/// A limit of 0 is the documented way to stop a pool from launching, so it gets no note.
pub fn too_low(pool: &Object<'_>) -> Vec<Note> {
    const UNIT: i128 = 1_000_000_000;
    let exceeded: Vec<_> = exceeded(pool).collect();
    let note = |(name, limit): &Member<'_>| {
        let limit = nanos(limit).filter(|limit| *limit > 0)?;
        let text = match &**name {
            "cpu" if limit < UNIT => NO_NODE_FITS,
            "memory" if limit < (256 << 20) * UNIT => NO_NODE_FITS,
            name if exceeded.binary_search(&name).is_ok() => {
                "is below what the pool uses; that removes no node, and the pool launches none, not even a replacement; raise it, or remove nodes first"
            }
            _ => return None,
        };
        Some(Note::at(
            ConfigCheck::NodeLimit,
            &member_path(LIMITS, name),
            text,
        ))
    };
    pool.at(LIMITS).members().iter().filter_map(note).collect()
}
