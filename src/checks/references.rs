//! Rule `missing-reference`.

use super::DeletionEffects;
use super::context::{Context, Listing};
use crate::base::text::{quoted_list, reference};
use crate::kube::lookups::Failure;
use crate::kube::object::Object;
use crate::kube::resource::Resource;
use crate::outcome::note::Note;
use crate::outcome::rules::Rule;

/// Says what is wrong with an object that exists. The text continues "…, which".
pub type Flaw = fn(&Object<'_>) -> Option<&'static str>;

/// Checks the name at `path` if it is new. An old one is left alone, so that the usual write
/// needs no lookup.
pub fn check(context: Context<'_>, resource: Resource, path: &str, flaw: Flaw) -> Option<Note> {
    let write = context.write;
    let is_new = write.old.is_none() || write.changes(path);
    let name = write.new.at(path).text();
    if !is_new || name.is_empty() || !context.policy.is_on(Rule::MissingReference) {
        return None;
    }
    let problem = match context.cluster.get(resource, write.new, name)? {
        Ok(object) => flaw(&object)?.to_owned(),
        Err(Failure::NotFound) => "does not exist; create it, or correct the name".to_owned(),
        Err(failure) => format!("could not be read: {}", failure.cause()),
    };
    let text = format!(
        "names {} {}, which {problem}",
        resource.kind(),
        reference(name)
    );
    Some(Note::at(Rule::MissingReference, path, &text))
}

/// Warns of the deletion of an object that some of the listed ones still refer to. `consequence`
/// says what happens to those, and what to do.
pub fn still_in_use(
    listing: Listing<'_>,
    resource: Resource,
    refers_to_it: &dyn Fn(&Object<'_>) -> bool,
    consequence: &str,
) -> DeletionEffects {
    let objects = match listing {
        Some(Ok(objects)) => objects,
        unknown => return unknown.and_then(Result::err).into_iter().collect(),
    };
    let users = objects.iter().filter(|object| refers_to_it(object));
    let names: Vec<_> = users.map(Object::name).collect();
    let plural = match names.len() {
        0 => return DeletionEffects::default(),
        1 => "",
        _ => "s",
    };
    let (kind, names) = (resource.kind(), quoted_list(&names));
    let message = format!("this object is still in use by {kind}{plural} {names}");
    let note = Note::new(Rule::MissingReference, "metadata.name", message);
    DeletionEffects::from_iter([note.with_help([consequence])])
}
