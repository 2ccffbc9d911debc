//! When Gardener acts on a write.

use super::operations::{NOW, Operations};
use crate::engine::Timing;
use crate::object::{Object, Write};
use crate::text::is_go_true;

pub const CONFINED: &str = "spec.maintenance.confineSpecUpdateRollout";
pub const HIBERNATION: &str = "spec.hibernation.enabled";

fn has_failed(shoot: &Object<'_>) -> bool {
    shoot.at("status.lastOperation.state").text() == "Failed"
}

/// Whether an operation or a hibernation toggle starts a reconcile despite the confinement.
pub fn is_released(write: Write<'_, '_>) -> bool {
    let operations = Operations::of(write.new, NOW);
    let is_hibernated = |shoot: &Object<'_>| shoot.at(HIBERNATION).is_true();
    let is_toggled = write
        .old
        .is_some_and(|old| is_hibernated(old) != is_hibernated(write.new));
    is_toggled
        || if has_failed(write.new) {
            operations.has("retry")
        } else {
            operations.reconciles()
        }
}

/// What holds this write's changes.
pub fn hold(write: Write<'_, '_>) -> Option<&'static str> {
    let shoot = write.new;
    // Elsewhere the annotation counts only with a gardenlet option that admission cannot see.
    let is_ignored = shoot.namespace() == "garden"
        && is_go_true(shoot.annotation("shoot.gardener.cloud/ignore").text());
    if write
        .old
        .into_iter()
        .chain([shoot])
        .any(|side| side.at(HIBERNATION).is_true())
    {
        Some("until the Shoot has woken up")
    } else if is_ignored {
        Some("while the Shoot is ignored")
    } else if shoot.at(CONFINED).is_true() && !is_released(write) {
        Some("to the maintenance window")
    } else {
        None
    }
}

/// A failed Shoot reconciles on an edit of its spec, but not on an operation alone.
pub fn of_operation(write: Write<'_, '_>) -> Timing {
    let is_reconciled =
        || is_released(write) || (write.changes("spec") && !write.new.at(CONFINED).is_true());
    if has_failed(write.new) && !is_reconciled() {
        Timing::Held("until the failed Shoot is retried")
    } else {
        Timing::WithPool
    }
}
