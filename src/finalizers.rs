//! Guards known finalizers, and adds them where upstream would.

use crate::json::Json;
use crate::review::Review;
use crate::{Rule, keys};

const PATH: &str = "metadata.finalizers";

pub struct Finalizer {
    pub name: &'static str,
    /// What happens if the object goes without it.
    pub leak: &'static str,
}

/// Rule `finalizer-removed`, for a person's request.
pub fn guard(review: &mut Review<'_, '_>, finalizers: &[Finalizer]) {
    let Some(old) = &review.old else { return };
    let sides = [old, &review.new];
    let is_allowed = sides
        .iter()
        .any(|side| side.annotation(keys::ALLOW_FINALIZER_REMOVAL).text() == "true");
    for Finalizer { name, leak } in finalizers {
        if !old.finalizers().holds(name) || review.new.finalizers().holds(name) {
            continue;
        }
        let message = format!("without the finalizer {name}, {leak}");
        if is_allowed {
            review.report.warn(Rule::FinalizerRemoved, PATH, &message);
        } else {
            let help = format!(
                "leave it to its controller; if that is gone for good, annotate the object with {}=true",
                keys::ALLOW_FINALIZER_REMOVAL
            );
            review
                .report
                .add(Rule::FinalizerRemoved, PATH, &message)
                .help(&help);
        }
    }
}

/// Rule `finalizer-missing`. On CREATE only, so that a removal is never undone.
pub fn require(review: &mut Review<'_, '_>, Finalizer { name, leak }: &Finalizer) {
    let present = review.new.finalizers();
    if review.old.is_some() || present.holds(name) {
        return;
    }
    let message = if review.report.fixes(Rule::FinalizerMissing) {
        let all = Json::list(present.items().iter().cloned().chain([(*name).into()]));
        review.new.set(&["metadata", "finalizers"], all);
        format!("added the finalizer {name}")
    } else {
        format!("add the finalizer {name}: without it, {leak}")
    };
    review.report.add(Rule::FinalizerMissing, PATH, &message);
}
