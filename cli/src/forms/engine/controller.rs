//! A new version of ARC's controller deletes the scale sets of the old one. So when it changes,
//! they are rendered although none of their files did.

use super::walk::Side;
use super::{Gap, Job, Role, Scope, Subject, Task};
use crate::manifest::recognise::names_scale_sets;
use crate::report::unchecked::Cause;
use crate::systems::arc_scale_sets::controller::{CONTROLLER, Controller};

/// A controller of the base, and one of the working tree that deletes its scale sets.
pub(super) struct Upgrade {
    from: Controller,
    to: Controller,
}

impl Upgrade {
    pub fn between(old: &Side, new: &Side) -> Option<Self> {
        let [old, new] = [old, new].map(|side| {
            let objects = side.objects.iter().filter(|it| it.role == Role::Controller);
            Vec::from_iter(objects.map(|it| (it.job.way(), Controller::of(&it.value))))
        });
        let gone = old
            .iter()
            .filter(|it| !new.contains(it))
            .flat_map(|it| &it.1);
        let come = new
            .iter()
            .filter(|it| !old.contains(it))
            .flat_map(|it| &it.1);
        let mut pairs = gone.flat_map(|from| come.clone().map(move |to| (from, to)));
        pairs.find_map(|(from, to)| Self::new(from.clone(), to.clone()))
    }

    fn new(from: Controller, to: Controller) -> Option<Self> {
        (!to.can_follow(&from)).then_some(Self { from, to })
    }
}

/// Whether a job may give a scale set or a controller.
pub(super) fn is_about_arc(job: &Job, scope: Scope<'_>) -> bool {
    let names_arc = |text: &str| {
        names_scale_sets(text) || text.contains(CONTROLLER) || text.contains("AutoscalingRunnerSet")
    };
    let in_task = match &job.task {
        Task::Release(release) => {
            names_arc(&release.chart.name) || release.values.iter().any(|it| names_arc(&it.text))
        }
        Task::Named(named) => names_arc(&named.description),
        Task::Impossible { description, .. } => names_arc(description),
        _ => false,
    };
    let mut files = job.inputs.iter().filter(|it| !scope.is_prose(it));
    in_task || files.any(|file| scope.tree().text(file).is_ok_and(|it| names_arc(&it)))
}

/// Names what an upgrade may delete and was not rendered, and upgrades that were not rendered.
pub(super) fn gaps(scope: Scope<'_>, old: &Side, new: &Side) -> Vec<Gap> {
    let of_chart = |job: &Job| match &job.task {
        Task::Release(it) if it.chart.name == CONTROLLER => {
            Some(Controller::of_chart(&it.chart.version))
        }
        _ => None,
    };
    let rendered = Upgrade::between(old, new);
    let gap = |(job, reason): &(std::sync::Arc<Job>, String)| {
        let reason = if let Some(to) = of_chart(job) {
            let earlier = old
                .failures
                .iter()
                .map(|it| &it.0)
                .chain(old.done.iter().map(|it| &it.0));
            let from = earlier
                .filter(|it| it.way() == job.way())
                .find_map(|it| of_chart(it))?;
            let Upgrade { from, to } = Upgrade::new(from, to)?;
            format!("{}; upgrade them with it", to.threat(&from))
        } else {
            let Upgrade { from, to } = rendered.as_ref().filter(|_| is_about_arc(job, scope))?;
            format!("{}, and this may be one; {reason}", to.threat(from))
        };
        Some(Gap {
            cause: Cause::NotRendered,
            subject: Subject::Job {
                job: job.clone(),
                is_base: false,
            },
            reason,
            command: None,
        })
    };
    new.failures.iter().filter_map(gap).collect()
}
