//! Reads the tokens of an annotation as a history of approvals, the newest first.
//!
//! An approval is the token of its change, if it is a rollout, and then for each letter the token
//! of the state after it and of the state before it. Values from the first releases leave out a
//! token that a newer approval repeats, and read the same way.

use crate::base::limits;

const ROLLOUT: u8 = b's';
const SCALE_DOWN: u8 = b'n';

/// What a history says about going from one state to another.
#[derive(Clone, Copy, PartialEq)]
pub enum Step {
    /// Approved changes lead there, or the step undoes the last one.
    Approved,
    /// It returns to a state before the last approval.
    TooFarBack,
    /// One of the states is not in the history.
    Unknown,
}

fn letter(token: &str) -> u8 {
    token.bytes().next().unwrap_or_default()
}

fn is_of_change(token: &str) -> bool {
    letter(token).is_ascii_hexdigit()
}

pub fn step(history: &[&str], before: &str, after: &str) -> Step {
    let Some(reached) = history.iter().position(|token| *token == after) else {
        return Step::Unknown;
    };
    let Some(left) = history.iter().position(|token| *token == before) else {
        // The start matters to a rollout and a scale-down. A restart or a hibernation does the
        // same from any state, so its token also counts alone.
        let alike = history.iter().filter(|it| letter(it) == letter(after));
        let counts_alone = ![ROLLOUT, SCALE_DOWN].contains(&letter(after)) && alike.count() == 1;
        return if counts_alone {
            Step::Approved
        } else {
            Step::Unknown
        };
    };
    if history.iter().skip(reached).any(|it| *it == before) || is_undo(history, left, reached) {
        Step::Approved
    } else {
        Step::TooFarBack
    }
}

/// Whether the first mentions of two states are the two ends of one approval. No newer approval
/// then starts from its end, or it would mention that state first.
fn is_undo(history: &[&str], left: usize, reached: usize) -> bool {
    let kind = history.get(left).map(|token| letter(token));
    let is_alike = |token: &&str| Some(letter(token)) == kind;
    let newer = history.get(..left).unwrap_or_default();
    let between = history.get(left + 1..reached).unwrap_or_default();
    // One annotation can serve several objects, whose rollouts need not come first.
    let newer = match newer.iter().rposition(|token| is_of_change(token)) {
        Some(start) if kind == Some(ROLLOUT) => newer.get(start..).unwrap_or_default(),
        Some(1..) => return false,
        _ => newer,
    };
    !newer.iter().any(is_alike) && !between.iter().any(|it| is_alike(it) || is_of_change(it))
}

/// The history with one more approval, as the annotation's value.
pub fn with_approval(history: &[&str], approval: &[String]) -> String {
    let mut tokens = Vec::from_iter(approval.iter().map(String::as_str));
    if history.starts_with(&tokens) {
        tokens.clear();
    }
    // After an unapproved resize, old and new scale-downs together would remove more members
    // than were approved. So the old ones are forgotten.
    let is_size = |token: &&str| letter(token) == SCALE_DOWN;
    let size_before = tokens.iter().copied().rfind(is_size);
    let keeps_sizes = size_before.is_none() || size_before == history.iter().copied().find(is_size);
    tokens.extend(history.iter().filter(|it| keeps_sizes || !is_size(it)));
    tokens.truncate(limits::APPROVAL_TOKENS);
    tokens.join(",")
}
