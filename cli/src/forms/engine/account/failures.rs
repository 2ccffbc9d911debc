//! Names the jobs that gave no output, if the change can have gone through them.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use super::{Gap, Subject};
use crate::forms::engine::walk::{Side, Sides};
use crate::forms::engine::{Evidence, Job, Rendered, Role, Scope, Task};
use crate::manifest::recognise::{self, CHECK, DIFF};
use crate::render::job::Location;
use crate::report::unchecked::Cause;

/// How many edited files a gap lists.
const MOST_LISTED: usize = 5;

type Way<'a> = (&'a [String], Option<&'a str>);

struct Failure<'a> {
    job: &'a Arc<Job>,
    reason: &'a str,
    scope: Scope<'a>,
    /// Whether the other revision has no equal job that failed too.
    is_altered: bool,
    /// The changed files among its inputs that can bear on a pool.
    edited: Vec<&'a str>,
}

/// Also takes out the objects that seem to come or go only because the other revision failed.
pub(super) fn name(scope: Scope<'_>, sides: &mut Sides) -> Vec<Gap> {
    let Sides { old, new, affected } = sides;
    let failures = [
        failures_of(&new.failures, &old.failures, scope),
        failures_of(&old.failures, &new.failures, scope.other()),
    ];
    let [failed_in_new, failed_in_old] = failures.each_ref().map(|failures| {
        let changed = failures.iter().filter(|failure| failure.is_changed());
        HashSet::from_iter(changed.map(|failure| failure.job.way()))
    });
    let mut hidden = take_hidden(&mut old.objects, &new.objects, &failed_in_new);
    hidden.extend(take_hidden(&mut new.objects, &old.objects, &failed_in_old));
    let guarded = hidden.iter().filter(|object| object.role == Role::Guarded);
    let with_pools = HashSet::<_>::from_iter(guarded.flat_map(|it| it.job.chain()).map(Job::way));

    // Of the two revisions' failures on one way, the one with more evidence is told.
    let mut gaps = Vec::<Gap>::new();
    let mut told = HashMap::<_, (usize, bool)>::new();
    for failure in failures.iter().flatten() {
        let (job, is_base) = (failure.job, failure.scope.revision.is_base);
        let hides_pools = with_pools.contains(&job.way());
        let Some(gap) = failure.gap(hides_pools, affected, [old, new]) else {
            continue;
        };
        match told.get(&job.way()) {
            Some(&(at, was_base)) if was_base != is_base => {
                if gap.cause == Cause::RenderFailed {
                    gaps[at].cause = gap.cause;
                }
            }
            _ => {
                told.insert(job.way(), (gaps.len(), is_base));
                gaps.push(gap);
            }
        }
    }
    gaps
}

fn failures_of<'a>(
    own: &'a [(Arc<Job>, String)],
    others: &[(Arc<Job>, String)],
    scope: Scope<'a>,
) -> Vec<Failure<'a>> {
    let others = HashSet::<_>::from_iter(others.iter().map(|(job, _)| (&job.task, &job.setting)));
    let failure = |(job, reason): &'a (Arc<Job>, String)| {
        // Any file can break a render. A tool that is not run is only told about some.
        let counts = |file: &&str| match job.is_render() {
            true => !scope.is_prose(file),
            false => scope.may_bear_on_pools(file),
        };
        let edited = job.inputs.intersection(&scope.repository.changed);
        Failure {
            job,
            reason,
            scope,
            is_altered: !others.contains(&(&job.task, &job.setting)),
            edited: edited.map(String::as_str).filter(counts).collect(),
        }
    };
    own.iter().map(failure).collect()
}

/// Takes out the objects whose way failed in the other revision, unless that has them even so.
fn take_hidden(
    objects: &mut Vec<Arc<Rendered>>,
    others: &[Arc<Rendered>],
    failed: &HashSet<Way<'_>>,
) -> Vec<Arc<Rendered>> {
    let key = |it: &Rendered| (it.job.setting.via.clone(), it.title());
    let others = others.iter().filter(|_| !failed.is_empty());
    let others = HashSet::<_>::from_iter(others.map(|it| key(it)));
    let is_hidden = |object: &mut Arc<Rendered>| {
        object.job.chain().any(|job| failed.contains(&job.way())) && !others.contains(&key(object))
    };
    objects.extract_if(.., is_hidden).collect()
}

impl Failure<'_> {
    fn is_changed(&self) -> bool {
        self.is_altered || !self.edited.is_empty()
    }

    fn gap(
        &self,
        hides_pools: bool,
        affected: &BTreeSet<String>,
        sides: [&Side; 2],
    ) -> Option<Gap> {
        let job = self.job;
        let edited = match self.is_changed() {
            true => self.edited.clone(),
            false => Some(self.blocked(affected, sides)).filter(|files| !files.is_empty())?,
        };
        let evidence = match hides_pools {
            true => Evidence::Pools,
            false => self.scope.evidence(job),
        };
        let is_fatal = match job.task {
            Task::Named(_) => false,
            Task::Impossible { .. } => self.is_altered,
            _ => self.is_changed(),
        };
        let cause = match evidence {
            Evidence::NoPools => return None,
            Evidence::Pools if is_fatal => Cause::RenderFailed,
            _ => Cause::NotRendered,
        };
        let is_base = self.scope.revision.is_base;
        let mut reason = self.reason.to_owned();
        if is_base {
            reason.insert_str(0, "in the base, ");
        }
        let is_rendered_anew = job.is_render() && self.is_changed();
        if !edited.is_empty() && !is_rendered_anew {
            let listed = edited[..edited.len().min(MOST_LISTED)].join(", ");
            let more = if edited.len() > MOST_LISTED {
                " and others"
            } else {
                ""
            };
            reason += &format!("; it may read the changed {listed}{more}");
        }
        let job = job.clone();
        Some(Gap {
            cause,
            subject: Subject::Job { job, is_base },
            reason,
            command: self.remedy(),
        })
    }

    /// For a render that did not change itself: the changed files that its deployers may deploy.
    fn blocked<'f>(&self, affected: &'f BTreeSet<String>, sides: [&Side; 2]) -> Vec<&'f str> {
        let Self { job, scope, .. } = self;
        if !job.is_render() {
            return Vec::new();
        }
        let inputs = job.inputs.iter().map(String::as_str);
        let below = scope.index().descendants(scope.tree(), inputs);
        let reaches_anywhere = !below.is_disjoint(&scope.index().reaching_anywhere);
        let is_unread = |file: &str| sides.iter().all(|side| !side.taken.contains(file));
        let files = affected.iter().map(String::as_str);
        let files = files.filter(|it| below.contains(*it) || (reaches_anywhere && is_unread(it)));
        files.filter(|it| scope.may_bear_on_pools(it)).collect()
    }

    fn remedy(&self) -> Option<String> {
        let Self { job, scope, .. } = self;
        let release = match &job.task {
            Task::Named(named) => return Some(named.command.clone()),
            Task::Impossible { .. } => return Some(CHECK.into()),
            Task::Release(release) => release,
            _ => return None,
        };
        let name = &release.chart.name;
        // The name goes into a command that people will paste.
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
        let shown = if name.chars().all(is_plain) {
            name
        } else {
            "NAME"
        };
        match (&release.chart.location, &job.parent) {
            (Location::Local(_), None) => Some(format!("{DIFF} --values FILE")),
            (Location::Local(_), Some(_)) => None,
            _ if scope.options.charts.contains_key(name) => None,
            (_, None) => Some(recognise::with_scale_set_chart()),
            (_, Some(_)) => Some(format!("{DIFF} --chart {shown}=PATH")),
        }
    }
}
