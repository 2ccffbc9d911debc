//! When Gardener acts on a write.

use super::operations::{NOW, Operations};
use crate::base::text::is_go_true;
use crate::checks::DeletionEffects;
use crate::checks::context::Context;
use crate::describe::functions::Side;
use crate::kube::object::{Object, WriteSides};

pub const CONFINED: &str = "spec.maintenance.confineSpecUpdateRollout";
const HIBERNATION: &str = "spec.hibernation.enabled";

fn has_failed(shoot: &Object<'_>) -> bool {
    shoot.at("status.lastOperation.state").text() == "Failed"
}

/// Whether an operation or a hibernation toggle starts a reconcile despite the confinement.
pub fn is_released(write: WriteSides<'_>) -> bool {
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

/// Outside `garden`, the annotation counts only with a gardenlet option that admission cannot see.
fn has_effective_ignore(shoot: &Object<'_>) -> bool {
    shoot.namespace() == "garden"
        && is_go_true(shoot.annotation("shoot.gardener.cloud/ignore").text())
}

pub fn is_ignored(side: Side<'_>) -> bool {
    has_effective_ignore(side.write.new)
}

/// gardenlet does nothing for an ignored Shoot, and so does not delete it either.
pub fn of_deletion(context: Context<'_>) -> DeletionEffects {
    DeletionEffects {
        held: has_effective_ignore(context.write.new).then_some("while the Shoot is ignored"),
        notes: Vec::new(),
    }
}

pub fn is_confined(Side { write, .. }: Side<'_>) -> bool {
    write.new.at(CONFINED).is_true() && !is_released(write)
}

/// A failed Shoot reconciles on an edit of its spec, but not on an operation alone.
pub fn awaits_retry(Side { write, .. }: Side<'_>) -> bool {
    let is_reconciled =
        || is_released(write) || (write.changes("spec") && !write.new.at(CONFINED).is_true());
    has_failed(write.new) && !is_reconciled()
}
