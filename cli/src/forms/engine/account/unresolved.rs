//! A variable of unknown value can be in a pool's name, or decide whether a chart makes the pool.
//! A pool that then seems to go away is named, and does not count as removed.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::{Gap, Subject};
use crate::forms::engine::walk::Sides;
use crate::forms::engine::{Rendered, Role};
use crate::render::job::Omission;
use crate::report::unchecked::Cause;

pub(super) fn name(sides: &mut Sides) -> Vec<Gap> {
    let Sides { old, new, .. } = sides;
    // By way, a variable that can have made a difference there.
    let mut uncertain = HashMap::new();
    for (job, _) in new.done.iter().chain(&old.done) {
        let mut omissions = job.setting.omissions.iter();
        uncertain.extend(
            omissions
                .find(|it| it.1.may_be_size())
                .map(|it| (job.way(), it.0.clone())),
        );
    }
    let all = new.objects.iter().chain(&old.objects);
    let with_variable_name = Vec::from_iter(all.filter(|it| it.title().contains("${")).cloned());
    for object in &with_variable_name {
        let mut omissions = object.omissions.iter();
        let found = omissions.find(|(_, omission)| matches!(omission, Omission::Unresolved { .. }));
        uncertain.extend(found.map(|it| (object.job.way(), it.0.clone())));
    }
    // If the whole release goes, no variable can save its pools.
    let still_rendered = HashSet::<_>::from_iter(new.done.iter().map(|(job, _)| job.way()));
    uncertain.retain(|way, _| still_rendered.contains(way));

    let staying = HashSet::<_>::from_iter(new.objects.iter().map(|it| it.title()));
    let seems_to_go = |object: &mut Arc<Rendered>| {
        object.role == Role::Guarded
            && uncertain.contains_key(&object.job.way())
            && !staying.contains(&object.title())
    };
    let gap = |object: Arc<Rendered>| {
        let reason = format!(
            "{} may go away, but {}",
            object.title(),
            uncertain[&object.job.way()]
        );
        Gap {
            cause: Cause::PartlyRendered,
            reason,
            subject: Subject::Job {
                job: object.job.clone(),
                is_base: true,
            },
            command: None,
        }
    };
    old.objects.extract_if(.., seems_to_go).map(gap).collect()
}
