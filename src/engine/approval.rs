//! Rule `rollout-approval`. **The token is a stored format**: see `docs/guide/approval.md`.

use super::hash::canonical_forms;
use super::{Pool, Rollout, Unit};
use crate::digest::{FULL, SHORT, sha256};
use crate::json::Misfit;
use crate::object::Object;
use crate::registry::Kind;
use crate::review::Review;
use crate::text::{clip, quoted_list, shell_word};
use crate::{Rule, keys};

/// Asks for the token if the rollouts are large enough. `sides` are the object's own pools,
/// old and new, so that the token depends on no lookup.
pub fn gate(
    review: &mut Review<'_, '_>,
    kind: &Kind,
    rollouts: &[Rollout],
    sides: [&[Pool<'_>]; 2],
) {
    let Some(threshold) = review.settings.min_affected() else {
        return;
    };
    let gated: Vec<_> = rollouts
        .iter()
        .filter(|rollout| rollout.needs_approval())
        .collect();
    let mut counts = gated.iter().map(|rollout| rollout.count);
    let total = counts.try_fold(0, |total: u64, count| Some(total.saturating_add(count?)));
    if total.is_some_and(|total| total < threshold) {
        return;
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
    require(review, kind, &reason, changed_pools(sides));
}

/// An object that cannot be read could hide any rollout, so its changes need approval too.
pub fn gate_unreadable(review: &mut Review<'_, '_>, kind: &Kind, misfit: &Misfit) {
    let (Some(old), Some(_)) = (&review.old, review.settings.min_affected()) else {
        return;
    };
    let sides = [old, &review.new].map(|side| whatever_rolls(side, kind));
    let [before, after] = &sides;
    if before != after {
        let reason = format!(
            "cannot be sized, since {} {}",
            clip(&misfit.path, 80),
            misfit.problem
        );
        require(review, kind, &reason, sides);
    }
}

/// Each side's form of the pools that differ. A pool that only one side has is among them, so
/// that the reverse change gives the same two texts.
fn changed_pools(sides: [&[Pool<'_>]; 2]) -> [String; 2] {
    let [old, new] = sides.map(|pools| canonical_forms(pools, |input| input.needs_approval()));
    [(&old, &new), (&new, &old)].map(|(side, other)| {
        let changed = side
            .iter()
            .filter(|(name, form)| other.get(*name) != Some(form));
        changed
            .flat_map(|(name, form)| ["pool ", name, "\n", form])
            .collect()
    })
}

fn whatever_rolls(object: &Object<'_>, kind: &Kind) -> String {
    let rolls = |key: &str| {
        kind.rolling_annotations
            .iter()
            .any(|prefix| key.starts_with(prefix))
    };
    let annotations = object
        .annotations()
        .rewrite(|key, value| value.when(rolls(key)));
    object.stored("spec").to_json() + &annotations.pruned().to_json()
}

fn token(kind: &Kind, object: &Object<'_>, sides: [String; 2]) -> String {
    let [one, other] = sides.map(|side| sha256(&side, FULL));
    let (low, high) = ((&one).min(&other), (&one).max(&other));
    let lines = [
        kind.group,
        kind.kind,
        object.namespace(),
        object.name(),
        low,
        high,
    ];
    sha256(&lines.join("\n"), SHORT)
}

fn require(review: &mut Review<'_, '_>, kind: &Kind, reason: &str, sides: [String; 2]) {
    let object = &review.new;
    let token = token(kind, object, sides);
    let is_approved = review.old.iter().chain([object]).any(|side| {
        let mut tokens = side.annotation(keys::APPROVE_ROLLOUT).text().split(',');
        tokens.any(|given| given.trim() == token)
    });
    if !is_approved {
        let username = clip(review.request.username(), 80);
        let annotation = format!("{}={token}", keys::APPROVE_ROLLOUT);
        let mut command = format!(
            "kubectl annotate --overwrite {}.{} {} {annotation}",
            kind.plural,
            kind.group,
            shell_word(object.name())
        );
        if !object.namespace().is_empty() {
            command += &format!(" -n {}", shell_word(object.namespace()));
        }
        let message = format!("this change by \"{username}\" needs approval: it {reason}");
        (review.report.add(Rule::RolloutApproval, "", &message))
            .help(&format!("if it is meant, put the token {token} into the manifest's {} annotation, or run this and apply again:", keys::APPROVE_ROLLOUT))
            .help(&command);
    }
    review.verdict.approval_token = Some(token);
}
