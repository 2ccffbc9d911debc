//! Takes the objects that differ between the revisions through the policy.

mod edits;
mod gaps;
mod pairing;
mod places;

use std::collections::{HashMap, HashSet};

use poolwarden::Action;
use serde_json::Value;

use crate::admission::judge::{Judge, Ruling};
use crate::forms::walk::{Side, Sides};
use crate::manifest::source::{InputError, Manifest, Source};
use crate::render::job::Task;
use crate::render::object::{Rendered, Role};
use crate::report::assessment::{Assessment, Place};
use crate::report::unchecked::{Cause, Unchecked};
use crate::report::{Object, Reviewed};
use crate::repository::{Repository, path};
use gaps::{Failed, gap};
use pairing::{Pairing, identity};
use places::Places;

/// The label by which the policy knows a runner set that ARC's chart made.
const CHART_MARK: &str = "actions.github.com/scale-set-name";

struct Hearing<'a> {
    judge: Judge<'a>,
    repository: &'a Repository,
    places: Places<'a>,
    assessment: Assessment,
}

pub(crate) fn assess(judge: Judge<'_>, repository: &Repository, sides: Sides) -> Assessment {
    let mut hearing = Hearing {
        judge,
        repository,
        places: Places::new(repository),
        assessment: Assessment::default(),
    };
    for object in sides
        .new
        .objects
        .iter()
        .filter(|it| it.kind() == "Namespace")
    {
        if let Ok(source) = as_source(&object.value) {
            (hearing.judge.context)
                .learn_namespaces(&Manifest::all_in(&source).unwrap_or_default());
        }
    }
    let failed = Failed::new(&sides);
    let pairing = pairing::pair(
        comparable(&sides.old, &failed),
        comparable(&sides.new, &failed),
    );
    hearing.changes(&pairing);
    hearing.ambiguities(&pairing);
    hearing.removals(&pairing);

    let Hearing {
        judge,
        mut places,
        mut assessment,
        ..
    } = hearing;
    let unchecked = &mut assessment.unchecked;
    unchecked.extend(gaps::failures(
        &sides,
        repository,
        &judge.kinds,
        &mut places,
    ));
    unchecked.extend(gaps::blind_spots(&sides, repository, &mut places));
    unchecked.extend(sides.unread.iter().cloned());
    let mut seen = HashSet::new();
    unchecked.retain(|it| seen.insert((it.what.clone(), it.place(), it.reason.clone())));
    assessment
        .report
        .notes
        .extend(repository.notes.iter().cloned());
    judge.finish(&mut assessment);
    assessment
}

fn comparable<'s>(side: &'s Side, failed: &Failed<'_>) -> Vec<&'s Rendered> {
    let objects = side.objects.iter().map(|object| &**object);
    let relevant = objects.filter(|it| matches!(it.role, Role::Guarded | Role::Lookalike(_)));
    relevant.filter(|it| !failed.covers(it)).collect()
}

fn as_source(value: &Value) -> Result<[Source; 1], InputError> {
    Ok([Source::read("", value.to_string().as_bytes())?])
}

