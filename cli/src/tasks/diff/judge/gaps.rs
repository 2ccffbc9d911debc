//! Names what could not be rendered, or only in part.

use std::collections::{HashMap, HashSet};

use super::places::Places;
use crate::forms::roots::{NO_CHART, NO_MANIFEST};
use crate::forms::walk::Sides;
use crate::manifest::kinds::Kinds;
use crate::manifest::recognise::{self, CHECK, DIFF, Deployer};
use crate::render::job::{Doubt, Doubts, Job, Location, Task};
use crate::render::object::{Rendered, Role};
use crate::report::Place;
use crate::report::unchecked::{Cause, Unchecked};
use crate::repository::{Repository, Revision};

pub(super) fn gap(
    cause: Cause,
    what: impl Into<String>,
    place: &Place,
    reason: impl Into<String>,
) -> Unchecked {
    Unchecked {
        line: Some(place.line),
        ..Unchecked::new(cause, what, &place.file, reason)
    }
}

/// The ways, as `via` has them, on which a job failed. What the other revision renders there has
/// nothing to be compared with.
pub(super) struct Failed<'a>(HashSet<(&'a [String], Option<&'a str>)>);

impl<'a> Failed<'a> {
    pub fn new(sides: &'a Sides) -> Self {
        let failures = sides.old.failures.iter().chain(&sides.new.failures);
        Self(failures.map(|(job, _)| way(job)).collect())
    }

    pub fn covers(&self, object: &Rendered) -> bool {
        object.job.chain().any(|job| self.0.contains(&way(job)))
    }
}

/// One Application can give a job for each of its files.
fn way(job: &Job) -> (&[String], Option<&str>) {
    let file = job.entry().filter(|_| matches!(job.task, Task::File(_)));
    (&job.setting.via, file)
}

/// The reasons to doubt a change of an object.
pub(super) fn doubts<'d>(old: Option<&'d Doubts>, new: &'d Doubts) -> Vec<&'d String> {
    let is_worth_saying = |(reason, doubt): &(&String, &Doubt)| match doubt {
        Doubt::Missing(_) => true,
        Doubt::Pinned(_) => old
            .and_then(|old| old.get(*reason))
            .is_some_and(|old| old != *doubt),
    };
    let earlier = old
        .into_iter()
        .flatten()
        .filter(|(reason, _)| !new.contains_key(*reason));
    new.iter()
        .chain(earlier)
        .filter(is_worth_saying)
        .map(|(reason, _)| reason)
        .collect()
}

/// Jobs that gave no guarded object to doubt, although what they left out may have changed.
pub(super) fn blind_spots(
    sides: &Sides,
    repository: &Repository,
    places: &mut Places<'_>,
) -> Vec<Unchecked> {
    let guarded = sides
        .new
        .objects
        .iter()
        .filter(|it| it.role == Role::Guarded);
    let covered = HashSet::<_>::from_iter(guarded.flat_map(|it| it.job.chain()).map(way));
    let earlier = HashMap::<_, _>::from_iter(
        sides
            .old
            .done
            .iter()
            .map(|(job, doubts)| (way(job), doubts)),
    );
    let mut gaps = Vec::new();
    for (job, doubts) in sides
        .new
        .done
        .iter()
        .filter(|(job, _)| !covered.contains(&way(job)))
    {
        for (reason, doubt) in doubts {
            let old = earlier.get(&way(job)).and_then(|old| old.get(reason));
            let is_worth_saying = match doubt {
                // An edited patch may be meant for an object that was left out.
                Doubt::Missing(_) => {
                    let mut edited = job.inputs.intersection(&repository.changed);
                    old != Some(doubt) || edited.any(|file| names_pools(&repository.new, file))
                }
                Doubt::Pinned(_) => old.is_some_and(|old| old != doubt),
            };
            if is_worth_saying {
                let place = places.of_job(&repository.new, job);
                gaps.push(gap(Cause::PartlyRendered, label(job), &place, reason));
            }
        }
    }
    gaps
}

fn label(job: &Job) -> &str {
    let label = job.setting.via.last().map_or("", |label| label);
    match label.split_once(' ') {
        Some(("values", _)) => "values file",
        Some((kind @ ("file" | "overlay" | "chart"), _)) => kind,
        _ => label,
    }
}

