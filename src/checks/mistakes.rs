//! Mistakes in one object. Only the write that makes one gets a warning.
//!
//! Some of them are deliberate, and a warning on every later write would teach people to overlook
//! all warnings.

use std::collections::BTreeSet;

use super::context::Context;
use crate::kube::object::{Object, WriteSides};
use crate::outcome::config_checks::ConfigCheck;
use crate::outcome::note::Note;

pub struct Mistake {
    /// The checks whose notes it returns. It does not run if the settings silence them all.
    pub checks: &'static [ConfigCheck],
    /// It does not run on an update that changes nothing at these paths.
    pub reads: &'static [&'static str],
    pub find: fn(&Object<'_>) -> Vec<Note>,
}

/// The notes on the mistakes that the new object has and the old one did not.
pub fn brought_by(context: Context<'_>, mistakes: &[Mistake]) -> Vec<Note> {
    let mut notes = Vec::new();
    for mistake in mistakes {
        let is_on = mistake.checks.iter().any(|it| context.policy.runs(*it));
        if is_on && writes_any(context.write, mistake.reads) {
            notes.extend(only_new(context.write, &mistake.find));
        }
    }
    notes
}

/// Whether the write creates the object, or changes the value at one of the paths.
pub fn writes_any(write: WriteSides<'_>, paths: &[&str]) -> bool {
    let differs = |old: &Object<'_>| paths.iter().any(|path| old.at(path) != write.new.at(path));
    write.old.is_none_or(differs)
}

/// The notes that `find` returns for the new side, and not for the old one.
pub fn only_new(write: WriteSides<'_>, find: &dyn Fn(&Object<'_>) -> Vec<Note>) -> Vec<Note> {
    let mut notes = find(write.new);
    let old = write.old.filter(|_| !notes.is_empty());
    let old_notes = old.map(find).unwrap_or_default();
    let mut known = BTreeSet::new();
    known.extend(old_notes.iter().map(|note| note.message.as_str()));
    notes.retain(|note| !known.contains(note.message.as_str()));
    notes
}
