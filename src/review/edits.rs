//! Carries out what checks propose. Nothing else edits the object.

use crate::checks::Proposal;
use crate::json::Json;
use crate::kube::object::Object;
use crate::outcome::note::Note;

/// Returns what there is to say about it.
pub fn apply(object: &mut Object<'_>, proposal: Proposal) -> Vec<Note> {
    match proposal {
        Proposal::Say(note) => return vec![note],
        Proposal::Set(path, value) => object.set(path, value),
        Proposal::AddFinalizer(name) => {
            let present = object.finalizers().items().iter().cloned();
            object.set(
                &["metadata", "finalizers"],
                Json::list(present.chain([name.into()])),
            );
        }
        Proposal::Annotate { key, value, .. } if object.annotation(key).text() == value => {}
        Proposal::Annotate {
            rule, key, value, ..
        } if !object.has_room_for(key, &value) => {
            let text = format!("is too full to take {key}; shorten or remove an annotation");
            return vec![Note::at(rule, "metadata.annotations", &text).warning()];
        }
        Proposal::Annotate {
            key, value, notes, ..
        } => {
            object.set(&["metadata", "annotations", key], value.into());
            return notes;
        }
    }
    Vec::new()
}
