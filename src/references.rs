//! Rule `missing-reference`.

use crate::Rule;
use crate::lookup::{Answer, Fetched, Resource};
use crate::object::Object;
use crate::review::Review;
use crate::text::reference;

/// Says what is wrong with an object that exists. The text continues "…, which".
pub type Flaw = fn(&Object<'_>) -> Option<&'static str>;

/// Checks the name at `path` if it is new. An old one is left alone, so that the usual write
/// needs no lookup.
pub fn check(review: &mut Review<'_, '_>, resource: Resource, path: &str, flaw: Flaw) {
    let is_new = review.old.is_none() || review.write().changes(path);
    let name = review.new.at(path).clone();
    if !is_new || name.text().is_empty() || !review.report.is_on(Rule::MissingReference) {
        return;
    }
    let fetched = review.cluster.get(resource, &review.new, name.text());
    let problem = match fetched.as_ref().map(Fetched::answer) {
        Some(Answer::Found(object)) => flaw(&object).map(str::to_owned),
        Some(Answer::Absent) => Some("does not exist; create it, or correct the name".to_owned()),
        Some(Answer::Unknown(failure)) => Some(format!("could not be read: {}", failure.cause())),
        None => None,
    };
    if let Some(problem) = problem {
        let text = format!(
            "names {} {}, which {problem}",
            resource.kind(),
            reference(name.text())
        );
        review.report.add_at(Rule::MissingReference, path, &text);
    }
}
