//! Rule `rollout-approval`.

use crate::base::keys::APPROVE_ROLLOUT;
use crate::base::text::{clip, quoted_list, shell_word};
use crate::checks::context::Context;
use crate::describe::format::model::Unit;
use crate::describe::pool::Pool;
use crate::json::shape::ShapeError;
use crate::outcome::note::Note;
use crate::outcome::rules::Rule;
use crate::rollout::compare::Rollout;
use crate::rollout::stored::token::Tokens;

/// A change that needs approval.
pub struct Demand {
    pub token: String,
    /// `None` if the change is approved.
    pub refusal: Option<Note>,
}

/// Asks for the token if the rollouts are large enough. `sides` are the object's own pools, old
/// and new, so that the token depends on no lookup.
pub fn of_rollouts(
    context: Context<'_>,
    rollouts: &[Rollout],
    sides: [&[Pool<'_>]; 2],
) -> Option<Demand> {
    let threshold = context.policy.approval_threshold()?;
    let gated: Vec<_> = rollouts
        .iter()
        .filter(|rollout| rollout.needs_approval())
        .collect();
    let mut counts = gated.iter().map(|rollout| rollout.count);
    let total = counts.try_fold(0, |total: u64, count| Some(total.saturating_add(count?)));
    if total.is_some_and(|total| total < threshold) {
        return None;
    }
    let unit = gated.first().map_or(Unit::Nodes, |rollout| rollout.unit);
    let size = match total {
        Some(total) => format!("up to {}", unit.counted(total)),
        None => format!("an unknown number of {}", unit.plural()),
    };
    let names: Vec<_> = gated.iter().map(|rollout| &*rollout.pool).collect();
    let pools = if names.len() == 1 { "pool" } else { "pools" };
    let names = quoted_list(&names);
    let reason = format!("affects {size} in {pools} {names} (minAffected is {threshold})");
    let tokens = Tokens::of_pools(context.kind.description, context.write.new, sides);
    Some(demand(context, &reason, tokens))
}

/// An object that cannot be read could hide any rollout, so its changes need approval too.
pub fn of_unreadable(context: Context<'_>, error: &ShapeError) -> Option<Demand> {
    context.policy.approval_threshold()?;
    let tokens = Tokens::of_unreadable(
        context.kind.description,
        context.write.old?,
        context.write.new,
    )?;
    let reason = format!(
        "cannot be sized, since {} {}",
        clip(&error.path, 80),
        error.problem
    );
    Some(demand(context, &reason, tokens))
}

fn demand(context: Context<'_>, reason: &str, tokens: Tokens) -> Demand {
    let is_approved = context.write.any(|side| {
        let mut given = side.annotation(APPROVE_ROLLOUT).text().split(',');
        given.any(|given| tokens.accept(given.trim()))
    });
    Demand {
        refusal: (!is_approved).then(|| refusal(context, reason, &tokens.printed)),
        token: tokens.printed,
    }
}

fn refusal(context: Context<'_>, reason: &str, token: &str) -> Note {
    let (kind, object) = (context.kind.description, context.write.new);
    let (plural, group, name) = (&kind.plural, &kind.group, shell_word(object.name()));
    let mut command =
        format!("kubectl annotate --overwrite {plural}.{group} {name} {APPROVE_ROLLOUT}={token}");
    if !object.namespace().is_empty() {
        command += &format!(" -n {}", shell_word(object.namespace()));
    }
    let username = clip(context.request.username(), 80);
    let message = format!("this change by \"{username}\" needs approval: it {reason}");
    Note::new(Rule::RolloutApproval, "", message).with_help([
        format!("if it is meant, put the token {token} into the manifest's {APPROVE_ROLLOUT} annotation, or run this and apply again:"),
        command,
    ])
}
