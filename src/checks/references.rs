//! Rule `missing-reference`.

use super::context::Context;
use crate::base::text::reference;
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
