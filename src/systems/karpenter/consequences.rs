//! What a write to a NodePool or an EC2NodeClass does that its inputs do not show.

use super::budgets::{self, BUDGETS};
use super::terms::{AMI_TERMS, alias, is_pinned_alias};
use crate::checks::Consequences;
use crate::checks::context::Context;
use crate::json::Json;
use crate::kube::object::{Object, WriteSides};
use crate::outcome::config_checks::ConfigCheck;
use crate::outcome::note::Note;
use crate::outcome::rules::Rule;

const REPLICAS: &str = "spec.replicas";

pub fn of_node_pool(context: Context<'_>) -> Consequences {
    let write = context.write;
    let notes = [
        released_drift(write),
        empty_budgets(write),
        scaled_to_zero(write),
    ];
    notes.into_iter().flatten().collect()
}

/// Quiet on a new class: most of upstream's examples follow the latest image.
pub fn of_ec2_node_class(context: Context<'_>) -> Consequences {
    let [old, new] = [context.write.stored(), context.write.new].map(|class| class.at(AMI_TERMS));
    let is_unpinned = is_pinned_alias(old) && alias(new).is_some() && !is_pinned_alias(new);
    let text = "follows @latest now, so each image release will replace every node, with no write to review; pin a version to choose when";
    let note = is_unpinned.then(|| Note::at(ConfigCheck::LatestImage, AMI_TERMS, text));
    note.into_iter().collect()
}

fn released_drift(write: WriteSides<'_>) -> Option<Note> {
    let holds = |pool| {
        budgets::always_hold_drift(pool)
            || budgets::all(pool).iter().any(budgets::has_broken_schedule)
    };
    let text = "no longer holds drifted nodes, so any replacement that waited starts now";
    (holds(write.old?) && !holds(write.new)).then(|| Note::at(Rule::Rollout, BUDGETS, text))
}

/// Said once, since it can be meant.
fn empty_budgets(write: WriteSides<'_>) -> Option<Note> {
    let flaw = |pool: &Object<'_>| {
        let is_empty = |list: &Json<'_>| list.is_set() && list.items().is_empty();
        if is_empty(pool.at(BUDGETS)) {
            return Some(
                "is empty, which means no limit: all nodes can go at once; leave it out to get the default of 10%",
            );
        }
        let mut budgets = budgets::all(pool).iter();
        (budgets.any(|budget| is_empty(budget.get("reasons"))))
            .then_some("has a budget with empty reasons, which limits nothing; leave reasons out to cover them all")
    };
    let text = flaw(write.new).filter(|text| write.old.and_then(flaw) != Some(text))?;
    Some(Note::at(ConfigCheck::EmptyBudgets, BUDGETS, text))
}

fn scaled_to_zero(write: WriteSides<'_>) -> Option<Note> {
    let text = "is 0 now, so the pool loses every node, whatever its disruption budgets say";
    (write.old?.at(REPLICAS).count()? > 0 && write.new.at(REPLICAS).count()? == 0)
        .then(|| Note::at(Rule::ScaleToZero, REPLICAS, text))
}
