//! Turns what differs between the revisions into changes, and ties their verdicts to the files.

use std::collections::{HashMap, HashSet};
use std::error::Error;
use std::sync::Arc;

use super::pairing::{self, Pairing, identity};
use super::places::Places;
use super::unresolved;
use super::writes::{Bystanders, Write};
use crate::forms::engine::{self, Gap, Rendered, Role, Subject, Task, omissions_worth_saying};
use crate::manifest::change::Change;
use crate::manifest::kinds::Kinds;
use crate::report::{Cause, Place, Report, Unchecked};
use crate::repository::{Repository, path};
use crate::systems::arc_scale_sets::controller::is_scale_set;

/// What is gathered from the paired objects before anything is judged.
struct Comparison<'a> {
    kinds: &'a Kinds,
    repository: &'a Repository,
    places: Places<'a>,
    writes: Vec<Write<'a>>,
    unchecked: Vec<Unchecked>,
    notes: Vec<String>,
}

pub(crate) fn assess(
    kinds: &Kinds,
    repository: &Repository,
    rendered: engine::Comparison,
    judge: impl FnOnce(Vec<Change<'_>>) -> Result<Report, Box<dyn Error>>,
) -> Result<Report, Box<dyn Error>> {
    let pairing = pairing::pair(comparable(&rendered.old), comparable(&rendered.new));
    let mut comparison = Comparison {
        kinds,
        repository,
        places: Places::new(repository),
        writes: Vec::new(),
        unchecked: Vec::new(),
        notes: Vec::new(),
    };
    comparison.changes(&pairing);
    comparison.beside_a_new_controller(&pairing);
    comparison.ambiguities(&pairing);
    comparison.deletions(&pairing);
    let Comparison {
        mut places,
        writes,
        unchecked,
        notes,
        ..
    } = comparison;

    let bystanders = Bystanders::of(&writes, &rendered.new, repository);
    let changes = writes.iter().map(Write::change).chain(bystanders.changes());
    let mut report = judge(changes.collect())?;
    for reviewed in &mut report.objects {
        // A controller can delete a scale set that the change does not write.
        let write = writes.get(reviewed.change).filter(|it| it.is_applied);
        let Some(Write {
            old, new, origin, ..
        }) = write
        else {
            continue;
        };
        unresolved::withhold(reviewed, [*old, *new]);
        if let Some(new) = new {
            places.relocate(reviewed, *old, new, origin);
        }
    }

    let gaps = &mut report.unchecked;
    gaps.extend(unchecked);
    gaps.extend((rendered.gaps.into_iter()).map(|gap| placed(gap, repository, &mut places)));
    let mut seen = HashSet::new();
    gaps.retain(|it| seen.insert((it.what.clone(), it.place(), it.reason.clone())));
    report.notes.extend(notes);
    report.notes.extend(repository.notes.iter().cloned());
    report.hide(&rendered.secrets);
    Ok(report)
}

fn comparable(objects: &[Arc<Rendered>]) -> Vec<&Rendered> {
    let objects = objects.iter().map(|object| &**object);
    objects.filter(|it| it.is_comparable()).collect()
}

fn gap(cause: Cause, what: String, place: &Place, reason: impl Into<String>) -> Unchecked {
    Unchecked {
        line: Some(place.line),
        ..Unchecked::new(cause, what, &place.file, reason)
    }
}

fn placed(gap: Gap, repository: &Repository, places: &mut Places<'_>) -> Unchecked {
    let (what, file, line) = match gap.subject {
        Subject::File { what, file } => (what.into(), file, None),
        Subject::Job { job, is_base } => {
            let revision = if is_base {
                &repository.old
            } else {
                &repository.new
            };
            let Place { file, line, .. } = places.of_job(revision, &job);
            (job.what.clone(), file, job.parent.as_ref().map(|_| line))
        }
    };
    Unchecked {
        line,
        command: gap.command,
        ..Unchecked::new(gap.cause, what, &file, gap.reason)
    }
}

impl<'a> Comparison<'a> {
    fn changes(&mut self, pairing: &Pairing<'a>) {
        let (mut unchanged, mut has_guessed_names) = (0, false);
        for &(old, new) in &pairing.pairs {
            let is_same = old.is_some_and(|old| old.value == new.value);
            if is_same && old.is_some_and(|old| old.omissions == new.omissions) {
                unchanged += usize::from(self.has_pools(new));
                continue;
            }
            let place = self.places.of_object(&self.repository.new, new);
            let reasons = omissions_worth_saying(old.map(|old| &old.omissions), &new.omissions);
            if self.has_pools(new) {
                let omission = |reason| gap(Cause::PartlyRendered, new.title(), &place, reason);
                self.unchecked.extend(reasons.into_iter().map(omission));
            }
            let value = unresolved::without_guessed_sizes(old, new);
            if old.is_some_and(|old| old.value == value) {
                continue;
            }
            has_guessed_names |=
                new.job.parent.is_none() && matches!(new.job.task, Task::Release(_));
            if let Role::Lookalike(reason) = &new.role {
                (self.unchecked).push(gap(Cause::Lookalike, new.title(), &place, reason));
                continue;
            }
            let origin = self.places.origin(&self.repository.new, new);
            match Write::new(old, Some((new, &value)), origin) {
                Ok(write) => self.writes.push(write),
                Err(error) => (self.unchecked).push(gap(
                    Cause::RenderFailed,
                    new.title(),
                    &place,
                    error.cause,
                )),
            }
        }
        if unchanged > 0 {
            self.notes.push(format!(
                "Objects with pools that were rendered and do not change: {unchanged}"
            ));
        }
        if has_guessed_names {
            self.notes.push("A release that no manifest describes was named after its file, so its token holds only if that name and the namespace are the real ones.".into());
        }
    }

    /// Adds the scale sets that a changed controller can reach, and the other controllers.
    fn beside_a_new_controller(&mut self, pairing: &Pairing<'a>) {
        let written = Vec::from_iter(self.writes.iter().flat_map(|it| it.new));
        let controllers = written.iter().filter(|it| it.role == Role::Controller);
        let clusters = HashSet::<_>::from_iter(controllers.map(|it| &it.job.setting.cluster));
        for &(_, new) in &pairing.pairs {
            if (new.role == Role::Controller || is_scale_set(new.group(), new.kind()))
                && clusters.contains(&new.job.setting.cluster)
                && !written.iter().any(|it| std::ptr::eq(*it, new))
            {
                let origin = self.places.origin(&self.repository.new, new);
                let write = Write::new(None, Some((new, &new.value)), origin);
                self.writes.extend(write.map(|mut write| {
                    write.is_applied = false;
                    write
                }));
            }
        }
    }

    fn has_pools(&self, object: &Rendered) -> bool {
        (self.kinds.find(object.group(), object.kind())).is_some_and(|kind| kind.has_pools)
    }

    /// Names the objects that are there twice, and those that have several possible predecessors.
    fn ambiguities(&mut self, pairing: &Pairing<'a>) {
        let gone = HashSet::<_>::from_iter(pairing.gone.iter().map(|it| identity(it)));
        let mut seen = HashMap::new();
        for &(old, new) in pairing
            .pairs
            .iter()
            .filter(|(_, new)| !new.name().is_empty())
        {
            let is_changed = old.is_none_or(|old| old.value != new.value);
            let applied_with = match (&new.job.parent, &new.job.task) {
                (None, Task::File(file)) => (&[][..], path::parent(file)),
                _ => (&new.job.setting.via[..], ""),
            };
            let twin = seen.insert((identity(new), applied_with), (new, is_changed));
            let (cause, reason) = match twin {
                Some((twin, has_changed)) if is_changed || has_changed => {
                    let Place { file, line, .. } = self.places.of_object(&self.repository.new, twin);
                    (Cause::Duplicate, format!("it appears twice, also at {file}:{line}, and only one can count"))
                }
                _ if old.is_none() && gone.contains(&identity(new)) => {
                    (Cause::Unpaired, "it counts as new, because it has moved and several objects have its name; move and edit it in separate changes".into())
                }
                _ => continue,
            };
            let place = self.places.of_object(&self.repository.new, new);
            self.unchecked.push(gap(cause, new.title(), &place, reason));
        }
    }

    fn deletions(&mut self, pairing: &Pairing<'a>) {
        let Repository {
            old: base,
            new: current,
            changed,
            ..
        } = self.repository;
        for (&old, successor) in pairing.gone.iter().zip(pairing.successors()) {
            // An untouched root was only read in case a new overlay takes it over.
            let root = old.job.chain().last().unwrap_or(&old.job);
            let is_spare = old.job.parent.is_none()
                && root.inputs.is_disjoint(changed)
                && root.entry().is_some_and(|it| current.tree.exists(it));
            if old.role != Role::Guarded || is_spare {
                continue;
            }
            // What has no name was never stored, so there is nothing to delete.
            if let Ok(mut write) = Write::new(Some(old), None, self.places.origin(base, old)) {
                write.renamed_to = successor.map(Rendered::title);
                self.writes.push(write);
            }
        }
    }
}
