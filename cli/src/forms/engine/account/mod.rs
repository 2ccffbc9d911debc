//! Accounts for every changed file. A render read it, or a gap names it, or nothing that deploys
//! can reach it.

mod blind_spots;
mod failures;
mod unread;
mod unresolved;

use std::sync::Arc;

use super::walk::Sides;
use super::{Comparison, Job, Scope, controller};
use crate::report::secrets::Secrets;
use crate::report::unchecked::Cause;
pub(crate) use blind_spots::omissions_worth_saying;

/// Something unchecked, before its line is known.
pub(crate) struct Gap {
    pub cause: Cause,
    pub subject: Subject,
    pub reason: String,
    pub command: Option<String>,
}

pub(crate) enum Subject {
    Job { job: Arc<Job>, is_base: bool },
    File { what: &'static str, file: String },
}

pub(super) fn close(scope: Scope<'_>, mut sides: Sides) -> Comparison {
    let selection = &scope.options.selection;
    for side in [&mut sides.old, &mut sides.new] {
        side.objects.retain(|object| selection.has_object(object));
        side.failures.retain(|(job, _)| selection.has_job(job));
        side.done.retain(|(job, _)| selection.has_job(job));
    }
    let mut secrets = Secrets::default();
    for side in [&sides.old, &sides.new] {
        let objects = side.objects.iter().filter(|it| it.is_comparable());
        objects.for_each(|object| secrets.extend(&object.secrets));
        side.attempted()
            .for_each(|job| secrets.extend(&job.setting.secrets));
    }
    let mut gaps = failures::name(scope, &mut sides);
    gaps.extend(unread::name(scope, &sides, &gaps));
    gaps.extend(controller::gaps(scope, &sides.old, &sides.new));
    gaps.extend(unresolved::name(&mut sides));
    gaps.extend(blind_spots::name(scope, &sides));
    Comparison {
        old: sides.old.objects,
        new: sides.new.objects,
        gaps,
        secrets,
    }
}
