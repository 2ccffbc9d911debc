//! The rules `rollout-approval` and `freeze`: which changes must wait, and for what.

mod advice;
pub mod approvals;
mod covered;
pub mod unreadable;

use crate::base::text::clip;
use crate::checks::context::Context;
use crate::describe::pool::Pool;
use crate::json::shape::ShapeError;
use crate::kube::object::WriteSides;
use crate::outcome::forecast::Cover;
use crate::outcome::note::Note;
use crate::outcome::rules::{Action, Rule};
use crate::rollout::compare::Rollout;
use crate::rollout::loss::Loss;
use crate::rollout::stored::state::{state_token, state_tokens};
use crate::rollout::stored::steps::is_approved_in_steps;
use crate::rollout::stored::token::Tokens;
use approvals::Approvals;
use covered::Covered;

/// What the gate makes of a change that is large enough to matter.
#[derive(Default)]
pub struct Demand {
    pub refusals: Vec<Note>,
    /// The whole annotation that approves it, its own token first. `None` if no token would.
    pub annotation: Option<String>,
}

/// The tokens of one change, and whether the object has those that it needs.
struct Approval {
    tokens: Vec<String>,
    is_given: bool,
}

/// `sides` are the object's own pools, old and new, so that no token depends on a lookup.
pub fn of_update(
    context: Context<'_>,
    rollouts: &[Rollout],
    losses: &[Loss],
    sides: [&[Pool<'_>]; 2],
) -> Demand {
    let Some(covered) = Covered::of_update(context.policy, rollouts, losses) else {
        return Demand::default();
    };
    demand(context, &covered.reason(), covered.causes(), &|approvals| {
        approval_of_update(context, &covered, sides, approvals)
    })
}

pub fn of_deletion(context: Context<'_>, losses: &[Loss]) -> Demand {
    match Covered::of_deletion(context.policy, losses) {
        Some(covered) => demand_for_deletion(context, &covered.reason()),
        None => Demand::default(),
    }
}

/// An object that cannot be read could hide any rollout, so its changes need approval too.
pub fn of_unreadable(context: Context<'_>, error: &ShapeError) -> Demand {
    let Context {
        write,
        policy,
        kind,
        ..
    } = context;
    let reason = format!(
        "cannot be sized, since {} {}",
        clip(&error.path, 80),
        error.problem
    );
    let Some(old) = write.old.filter(|_| policy.holding_threshold().is_some()) else {
        return Demand::default();
    };
    if context.request.is_delete() {
        let demand = policy
            .covers(Cover::Delete)
            .then(|| demand_for_deletion(context, &reason));
        return demand.unwrap_or_default();
    }
    let tokens = Tokens::of_unreadable(kind.description, old, write.new);
    let Some(tokens) = tokens.filter(|_| unreadable::may_be_covered(context)) else {
        return Demand::default();
    };
    demand(context, &reason, None, &|approvals| Approval {
        is_given: approvals.has(&tokens.printed),
        tokens: vec![tokens.printed.clone()],
    })
}

fn demand_for_deletion(context: Context<'_>, reason: &str) -> Demand {
    demand(context, reason, None, &|approvals| {
        let token = state_token(
            context.kind.description,
            context.write.new,
            Cover::Delete,
            &[],
        );
        Approval {
            is_given: approvals.has(&token),
            tokens: vec![token],
        }
    })
}

/// `reason` continues "it …".
fn demand(
    context: Context<'_>,
    reason: &str,
    causes: Option<String>,
    approval: &dyn Fn(&Approvals<'_>) -> Approval,
) -> Demand {
    let (policy, mut demand) = (context.policy, Demand::default());
    let what = if context.request.is_delete() {
        "deletion"
    } else {
        "change"
    };
    let subject = format!(
        "this {what} by \"{}\"",
        clip(context.request.username(), 80)
    );
    if let Some(message) = policy.freeze_message() {
        let message = (!message.is_empty()).then_some(message);
        let note = Note::new(
            Rule::Freeze,
            "",
            format!("{subject} must wait for the end of a freeze: it {reason}"),
        );
        demand
            .refusals
            .push(note.with_help(message).with_help(causes.clone()));
        if policy.action(Rule::Freeze) == Action::Deny {
            return demand;
        }
    }
    if policy.approval_threshold().is_none() {
        return demand;
    }
    let approvals = Approvals::of(context);
    let Approval { tokens, is_given } = approval(&approvals);
    let annotation = approvals.annotation_with(&tokens);
    if !is_given {
        let note = Note::new(
            Rule::RolloutApproval,
            "",
            format!("{subject} needs approval: it {reason}"),
        );
        let is_stuck = tokens.iter().any(|token| approvals.has_unusable(token));
        let advice = advice::how_to_approve(context, &annotation, is_stuck);
        demand
            .refusals
            .push(note.with_help(causes).with_help(advice));
    }
    demand.annotation = Some(annotation);
    demand
}

/// Each word of `covers` has tokens of its own, so that an approved rollout cannot take a
/// scale-down along.
fn approval_of_update(
    context: Context<'_>,
    covered: &Covered<'_>,
    sides: [&[Pool<'_>]; 2],
    approvals: &Approvals<'_>,
) -> Approval {
    let (kind, object) = (context.kind.description, context.write.new);
    let (mut needed, mut others, mut is_given) = (Vec::new(), Vec::new(), true);
    for cover in Cover::OF_UPDATES {
        if !context.policy.covers(cover) && !covered.has(cover) {
            continue;
        }
        let [before, after] = state_tokens(kind, context.write, cover, sides);
        if covered.has(cover) {
            let tokens = (cover == Cover::Rollout).then(|| Tokens::of_pools(kind, object, sides));
            let has_own = |tokens| has_change_token(context, tokens, sides, approvals);
            is_given &= approvals.has(&after) || tokens.as_ref().is_some_and(has_own);
            needed.extend(tokens.map(|tokens| tokens.printed));
            needed.push(after.clone());
        }
        // What grows now shrinks in a rollback, and may shrink when it is applied with others.
        if before != after {
            others.extend([after, before]);
        }
    }
    needed.append(&mut others);
    Approval {
        tokens: needed,
        is_given,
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
