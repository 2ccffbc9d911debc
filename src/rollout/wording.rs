//! The forecast as people read it.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::compare::Rollout;
use super::contrast::Field;
use crate::base::limits;
use crate::base::text::quoted_list;
use crate::describe::format::model::Unit;
use crate::outcome::forecast::{Certainty, Effect, Impact};
use crate::outcome::note::Note;
use crate::outcome::rules::Rule;

/// A note for each rollout, the worst first, and for each weaker effect that it does not imply.
pub fn forecast_notes(rollouts: &[Rollout]) -> Vec<Note> {
    let mut notes = Vec::new();
    let mut worst_first: Vec<_> = rollouts.iter().collect();
    // Removing a pool that is already empty takes nothing away.
    worst_first
        .retain(|rollout| (rollout.impact.effect, rollout.count) != (Effect::Remove, Some(0)));
    worst_first.sort_by_key(|rollout| Reverse((rollout.impact, rollout.count.unwrap_or(u64::MAX))));
    // A listener's line need not repeat the fields of its runners' line.
    let mut of_runners = BTreeSet::new();
    for alike in worst_first.chunk_by(|one, other| are_stale_alike(one, other)) {
        let Some(rollout) = alike.first() else {
            continue;
        };
        if alike.len() > 1 {
            notes.push(stale_note(rollout, alike));
            continue;
        }
        notes.push(impact_note(rollout, rollout.impact, &of_runners));
        if rollout.unit == Unit::Runners {
            let fields = rollout.fields(rollout.impact.effect);
            of_runners.extend(fields.iter().map(|field| field.path.as_str()));
        }
        for effect in [
            Effect::InPlace,
            Effect::Remove,
            Effect::Restart,
            Effect::NewOnly,
        ] {
            let impacts = rollout.changes.iter().map(|change| change.impact);
            let weaker = impacts.filter(|impact| impact.effect == effect).max();
            if let Some(weaker) = weaker.filter(|weaker| !covers(rollout.impact, *weaker)) {
                notes.push(impact_note(rollout, weaker, &of_runners));
            }
        }
    }
    notes
}

/// The listeners or runners of many sets can keep the old content of one Secret. A line for each
/// would leave no room for the remedy.
fn are_stale_alike(one: &Rollout, other: &Rollout) -> bool {
    let paths = |rollout| {
        Rollout::fields(rollout, Effect::NewOnly)
            .into_iter()
            .map(|field| &field.path)
    };
    (one.impact, one.unit) == (other.impact, other.unit)
        && one.impact.effect == Effect::NewOnly
        && one.unit != Unit::Nodes
        && paths(one).eq(paths(other))
}

fn stale_note(first: &Rollout, all: &[&Rollout]) -> Note {
    let names: Vec<_> = all.iter().map(|rollout| rollout.pool.as_str()).collect();
    let (names, predicate) = (quoted_list(&names), predicate(first.impact, first.unit));
    let mut message = format!("pools {names} {predicate}");
    let fields = first.fields(Effect::NewOnly);
    append_fields(&mut message, &fields);
    let path = fields.first().map_or("", |field| &field.path);
    Note::new(Rule::Rollout, path, message)
}

/// Whether saying the strongest impact makes it needless to say another.
fn covers(strongest: Impact, other: Impact) -> bool {
    let delivers = match other.effect {
        Effect::Remove => false,
        Effect::NewOnly => strongest.effect == Effect::Replace,
        _ => strongest.effect != Effect::Remove,
    };
    strongest.effect == other.effect || (delivers && strongest.certainty >= other.certainty)
}

fn impact_note(rollout: &Rollout, impact: Impact, of_runners: &BTreeSet<&str>) -> Note {
    let mut message = format!(
        "pool \"{}\" {}",
        rollout.pool,
        predicate(impact, rollout.unit)
    );
    let size_words = match rollout.count.filter(|_| rollout.unit != Unit::Listeners) {
        Some(0) => format!(" (it has no {} now)", rollout.unit.plural()),
        Some(count) => format!(" (up to {})", rollout.unit.counted(count)),
        None => String::new(),
    };
    message += &size_words;
    if let Some(reason) = rollout.held(impact) {
        message += &format!(", deferred {reason}");
    }
    let fields = rollout.fields(impact.effect);
    let mut own = fields.clone();
    own.retain(|field| rollout.unit != Unit::Listeners || !of_runners.contains(&*field.path));
    if own.is_empty() && !fields.is_empty() {
        message += ", because of the same change";
    }
    append_fields(&mut message, &own);

    let path = fields.first().map_or("", |field| &field.path);
    let is_avoidable = rollout
        .with_impact(impact)
        .all(|change| change.advice.is_some());
    let advice = rollout
        .with_impact(impact)
        .filter_map(|change| change.advice);
    let pool_notes = rollout
        .notes
        .iter()
        .filter(|note| note.effect == impact.effect);
    let mut said = Vec::new();
    for line in (advice.filter(|_| is_avoidable))
        .chain(
            rollout
                .with_impact(impact)
                .filter_map(|change| change.note.as_deref()),
        )
        .chain(pool_notes.map(|note| &*note.text))
    {
        if !said.contains(&line) {
            said.push(line);
        }
    }
    Note {
        size_words,
        ..Note::new(Rule::Rollout, path, message).with_help(said)
    }
}

fn predicate(Impact { effect, certainty }: Impact, unit: Unit) -> String {
    let modal = match certainty {
        Certainty::Will => "will",
        Certainty::Likely => "will likely",
        Certainty::May => "may",
    };
    let action = match (effect, unit) {
        (Effect::Replace, _) => "be replaced",
        (Effect::InPlace, _) => "be updated in place",
        (Effect::Remove, _) if certainty == Certainty::Will => "be removed",
        (Effect::Remove, _) => "lose members",
        (Effect::Restart, Unit::Nodes) => "restart kubelet",
        (Effect::Restart, _) => "be restarted",
        (Effect::NewOnly, Unit::Nodes) => "keep the old value on running nodes",
        (Effect::NewOnly, Unit::Runners) => "keep the old value on running runners",
        (Effect::NewOnly, Unit::Listeners) => "keep running with the old value",
    };
    [modal, " ", action].concat()
}

/// Appends as many fields as fit a warning, and counts the rest.
fn append_fields(message: &mut String, fields: &[&Field]) {
    const ROOM: usize = limits::WARNING_CHARS - "[rollout] ".len() - " and 1000 more".len();
    for (shown, field) in fields.iter().enumerate() {
        let separator = if shown == 0 { ": " } else { ", " };
        let room = ROOM.saturating_sub(message.len() + separator.len());
        if shown > 0 && field.path.len() > room {
            *message += &format!(" and {} more", fields.len() - shown);
            return;
        }
        message.extend([separator, &field.path]);
        if let Some(values) = field
            .values
            .as_ref()
            .filter(|values| shown == 0 || field.path.len() + values.len() < room)
        {
            message.extend([" ", values]);
        }
    }
}

impl Unit {
    pub fn plural(self) -> &'static str {
        match self {
            Unit::Nodes => "nodes",
            Unit::Runners => "runners",
            Unit::Listeners => "listeners",
        }
    }

    pub fn counted(self, count: u64) -> String {
        let plural = self.plural();
        let noun = if count == 1 {
            plural.trim_end_matches('s')
        } else {
            plural
        };
        format!("{count} {noun}")
    }
}
