//! Selectors that upstream accepts, and then cannot work with.

use crate::checks::faults::Faults;
use crate::kube::object::{Object, WriteSides};
use crate::kube::selector::{Requirement, terms};
use crate::outcome::note::Note;
use crate::outcome::rules::Rule;

const SELECTOR: &str = "spec.selector";
/// A longer name becomes a digest in the label.
const LABEL_CHARS: usize = 63;

fn sound_terms(object: &Object<'_>) -> impl Iterator<Item = Requirement> {
    // Upstream refuses the others itself.
    terms(object.at(SELECTOR)).flatten()
}

pub fn deployment_faults(deployment: &Object<'_>) -> Faults {
    faults(deployment, "cluster.x-k8s.io/deployment-name")
}

pub fn set_faults(set: &Object<'_>) -> Faults {
    faults(set, "cluster.x-k8s.io/set-name")
}

/// The controller gives each machine `name_label`, with the object's name.
fn faults(object: &Object<'_>, name_label: &str) -> Faults {
    let mut faults = Faults::default();
    // Under `generateName` there is no name yet.
    let knows_label = (1..=LABEL_CHARS).contains(&object.name().len());
    for term in sound_terms(object) {
        let text = if !term.is_equality() {
            "must be In with one value: Cluster API fails on any other expression at every pass, so the object cannot even be deleted"
        } else if knows_label && term.key == name_label && !term.matches(Some(object.name())) {
            "must be this object's name: its machines get that name, so they never match and are made without end"
        } else {
            continue;
        };
        faults.add(Rule::SelectorMismatch, &term.path(SELECTOR), text);
    }
    faults
}

/// Notes on the terms that an update adds, and that the running machines do not meet.
pub fn lost_machines(write: WriteSides<'_>) -> Vec<Note> {
    let Some(old) = write
        .old
        .filter(|old| old.at(SELECTOR) != write.new.at(SELECTOR))
    else {
        return Vec::new();
    };
    let labels = old.at("spec.template.metadata.labels");
    let loses_machines = |term: &Requirement| {
        let label = labels.get(&term.key);
        // The controllers add labels of this domain, whatever the template says.
        let is_upstreams = term.key.starts_with("cluster.x-k8s.io/");
        term.is_equality() && !is_upstreams && !term.matches(label.is_set().then(|| label.text()))
    };
    let note = |term: Requirement| {
        let text = "selects a label that the running machines lack, so they drop out of sight and a second set is made";
        let help = "add the label to spec.template.metadata.labels first, and select it once the machines have it";
        let note = Note::at(Rule::SelectorMismatch, &term.path(SELECTOR), text);
        note.warning().with_help([help])
    };
    let terms = sound_terms(write.new);
    terms.filter(loses_machines).map(note).collect()
}