pub(super) fn failures(
    sides: &Sides,
    repository: &Repository,
    kinds: &Kinds,
    places: &mut Places<'_>,
) -> Vec<Unchecked> {
    let Repository {
        old, new, changed, ..
    } = repository;
    let with_pools =
        (sides.old.objects.iter().chain(&sides.new.objects)).filter(|it| it.role == Role::Guarded);
    let with_pools = HashSet::<_>::from_iter(with_pools.flat_map(|it| it.job.chain()).map(way));
    let in_base =
        HashMap::<_, _>::from_iter(sides.old.failures.iter().map(|(job, _)| (way(job), job)));
    let change_names_pools = changed
        .iter()
        .any(|file| names_pools(old, file) || names_pools(new, file));
    let (mut gaps, mut told) = (Vec::new(), HashSet::new());
    for (side, revision) in [(&sides.new, new), (&sides.old, old)] {
        for (job, reason) in &side.failures {
            let twin = in_base.get(&way(job)).filter(|_| !revision.is_base);
            let is_same = twin
                .is_some_and(|twin| (&twin.task, &twin.setting) == (&job.task, &job.setting))
                && job.inputs.is_disjoint(changed);
            let may_hold_pools = with_pools.contains(&way(job))
                || may_hold_pools(job, revision, kinds)
                || twin.is_some_and(|twin| may_hold_pools(twin, old, kinds));
            let is_on_the_way = !matches!(job.task, Task::File(_)) && job.parent.is_some()
                || matches!(job.task, Task::Overlay(_));
            let cause = match (is_same, may_hold_pools) {
                _ if !told.insert(way(job)) => continue,
                // It did not change itself, and was only rendered on the way to what did.
                (true, true) if is_on_the_way && change_names_pools => Cause::NotRendered,
                (true, _) => continue,
                (false, true) if reason != NO_MANIFEST => Cause::RenderFailed,
                (false, _) => Cause::NotRendered,
            };
            let place = places.of_job(revision, job);
            if reason == NO_CHART {
                gaps.push(recognise::values_file(cause, &place.file));
                continue;
            }
            let when = if revision.is_base {
                "in the base, "
            } else {
                ""
            };
            let mut gap = gap(
                cause,
                label(job),
                &place,
                format!("{when}{}", without_secrets(reason, job)),
            );
            gap.line = gap.line.filter(|_| job.parent.is_some());
            gap.command = remedy(job, reason);
            gaps.push(gap);
        }
    }
    gaps
}

/// Helm can quote a value that it refuses, and a Secret may have given that.
fn without_secrets(reason: &str, job: &Job) -> String {
    /// Anything shorter would blank out ordinary words and numbers.
    const SHORTEST: usize = 6;
    let suppliers = job.chain().flat_map(|job| &job.suppliers);
    let secrets = suppliers.filter(|it| it.kind() == "Secret");
    let mut reason = reason.to_owned();
    for text in secrets.flat_map(|secret| secret.data().into_values()) {
        // The text can be one value, or YAML with a value on each line.
        let values = text
            .lines()
            .map(|line| line.split_once(": ").map_or(line, |it| it.1));
        let words = values.flat_map(|value| value.split([' ', '"', '\'', ',', '{', '}', '[', ']']));
        for word in words.filter(|word| word.len() >= SHORTEST) {
            reason = reason.replace(word, "…");
        }
    }
    reason
}

fn names_pools(revision: &Revision, file: &str) -> bool {
    revision
        .index
        .facts(file)
        .is_some_and(|facts| facts.names_pools)
}

fn may_hold_pools(job: &Job, revision: &Revision, kinds: &Kinds) -> bool {
    let Revision { tree, index, .. } = revision;
    let inputs = index.descendants(tree, job.inputs.iter().map(|file| &**file));
    let spec = job
        .parent
        .as_ref()
        .map(|it| it.value["spec"].to_string())
        .unwrap_or_default();
    let is_opaque = job
        .parent
        .as_ref()
        .is_some_and(|it| it.role == Role::Deployer(Deployer::Other));
    let names = match &job.task {
        Task::Release(release) if release.chart.name.ends_with("-controller") => String::new(),
        Task::Release(release) => format!("{} {}", release.name, release.chart.name),
        Task::Impossible { .. } => job.parent.as_ref().map_or("", |it| it.name()).into(),
        _ => String::new(),
    };
    let values = match &job.task {
        Task::Release(release) => String::from_iter(release.values.iter().map(|it| &*it.text)),
        Task::Impossible { .. } => spec,
        _ => String::new(),
    };
    let mentioned = crate::repository::mentions(if is_opaque { &values } else { "" }, tree);
    let mentioned = index.descendants(tree, mentioned.iter().flat_map(|path| tree.within(path)));
    inputs
        .iter()
        .chain(&mentioned)
        .any(|file| names_pools(revision, file))
        || recognise::hints_at_pools(&names)
        || recognise::names_scale_sets(&values)
        || kinds.are_named_in(&values)
}

fn remedy(job: &Job, reason: &str) -> Option<String> {
    match &job.task {
        Task::Release(release) => {
            let name = &release.chart.name;
            let is_missing = matches!(&release.chart.location, Location::Unknown(why) if why == reason)
                || reason.starts_with(&format!("the chart {name} "));
            // The name goes into a command that people will paste.
            let is_plain = name
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
            is_missing.then(|| {
                format!(
                    "{DIFF} --chart {}=PATH",
                    if is_plain { name } else { "NAME" }
                )
            })
        }
        Task::Impossible { .. } => Some(CHECK.into()),
        _ => None,
    }
}
