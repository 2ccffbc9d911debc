//! Names the changed files that no render has read, if something can still deploy them.

use std::collections::HashSet;

use super::{Gap, Subject};
use crate::forms::chart;
use crate::forms::engine::Scope;
use crate::forms::engine::walk::Sides;
use crate::manifest::recognise::DIFF;
use crate::report::unchecked::Cause;
use crate::repository::files::is_data_file;
use crate::repository::{Content, path};

/// `told` has the gaps so far, whose files need not be named again.
pub(super) fn name(scope: Scope<'_>, sides: &Sides, told: &[Gap]) -> Vec<Gap> {
    let jobs = told.iter().filter_map(|gap| match &gap.subject {
        Subject::Job { job, .. } => Some(job),
        Subject::File { .. } => None,
    });
    let told = HashSet::<_>::from_iter(jobs.flat_map(|it| it.inputs.iter().chain(&it.own_file)));
    let mut changed = Vec::from_iter(&scope.repository.changed);
    changed.retain(|file| scope.options.selection.has_path(file) && !scope.is_prose(file));
    let unnamed_charts = std::cell::LazyCell::new(|| chart::unnamed_charts(&scope));
    let gap_for = |file: &&String| {
        let is_taken = [&sides.old, &sides.new].map(|side| side.taken.contains(*file));
        if told.contains(file) {
            None
        } else if let Some(gap) = unreadable(scope, file) {
            Some(gap)
        } else if !is_taken[1] && is_stranded(scope, file) {
            Some(gap(
                "file",
                file,
                "no overlay includes the kustomization that lists it",
            ))
        } else if is_taken == [false; 2] && scope.given_values(file).is_none() {
            let chart = chart::taker_of(file, &scope, || &unnamed_charts)?;
            let reason = format!(
                "it looks like values for the chart {}, which makes pools and which no release names",
                path::shown(chart)
            );
            let command = Some(format!("{DIFF} --values FILE"));
            Some(Gap {
                command,
                ..gap("values file", file, reason)
            })
        } else {
            None
        }
    };
    let mut gaps = Vec::from_iter(changed.iter().filter_map(gap_for));
    gaps.extend(unknown_deployers(scope).filter(|_| !changed.is_empty()));
    gaps
}

fn gap(what: &'static str, file: &str, reason: impl Into<String>) -> Gap {
    let file = file.into();
    Gap {
        cause: Cause::NotRendered,
        subject: Subject::File { what, file },
        reason: reason.into(),
        command: None,
    }
}

/// A changed file that one of the revisions has and cannot read.
fn unreadable(scope: Scope<'_>, file: &str) -> Option<Gap> {
    let fault = |scope: Scope<'_>| {
        scope
            .tree()
            .bytes(file)
            .err()
            .filter(|_| scope.tree().has(file))
    };
    let reason =
        fault(scope).or_else(|| Some(format!("in the base, {}", fault(scope.other())?)))?;
    let scopes = [scope, scope.other()];
    let is_submodule = |it: &Scope<'_>| it.tree().content(file).is_some_and(Content::is_submodule);
    let is_referred_to = |it: &Scope<'_>| {
        !it.index().readers(file).is_empty() || !it.index().mentioners(file).is_empty()
    };
    if scopes.iter().any(is_submodule) {
        Some(gap("submodule", file, reason))
    } else if scopes.iter().any(|it| it.names_pools(file)) {
        let cause = Cause::RenderFailed;
        Some(Gap {
            cause,
            ..gap("file", file, reason)
        })
    } else {
        // Archives and models in Git LFS change all the time, and nothing deploys them.
        let may_be_directory = !path::name(file).contains('.');
        let is_deployable = is_data_file(file)
            || may_be_directory
            || path::has_extension(file, &["tf", "tfvars", "gotmpl", "jsonnet", "libsonnet"]);
        (is_deployable || scopes.iter().any(is_referred_to)).then(|| gap("file", file, reason))
    }
}

fn is_stranded(scope: Scope<'_>, file: &str) -> bool {
    !scope.index().includers(file).is_empty() && scope.names_pools(file)
}

/// An unchanged file that the clone lacks may be the one that deploys a changed file.
fn unknown_deployers(scope: Scope<'_>) -> Option<Gap> {
    let tree = scope.tree();
    let mut lacking = scope.index().files().filter(|(file, facts)| {
        facts.is_unreadable
            && tree.unreadable_at(file).is_none()
            && !scope.repository.changed.contains(*file)
    });
    let (first, _) = lacking.next()?;
    let reason = format!(
        "{}; it and {} other such files did not change, but may deploy what did",
        tree.bytes(first).err()?,
        lacking.count()
    );
    Some(gap("file", first, reason))
}
