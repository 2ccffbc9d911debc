//! Carries out what checks propose. Nothing else edits the object.

use crate::checks::Proposal;
use crate::describe::format::model::Description;
use crate::json::Json;
use crate::kube::object::Object;
use crate::outcome::note::Note;

/// Returns what there is to say about it.
pub fn apply<'a>(object: &mut Object<'a>, kind: &'a Description, proposal: Proposal) -> Vec<Note> {
    match proposal {
        Proposal::Say(note) => return vec![note],
        Proposal::Set(path, value) => object.set(path, value),
        Proposal::SetInPod(field, value) => {
            if let Some(pod) = &kind.pod_spec {
                let keys = (0..pod.0.len()).map(|position| pod.key(position));
                object.set(&Vec::from_iter(keys.chain([field])), value);
            }
        }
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
