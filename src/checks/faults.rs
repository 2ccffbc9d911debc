//! What is wrong with one object, seen alone.

use std::collections::BTreeSet;

use crate::kube::object::{Object, WriteSides};
use crate::outcome::config_checks::Topic;
use crate::outcome::note::Note;

struct Fault {
    topic: Topic,
    path: String,
    text: &'static str,
}

#[derive(Default)]
pub struct Faults(Vec<Fault>);

impl Faults {
    /// `text` continues the path. It is fixed, so that it can hold no value from the object.
    pub fn add(&mut self, topic: impl Into<Topic>, path: &str, text: &'static str) {
        let (topic, path) = (topic.into(), path.to_owned());
        self.0.push(Fault { topic, path, text });
    }
}

/// The new object's faults. One that the old object had only warns, so that a faulty object can
/// still be scaled, mended in steps and deleted.
pub fn fault_notes(write: WriteSides<'_>, find: fn(&Object<'_>) -> Faults) -> Vec<Note> {
    let Faults(faults) = find(write.new);
    let old = write.old.filter(|_| !faults.is_empty());
    let Faults(old_faults) = old.map(find).unwrap_or_default();
    let mut known = BTreeSet::new();
    known.extend(
        old_faults
            .iter()
            .map(|fault| (fault.path.as_str(), fault.text)),
    );
    let note = |fault: &Fault| {
        let note = Note::at(fault.topic, &fault.path, fault.text);
        let is_old = known.contains(&(fault.path.as_str(), fault.text));
        if is_old { note.warning() } else { note }
    };
    faults.iter().map(note).collect()
}
