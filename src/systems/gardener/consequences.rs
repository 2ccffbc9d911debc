//! What a write does that the pools' inputs do not show.

use super::in_place;
use super::operations::{NOW, NOW_PATH, Operations};
use super::pools::{KUBELET, OF_SHOOT, OF_WORKER, pairs};
use super::timing::{self, CONFINED};
use crate::base::text::quoted_list;
use crate::checks::Consequences;
use crate::checks::context::Context;
use crate::json::Json;
use crate::kube::object::WriteSides;
use crate::outcome::config_checks::ConfigCheck;
use crate::outcome::note::Note;
use crate::outcome::rules::Rule;

type Pair<'a> = (&'a Json<'a>, &'a Json<'a>);

pub fn of_shoot(context: Context<'_>) -> Consequences {
    let write = context.write;
    let Some(old) = write.old else {
        return Consequences::default();
    };
    let pairs = pairs(old, write.new, &OF_SHOOT);
    (in_place::of_shoot(old, write.new).into_iter())
        .chain(hidden_kubelet(write, &pairs))
        .chain(released_edits(write))
        .chain(implied_operation(context))
        .collect()
}

/// Only warns: the writer is gardenlet, and a denial would stall its reconcile.
pub fn of_worker(Context { write, .. }: Context<'_>) -> Consequences {
    let violations = write
        .old
        .map(|old| in_place::violations(old, write.new, &OF_WORKER));
    violations
        .into_iter()
        .flatten()
        .map(Note::warning)
        .collect()
}

fn hidden_kubelet(write: WriteSides<'_>, pairs: &[Pair<'_>]) -> Option<Note> {
    const PATH: &str = "spec.kubernetes.kubelet";
    if !write.changes(PATH) {
        return None;
    }
    let is_hidden = |(before, after): &&Pair<'_>| {
        after.at(KUBELET).is_set() && before.at(KUBELET) == after.at(KUBELET)
    };
    let hidden: Vec<_> = pairs
        .iter()
        .filter(is_hidden)
        .map(|(_, pool)| pool.name())
        .collect();
    let text = format!(
        "does not reach a pool with its own kubelet block; edit it there too: {}",
        quoted_list(&hidden)
    );
    (!hidden.is_empty()).then(|| Note::at(ConfigCheck::HiddenKubelet, PATH, &text))
}

fn released_edits(write: WriteSides<'_>) -> Option<Note> {
    let old = write.old.filter(|old| old.at(CONFINED).is_true())?;
    let starts_reconcile = || timing::is_released(write) && !Operations::of(old, NOW).reconciles();
    let message = "this write releases any earlier edits that were confined to the maintenance window, which may replace nodes now";
    (!write.new.at(CONFINED).is_true() || starts_reconcile())
        .then(|| Note::new(Rule::Rollout, CONFINED, message))
}

/// Gardener drops it between the mutating policy and the gate, so the two see different changes.
fn implied_operation(Context { write, policy, .. }: Context<'_>) -> Option<Note> {
    policy.approval_threshold()?;
    let has_implied = |shoot| Operations::of(shoot, NOW).has_implied();
    let text = "has a rotation that rotate-credentials-start covers, and the gate would ask for a second token once Gardener drops it; leave it out";
    (has_implied(write.new) && !has_implied(write.stored()))
        .then(|| Note::at(ConfigCheck::ImpliedOperation, NOW_PATH, text))
}
