//! Which tokens a change needs, and whether the object has them.

use super::approvals::Approvals;
use super::covered::Covered;
use crate::checks::context::Context;
use crate::describe::pool::Pool;
use crate::kube::object::WriteSides;
use crate::outcome::forecast::Cover;
use crate::rollout::stored::history::Step;
use crate::rollout::stored::lines::holds_unabridged;
use crate::rollout::stored::operations::Operation;
use crate::rollout::stored::state::{state_token, state_tokens};
use crate::rollout::stored::steps::is_approved_in_steps;
use crate::rollout::stored::token::Tokens;

/// The tokens of one change, and whether the object has those that it needs.
#[derive(Default)]
pub struct Approval {
    pub tokens: Vec<String>,
    pub is_given: bool,
    /// The record of one-off operations with this run, if the change asks for one.
    pub operations: Option<String>,
    /// Whether the object's tokens approved the same operation before.
    pub is_rerun: bool,
}

impl Approval {
    pub fn by_one(token: String, approvals: &Approvals<'_>) -> Self {
        Approval {
            is_given: approvals.has(&token),
            tokens: vec![token],
            ..Approval::default()
        }
    }
}

pub fn of_deletion(context: Context<'_>, approvals: &Approvals<'_>) -> Approval {
    let (kind, object) = (context.kind.description, context.write.new);
    Approval::by_one(state_token(kind, object, Cover::Delete, &[]), approvals)
}

/// Where pools share a very long value, the tokens that release 0.1 printed count as well.
pub fn of_update(
    context: Context<'_>,
    covered: &Covered<'_>,
    sides: [&[Pool<'_>]; 2],
    approvals: &Approvals<'_>,
) -> Approval {
    let approve = || of_each_cover(context, covered, sides, approvals);
    let mut approval = approve();
    if !approval.is_given && !approval.is_rerun && !approvals.is_empty() {
        approval.is_given = holds_unabridged(sides, &|| approve().is_given);
    }
    approval
}

/// Each word of `covers` has tokens of its own, so that an approved rollout cannot take a
/// scale-down along.
fn of_each_cover(
    context: Context<'_>,
    covered: &Covered<'_>,
    sides: [&[Pool<'_>]; 2],
    approvals: &Approvals<'_>,
) -> Approval {
    let states = |cover| state_tokens(context.kind.description, context.write, cover, sides);
    let mut approval = Approval {
        is_given: true,
        ..Approval::default()
    };
    let mut others = Vec::new();
    for cover in Cover::OF_UPDATES {
        if !context.policy.covers(cover) && !covered.has(cover) {
            continue;
        }
        let [before, after] = states(cover);
        let step = approvals.step(&before, &after);
        if cover == Cover::Rollout && covered.has(cover) {
            approval = of_rollout(context, step, sides, approvals);
        } else if covered.has(cover) {
            // Where `covers` has `rollout`, removing a pool takes that word's tokens.
            let has_rollouts = || {
                let [before, after] = states(Cover::Rollout);
                of_rollout(context, approvals.step(&before, &after), sides, approvals).is_given
            };
            let is_removal = cover == Cover::ScaleDown && !covered.shrinks_a_pool();
            approval.is_given &= step == Step::Approved || (is_removal && has_rollouts());
        }
        // What grows now shrinks in a rollback, and may shrink when it is applied with others.
        let differs = before != after;
        if covered.has(cover) {
            approval.tokens.push(after);
        } else if differs {
            others.push(after);
        }
        others.extend(differs.then_some(before));
    }
    approval.tokens.append(&mut others);
    approval
}

fn of_rollout(
    context: Context<'_>,
    step: Step,
    sides: [&[Pool<'_>]; 2],
    approvals: &Approvals<'_>,
) -> Approval {
    let tokens = Tokens::of_pools(context.kind.description, context.write.new, sides);
    let operation = Operation::of(context.write, sides);
    let operations = operation.as_ref().map(Operation::record_with_run);
    if let Some(token) = operation.and_then(|it| it.token_of_rerun(&tokens.printed)) {
        return Approval {
            operations,
            is_rerun: true,
            ..Approval::by_one(token, approvals)
        };
    }
    let is_given = match step {
        Step::Approved => true,
        // The token of a change does not show its direction, but the states do.
        Step::TooFarBack => false,
        Step::Unknown => has_change_token(context, &tokens, sides, approvals),
    };
    Approval {
        tokens: vec![tokens.printed],
        is_given,
        operations,
        is_rerun: false,
    }
}

/// Whether the object has the token of this change, of its reverse, or of each of its parts.
fn has_change_token(
    context: Context<'_>,
    tokens: &Tokens,
    sides: [&[Pool<'_>]; 2],
    approvals: &Approvals<'_>,
) -> bool {
    let Context { write, kind, .. } = context;
    let has = |token: &str| approvals.has(token);
    // Some rows count by the direction of the write, so the reverse can have another token.
    let has_reverse = || {
        let reverse = WriteSides {
            old: Some(write.new),
            new: write.stored(),
        };
        let [old, new] = [write.new, write.stored()].map(|side| kind.pools(side, reverse));
        Tokens::of_pools(kind.description, write.new, [&old, &new]).are_among(&has)
    };
    !approvals.is_empty()
        && (tokens.are_among(&has)
            || has_reverse()
            || is_approved_in_steps(kind.description, write.new, sides, &has))
}