impl Hearing<'_> {
    fn changes(&mut self, pairing: &Pairing<'_>) {
        let (mut unchanged, mut has_guessed_names) = (0, false);
        for &(old, new) in &pairing.pairs {
            let is_same = old.is_some_and(|old| old.value == new.value);
            if is_same && old.is_some_and(|old| old.doubts == new.doubts) {
                unchanged += usize::from(self.has_pools(new));
                continue;
            }
            let place = self.places.of_object(&self.repository.new, new);
            let reasons = gaps::doubts(old.map(|old| &old.doubts), &new.doubts);
            if self.has_pools(new) {
                let doubt = |reason| gap(Cause::PartlyRendered, new.title(), &place, reason);
                self.assessment
                    .unchecked
                    .extend(reasons.into_iter().map(doubt));
            }
            if is_same {
                continue;
            }
            has_guessed_names |=
                new.job.parent.is_none() && matches!(new.job.task, Task::Release(_));
            let gap = match &new.role {
                Role::Lookalike(reason) => Some(gap(Cause::Lookalike, new.title(), &place, reason)),
                _ => self.rule(old, new, &place).unwrap_or_else(|error| {
                    Some(gap(Cause::RenderFailed, new.title(), &place, error.cause))
                }),
            };
            self.assessment.unchecked.extend(gap);
        }
        let notes = &mut self.assessment.report.notes;
        if unchanged > 0 {
            notes.push(format!(
                "Objects with pools that were rendered and do not change: {unchanged}"
            ));
        }
        if has_guessed_names {
            notes.push("A release that no manifest describes was named after its file, so its token holds only if that name and the namespace are the real ones.".into());
        }
    }

    fn has_pools(&self, object: &Rendered) -> bool {
        (self.judge.kinds.find(object.group(), object.kind())).is_some_and(|kind| kind.has_pools)
    }

    /// Adds the verdict on one object, and gives what that does not cover.
    fn rule(
        &mut self,
        old: Option<&Rendered>,
        new: &Rendered,
        place: &Place,
    ) -> Result<Option<Unchecked>, InputError> {
        let (reviewed, unchecked) = self.review(old.map(|old| &old.value), &new.value)?;
        if let Some(mut reviewed) = reviewed {
            if old.is_none() {
                self.revoke_leniency(&mut reviewed, &new.value)?;
            }
            let origin = self.places.origin(new);
            self.places.relocate(&mut reviewed, old, new, &origin);
            self.assessment.report.add(reviewed);
            self.assessment.origins.push(origin);
        }
        Ok(unchecked.map(|it| gap(it.cause, it.what, place, it.reason)))
    }

    fn review(
        &mut self,
        old: Option<&Value>,
        new: &Value,
    ) -> Result<(Option<Reviewed>, Option<Unchecked>), InputError> {
        let (old, new) = (old.map(as_source).transpose()?, as_source(new)?);
        let old = Manifest::all_in(old.as_ref().map_or(&[], |source| source))?;
        let new = Manifest::all_in(&new)?;
        let ruling = new
            .first()
            .map(|new| self.judge.rule(new, &Vec::from_iter(&old)));
        Ok(match ruling.transpose()? {
            Some(Ruling::Judged(outcome, unread)) => (Some(Reviewed::new(*outcome)), unread),
            Some(Ruling::Unselected(gap)) => (None, Some(gap)),
            Some(Ruling::Unguarded) | None => (None, None),
        })
    }

    /// The policy admits a faulty runner set that a chart creates, because Helm has by then made
    /// objects that only this set can release. Before the merge nothing is made yet, so whatever
    /// would be denied without the chart's mark is denied.
    fn revoke_leniency(
        &mut self,
        reviewed: &mut Reviewed,
        object: &Value,
    ) -> Result<(), InputError> {
        let mut unmarked = object.clone();
        let labels = unmarked
            .pointer_mut("/metadata/labels")
            .and_then(Value::as_object_mut);
        if labels
            .and_then(|labels| labels.remove(CHART_MARK))
            .is_none()
        {
            return Ok(());
        }
        let strict = self.review(None, &unmarked)?.0;
        let denials = strict
            .iter()
            .flat_map(|it| &it.findings)
            .map(|placed| &placed.finding);
        for denial in denials.filter(|it| it.action == Action::Deny) {
            let findings = reviewed
                .findings
                .iter_mut()
                .map(|placed| &mut placed.finding);
            for finding in
                findings.filter(|it| (it.rule, &it.message) == (denial.rule, &denial.message))
            {
                finding.action = Action::Deny;
                reviewed.allowed = false;
            }
        }
        reviewed
            .findings
            .sort_by_key(|placed| placed.finding.action != Action::Deny);
        Ok(())
    }

    /// Names the objects that are there twice, and those that have several possible predecessors.
    fn ambiguities(&mut self, pairing: &Pairing<'_>) {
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
            self.assessment
                .unchecked
                .push(gap(cause, new.title(), &place, reason));
        }
    }

    fn removals(&mut self, pairing: &Pairing<'_>) {
        let Repository {
            old: base,
            new: current,
            changed,
            ..
        } = self.repository;
        for (old, successor) in pairing.gone.iter().zip(pairing.successors()) {
            // An untouched root was only read in case a new overlay takes it over.
            let root = old.job.chain().last().unwrap_or(&old.job);
            let is_spare = old.job.parent.is_none()
                && root.inputs.is_disjoint(changed)
                && root.entry().is_some_and(|it| current.tree.exists(it));
            if old.role != Role::Guarded || is_spare {
                continue;
            }
            let Place { file, line, .. } = self.places.of_object(base, old);
            let object = || Object {
                kind: old.kind().into(),
                namespace: old.namespace().map(str::to_owned),
                name: old.name().into(),
                file: file.clone(),
                line,
            };
            self.assessment.report.disappearing.push(object());
            let source = as_source(&old.value).ok();
            let manifests = source
                .as_ref()
                .and_then(|source| Manifest::all_in(source).ok());
            for mut removal in manifests
                .iter()
                .flatten()
                .filter_map(|it| self.judge.removal(it))
            {
                removal.object = object();
                removal.renamed_to = successor.map(Rendered::title);
                self.assessment.removed.push(removal);
            }
        }
    }
}
