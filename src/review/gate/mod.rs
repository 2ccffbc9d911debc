//! The rules `rollout-approval` and `freeze`: which changes must wait, and for what.

mod advice;
pub mod approvals;
mod covered;
mod releases;
mod tokens;
pub mod unreadable;

use crate::base::text::clip;
use crate::checks::Checks;
use crate::checks::context::Context;
use crate::describe::pool::Pool;
use crate::json::shape::ShapeError;
use crate::kube::request::Route;
use crate::outcome::forecast::Cover;
use crate::outcome::note::Note;
use crate::outcome::rules::{Action, Rule};
use crate::outcome::verdict::Passage;
use crate::rollout::compare::Rollout;
use crate::rollout::loss::Loss;
use crate::rollout::stored::token::Tokens;
use approvals::Approvals;
use covered::Covered;
use tokens::Approval;

/// What the gate makes of a change.
#[derive(Default)]
pub struct Demand {
    /// Refusals, or how the change got past them.
    pub notes: Vec<Note>,
    /// The whole annotation that approves it, its own token first. `None` if no token would.
    pub annotation: Option<String>,
    pub passage: Option<Passage>,
    /// The record of one-off operations, if the change is the approved run of one.
    pub operations: Option<String>,
}

/// A change that `approval.covers` names.
pub struct Disruption {
    /// Continues "it …".
    reason: String,
    causes: Option<String>,
    /// Whether it needs approval. A freeze holds it either way.
    is_large: bool,
}

/// How a large change can be approved.
enum Way<'w> {
    Tokens(&'w dyn Fn(&Approvals<'_>) -> Approval),
    /// Not in this request. The lines say what to do instead.
    Elsewhere(Vec<String>),
}

