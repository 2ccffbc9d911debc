//! Keeps a refused `helm uninstall` from taking away what the runner set needs.
//!
//! Helm deletes each object of a release, and goes on when one deletion is denied.

use super::{chart, cleanup};
use crate::checks::context::Context;
use crate::checks::gate::{GateChecks, NeededBy};
use crate::kube::lookups::Failure;
use crate::kube::resource::Resource;
use crate::outcome::note::Note;
use crate::outcome::rules::Rule;

pub const CHART_OBJECT: GateChecks = GateChecks {
    needed_by: Some(needed_by),
    ..GateChecks::NONE
};

fn needed_by(context: Context<'_>) -> NeededBy<'_> {
    const SETS: Resource = Resource::AutoscalingRunnerSets;
    let (kind, object) = (&context.kind.description.kind, context.write.new);
    let name = chart::scale_set(object)?.replace('_', "-");
    match context.cluster.get(SETS, object, &name)? {
        Ok(set) => cleanup::is_in_use(&set, kind, object.name()).then_some(Ok((SETS, set))),
        Err(Failure::NotFound | Failure::NotServed) => None,
        Err(failure) => {
            let message = format!(
                "could not get this object's runner set, which may still need it: {}",
                failure.cause()
            );
            Some(Err(Note::new(Rule::Protected, "", message).warning()))
        }
    }
}
