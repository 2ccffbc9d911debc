//! The state of one pool's rollout, from its own status and from its members.

use super::rows::{Identity, Reason, Row, State, Survey};
use super::signs;
use crate::estimate::fleet::Fleet;
use crate::estimate::group::{Group, Question};
use crate::estimate::object::Object;
use crate::estimate::progress::Progress;
use crate::systems;

const UNSEEN: &str = "has a change that its controller has not seen yet";

/// `hold` is the one that the pool's kind describes. Adds what could not be read to the survey.
pub(super) fn of_pool(
    (identity, object): (&Identity, &Object),
    (pool, hold): (&str, Option<&str>),
    fleet: &Fleet<'_>,
    survey: &mut Survey,
) -> Row {
    let shown = signs::of_pool(identity, &object.body, pool, hold);
    let question = Question {
        fleet,
        object,
        pool,
        edit: None,
    };
    let answer = systems::groups(question);
    let groups = answer.as_ref().and_then(|it| it.as_ref().ok());
    let failure = answer.as_ref().and_then(|it| it.as_ref().err());

    let mut reasons = shown.reasons;
    let mut progress = None::<Progress>;
    for group in groups.into_iter().flatten() {
        let is_own = group.object == object.reference();
        let subject = if is_own {
            String::new()
        } else {
            format!("{}: ", group.object)
        };
        let mut say = |state: State, message: &str| {
            reasons.push(state.of(identity, format!("{subject}{message}")));
        };
        if let Some(unseen) = &group.unseen {
            say(State::Unknown, &format!("{unseen} {UNSEEN}"));
        }
        let own = Progress::of(group, fleet.now);
        if let Some(own) = &own {
            describe(own, hold.is_some(), &mut say);
        }
        note_gaps(group, own.is_some(), survey);
        progress = [progress, own].into_iter().flatten().reduce(Progress::plus);
    }
    let has = |reasons: &[Reason], state| reasons.iter().any(|it| it.state == state);
    if let Some(counted) = shown.counted.filter(|_| progress.is_none()) {
        reasons.push(State::Rolling.of(identity, &counted.summary));
        progress = Some(counted);
    }
    if object.is_ahead_of_controller() && !has(&reasons, State::Unknown) {
        reasons.push(State::Unknown.of(identity, format!("{} {UNSEEN}", object.reference())));
    }
    if let Some(gap) = failure.filter(|gap| !gap.is_absent) {
        survey.lacks(gap.what.clone(), gap.reason.clone());
        survey.lacks_pools |= !shown.has_evidence;
    }
    if groups.is_none() && !shown.has_evidence && !has(&reasons, State::Unknown) {
        let message = match failure {
            Some(gap) => format!(
                "its status shows no sign of a rollout or of its end, and {}: {}",
                gap.what, gap.reason
            ),
            None => "its status shows no sign of a rollout or of its end".to_owned(),
        };
        reasons.push(State::Unknown.of(identity, message));
    }
    Row {
        progress,
        has_members_in_sight: groups.is_some(),
        ..Row::of(identity.clone(), reasons)
    }
}

fn describe(progress: &Progress, is_hold_known: bool, say: &mut dyn FnMut(State, &str)) {
    say(State::Rolling, &progress.summary);
    if let Some(stuck) = &progress.stuck {
        say(State::Stuck, stuck);
    }
    if let Some(hold) = progress.hold.as_ref().filter(|_| !is_hold_known) {
        let until = progress
            .next_window
            .as_ref()
            .map(|it| format!(", until {it}"));
        say(State::Held, &format!("{hold}{}", until.unwrap_or_default()));
    }
}

/// What is missing matters to a pool at rest only if a read has failed.
fn note_gaps(group: &Group, is_rolling: bool, survey: &mut Survey) {
    for gap in group.gaps.iter().filter(|gap| is_rolling || !gap.is_absent) {
        survey.lacks(
            gap.what.clone(),
            format!("{}, so a blocker may be missing", gap.reason),
        );
    }
}