/// `sides` are the object's own pools, old and new, so that no token depends on a lookup.
pub fn of_update(
    context: Context<'_>,
    checks: &Checks,
    (rollouts, losses): (&[Rollout], &[Loss]),
    sides: [&[Pool<'_>]; 2],
) -> Demand {
    let Context { policy, write, .. } = context;
    if !policy.holds_changes() {
        return Demand::default();
    }
    let control_planes = [write.stored(), write.new].map(|it| checks.gate.all_control_planes(it));
    if let Some(covered) = Covered::of_update(policy, rollouts, losses, &control_planes) {
        let approval = |it: &Approvals<'_>| tokens::of_update(context, &covered, sides, it);
        return demand(context, covered.disruption(), Way::Tokens(&approval));
    }
    // What was held needed approval when it was written, so only a freeze minds its release.
    let minds = policy.freeze_message().is_some() && policy.covers(Cover::Rollout);
    let [_, pools] = sides;
    let released = minds.then(|| releases::released(context, checks, pools));
    released.flatten().map_or(Demand::default(), |reason| {
        let disruption = Disruption {
            reason,
            causes: None,
            is_large: false,
        };
        demand(context, disruption, Way::Elsewhere(Vec::new()))
    })
}

pub fn of_deletion(context: Context<'_>, losses: &[Loss]) -> Demand {
    let covered = Covered::of_losses(context.policy, Cover::Delete, losses);
    covered.map_or(Demand::default(), |covered| {
        demand_for_deletion(context, covered.disruption())
    })
}

/// Whether the object has the token for its deletion, and no freeze overrides that.
pub fn admits_deletion(context: Context<'_>) -> bool {
    let approvals = Approvals::of(context);
    context.policy.freeze_message().is_none()
        && !approvals.is_empty()
        && tokens::of_deletion(context, &approvals).is_given
}

/// A request to `/scale` whose parent, and so whose tokens, cannot be seen. `command` makes the
/// same change on the parent.
pub fn of_scale(
    context: Context<'_>,
    loss: Result<&Loss, &ShapeError>,
    command: Option<String>,
) -> Demand {
    let policy = context.policy;
    let disruption = match loss {
        Ok(loss) => Covered::of_losses(policy, Cover::ScaleDown, std::slice::from_ref(loss))
            .map(|covered| covered.disruption()),
        Err(error) => policy.covers(Cover::ScaleDown).then(|| unsized_by(error)),
    };
    let text = "the object's tokens and labels cannot be seen from /scale, so change the object";
    let advice = match command {
        Some(command) => vec![format!("{text}:"), command],
        None => vec![text.to_owned()],
    };
    disruption.map_or(Demand::default(), |disruption| {
        demand(context, disruption, Way::Elsewhere(advice))
    })
}

/// An object that cannot be read could hide any rollout, so its changes need approval too.
pub fn of_unreadable(context: Context<'_>, error: &ShapeError) -> Demand {
    let Context { write, policy, .. } = context;
    let Some(old) = write.old.filter(|_| policy.holds_changes()) else {
        return Demand::default();
    };
    if context.request.is_delete() {
        let demand = policy
            .covers(Cover::Delete)
            .then(|| demand_for_deletion(context, unsized_by(error)));
        return demand.unwrap_or_default();
    }
    let tokens = Tokens::of_unreadable(context.kind.description, old, write.new);
    let Some(tokens) = tokens.filter(|_| unreadable::may_be_covered(context)) else {
        return Demand::default();
    };
    let approval = |it: &Approvals<'_>| Approval::by_one(tokens.printed.clone(), it);
    demand(context, unsized_by(error), Way::Tokens(&approval))
}

fn unsized_by(ShapeError { path, problem }: &ShapeError) -> Disruption {
    Disruption {
        reason: format!("cannot be sized, since {} {problem}", clip(path, 80)),
        causes: None,
        is_large: true,
    }
}

fn demand_for_deletion(context: Context<'_>, disruption: Disruption) -> Demand {
    // The policy sees no update of a Namespace, and so cannot know who put a token there.
    if context.request.deletes_namespace() && context.policy.restricts_tokens() {
        let advice = "delete those pools first, each with its own approval".to_owned();
        return demand(context, disruption, Way::Elsewhere(vec![advice]));
    }
    let approval = |it: &Approvals<'_>| tokens::of_deletion(context, it);
    demand(context, disruption, Way::Tokens(&approval))
}

fn demand(context: Context<'_>, disruption: Disruption, way: Way<'_>) -> Demand {
    let Context {
        policy, request, ..
    } = context;
    let Disruption { reason, causes, .. } = &disruption;
    let what = match request.route {
        Route::NeededObject => "its deletion",
        _ if request.is_delete() => "this deletion",
        _ => "this change",
    };
    let subject = format!("{what} by \"{}\"", clip(request.username(), 80));
    let is_exempt = policy.exempt.include(request);
    let (mut demand, mut bypassed) = (Demand::default(), Vec::new());
    let mut refuse = |rule, [waits, bypasses]: [&str; 2], help: Vec<String>| {
        if is_exempt {
            bypassed.push(rule);
            let text =
                format!("{subject} bypasses {bypasses}, as that user is exempt: it {reason}");
            Note::new(rule, "", text)
        } else {
            Note::new(rule, "", format!("{subject} {waits}: it {reason}")).with_help(help)
        }
    };

    let freeze = policy.freeze_message();
    if let Some(message) = freeze {
        let mut help = Vec::from_iter((!message.is_empty()).then(|| message.to_owned()));
        help.extend(causes.clone());
        let words = ["must wait for the end of a freeze", "a freeze"];
        demand.notes.push(refuse(Rule::Freeze, words, help));
    }
    let is_frozen = freeze.is_some() && policy.action(Rule::Freeze) == Action::Deny && !is_exempt;
    if disruption.is_large && policy.approval_threshold().is_some() && !is_frozen {
        let advice = match way {
            Way::Tokens(approval) => seek_approval(context, approval, &subject, &mut demand),
            Way::Elsewhere(advice) => Some(advice),
        };
        demand.notes.extend(advice.map(|advice| {
            let help = causes.iter().cloned().chain(advice).collect();
            refuse(Rule::RolloutApproval, ["needs approval", "approval"], help)
        }));
    }
    if is_exempt {
        demand.annotation = None;
    }
    if !bypassed.is_empty() {
        demand.passage.get_or_insert_default().bypassed = bypassed;
    }
    demand
}

/// Enters what the object's tokens say. Unless they approve the change, it returns advice.
fn seek_approval(
    context: Context<'_>,
    approval: &dyn Fn(&Approvals<'_>) -> Approval,
    subject: &str,
    demand: &mut Demand,
) -> Option<Vec<String>> {
    let approvals = Approvals::of(context);
    let approval = approval(&approvals);
    let annotation = (demand.annotation).insert(approvals.annotation_with(&approval.tokens));
    if !approval.is_given {
        let is_stuck = approval.tokens.iter().any(|it| approvals.has_unusable(it));
        let rerun = "this operation has run before, and a token is good for one run".to_owned();
        let mut advice = Vec::from_iter(approval.is_rerun.then_some(rerun));
        advice.extend(advice::how_to_approve(context, annotation, is_stuck));
        return Some(advice);
    }
    let token = approval.tokens.iter().find(|token| approvals.has(token));
    let approver = token.and_then(|token| approvals.added_by(token));
    let text = match &approver {
        Some(user) => format!("{subject} was approved by \"{}\"", clip(user, 80)),
        None => format!("{subject} was approved"),
    };
    demand.notes.push(Note::new(Rule::Rollout, "", text));
    demand.operations = approval.operations;
    demand.passage = Some(Passage {
        token: token.or(approval.tokens.first()).cloned(),
        approver,
        bypassed: Vec::new(),
    });
    None
}
