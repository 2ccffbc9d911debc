//! Names the renders that succeeded, but may have left a changed pool out.

use std::collections::{HashMap, HashSet};

use super::{Gap, Subject};
use crate::forms::engine::walk::{Side, Sides};
use crate::forms::engine::{Evidence, Job, Role, Scope};
use crate::forms::{chart, kustomize};
use crate::manifest::recognise::DIFF;
use crate::render::Output;
use crate::render::job::{Omission, Omissions};
use crate::report::unchecked::Cause;

const ASKS_THE_CLUSTER: &str = "its chart can make pools and made none, but it asks what the \
    cluster has, and that is not known here";

/// What to say about the omissions of an object that changed.
pub(crate) fn omissions_worth_saying<'d>(
    old: Option<&'d Omissions>,
    new: &'d Omissions,
) -> Vec<&'d String> {
    let is_worth_saying = |(reason, omission): &(&String, &Omission)| match omission {
        Omission::Pinned(_) => {
            (old.and_then(|old| old.get(*reason))).is_some_and(|old| old != *omission)
        }
        _ => true,
    };
    let earlier = old.into_iter().flatten();
    let all = new
        .iter()
        .chain(earlier.filter(|it| !new.contains_key(it.0)));
    all.filter(is_worth_saying).map(|it| it.0).collect()
}

pub(super) fn name(scope: Scope<'_>, sides: &Sides) -> Vec<Gap> {
    let guarded = (sides.new.objects.iter()).filter(|it| it.role == Role::Guarded);
    let with_pools = HashSet::<_>::from_iter(guarded.flat_map(|it| it.job.chain()).map(Job::way));
    let earlier = sides.old.done.iter().map(|it| (it.0.way(), it));
    let earlier = HashMap::<_, _>::from_iter(earlier);
    let mut gaps = in_unnamed_charts(scope, sides);
    for (job, output) in &sides.new.done {
        let old = earlier
            .get(&job.way())
            .map(|(job, output)| (&**job, &**output));
        // The omissions of a job that gave pools are told with those.
        if !with_pools.contains(&job.way()) {
            let reasons = omissions_without_pools(scope, (job, output), old).into_iter();
            gaps.extend(reasons.map(|(reason, command)| Gap {
                cause: Cause::PartlyRendered,
                subject: Subject::Job {
                    job: job.clone(),
                    is_base: false,
                },
                reason,
                command,
            }));
        }
    }
    gaps
}

/// Such a chart is looked at in the working tree, or in the base if only that has a job for it.
fn in_unnamed_charts(scope: Scope<'_>, Sides { old, new, .. }: &Sides) -> Vec<Gap> {
    let current = HashSet::<_>::from_iter(new.attempted().filter_map(|job| job.local_chart()));
    let mut gaps = Vec::new();
    for (scope, side, other) in [(scope, new, old), (scope.other(), old, new)] {
        for (job, output) in side.done.iter().filter(|it| it.0.parent.is_none()) {
            let is_due = |chart| !(scope.revision.is_base && current.contains(chart));
            if !job.local_chart().is_some_and(is_due) {
                continue;
            }
            let pools = [other, side].map(|side| pools_of(job, side));
            let files = chart::edits_left_open(job, output, pools, &scope);
            gaps.extend(files.into_iter().map(|(what, file)| Gap {
                cause: Cause::PartlyRendered,
                subject: Subject::File { what, file },
                reason: chart::NO_RELEASE.into(),
                command: Some(format!("{DIFF} --values FILE")),
            }));
        }
    }
    gaps
}

fn pools_of<'s>(job: &Job, side: &'s Side) -> Vec<&'s serde_json::Value> {
    let objects = side.objects.iter().filter(|it| it.role == Role::Guarded);
    let own = objects.filter(|it| it.job.chain().any(|it| it.way() == job.way()));
    own.map(|object| &object.value).collect()
}

/// Why a job that gave no guarded object may still change one, each with a command that tells.
fn omissions_without_pools(
    scope: Scope<'_>,
    (job, output): (&Job, &Output),
    old: Option<(&Job, &Output)>,
) -> Vec<(String, Option<String>)> {
    let mut edited = Vec::from_iter(job.inputs.intersection(&scope.repository.changed));
    edited.retain(|file| !scope.is_prose(file));
    let mut reasons = Vec::new();

    // What the renderer left out, such as a remote base, can hold anything. An edit of the
    // kustomization or of a patch may be meant for it.
    let old_omissions = old.map(|(_, output)| &output.omissions);
    let edits_the_rest = edited.iter().any(|file| {
        scope.names_pools(file)
            || (scope.has_remote_parts(file) && kustomize::changes_its_edits(file, &scope))
    });
    for reason in omissions_worth_saying(old_omissions, &output.omissions) {
        if edits_the_rest
            || old_omissions.and_then(|it| it.get(reason)) != output.omissions.get(reason)
        {
            reasons.push((reason.clone(), None));
        }
    }

    // What the deployer's form left out, such as encrypted values, can turn a chart's pools on.
    let is_changed = !edited.is_empty()
        || old.is_none_or(|(old, _)| (&old.task, &old.setting) != (&job.task, &job.setting));
    if is_changed && job.local_chart().is_some() && scope.evidence(job) == Evidence::Pools {
        let omissions = omissions_worth_saying(
            old.map(|it| &it.0.setting.omissions),
            &job.setting.omissions,
        );
        reasons.extend(omissions.into_iter().map(|reason| (reason.clone(), None)));
        if chart::asks_the_cluster(job, &scope) {
            let command = format!("{DIFF} --kube-version VERSION --api-versions GROUP/VERSION");
            reasons.push((ASKS_THE_CLUSTER.into(), Some(command)));
        }
    }
    reasons
}
