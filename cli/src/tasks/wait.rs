//! Follows pools until they have converged.
//!
//! Watches say when to look again. The verdict itself always rests on a fresh read, so that a
//! connection which has silently dropped cannot pass for a calm fleet.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::str::FromStr;
use std::time::{Duration, Instant};
use std::{fmt, thread};

use chrono::Utc;
use poolwarden::KindInfo;
use poolwarden::registry::kind_covers;

use super::status::survey::{Depth, Rollouts};
use super::status::{Identity, Row, Scope, State, Survey};
use crate::admission::policies::Policies;
use crate::cluster::discovery::Discovery;
use crate::cluster::objects::{Objects, Read, Selection};
use crate::cluster::supply::Reader;
use crate::cluster::watch::Watched;
use crate::cluster::{Cluster, ClusterError};
use crate::estimate::group::counted;

/// Events are gathered for this long before the pools are looked at again.
const TICK: Duration = Duration::from_millis(500);
/// A large fleet is looked at less often, so that looking takes about a tenth of the time.
const LONGEST_TICK: Duration = Duration::from_secs(10);
/// Pools must stay calm for this long. Several controllers act on an edit, one after another.
const SETTLING: Duration = Duration::from_secs(3);
/// An outage is sat out for at least this long, however short `stuck_after` is.
const SHORTEST_OUTAGE: Duration = Duration::from_secs(60);

/// What to wait for.
pub struct Wait {
    /// The namespace, and the settings that declare kinds.
    pub scope: Scope,
    /// Empty for every pool.
    pub targets: Vec<Target>,
    /// A label selector.
    pub labels: Option<String>,
    /// How long a pool may go without a step forward.
    pub stuck_after: Duration,
    /// How long the whole wait may take.
    pub timeout: Option<Duration>,
}

/// `KIND/NAME`, or `KIND` for all of that kind. The kind is spelled as for kubectl.
#[derive(Clone)]
pub struct Target {
    kind: String,
    group: Option<String>,
    name: Option<String>,
    written: String,
}

impl FromStr for Target {
    type Err = &'static str;

    fn from_str(written: &str) -> Result<Self, Self::Err> {
        let (resource, name) = written.split_once('/').unzip();
        let resource = resource.unwrap_or(written).to_lowercase();
        let (kind, group) = resource.split_once('.').unzip();
        if resource.is_empty() || name == Some("") {
            return Err("expected KIND/NAME, such as nodepool/general");
        }
        Ok(Self {
            kind: kind.unwrap_or(&resource).to_owned(),
            group: group.map(str::to_owned),
            name: name.map(str::to_owned),
            written: written.to_owned(),
        })
    }
}

impl Target {
    /// A group may be cut short, or follow a version.
    fn is_of_group(&self, group: &str) -> bool {
        let fits = |own: &String| group.starts_with(own) || own.ends_with(&format!(".{group}"));
        self.group.as_ref().is_none_or(fits)
    }

    /// The served kinds that it names, each as its group and name.
    fn kinds(
        &self,
        cluster: &Cluster,
        guarded: &[KindInfo<'_>],
    ) -> Read<BTreeSet<(String, String)>> {
        let (mut found, mut failure) = (BTreeSet::new(), None);
        for kind in guarded
            .iter()
            .filter(|it| it.has_pools && self.is_of_group(it.group))
        {
            let served = cluster.collections(Selection::of(kind.group, kind.kind, &kind.versions));
            for it in served
                .map_err(|error| failure = Some(error))
                .into_iter()
                .flatten()
            {
                let names = [it.kind.to_lowercase(), it.plural];
                if names.contains(&self.kind) || it.short_names.contains(&self.kind) {
                    found.insert((kind.group.to_owned(), it.kind));
                }
            }
        }
        let unknown = || {
            ClusterError::Input(format!(
                "{}: the cluster serves no such kind with pools",
                self.written
            ))
        };
        match found.is_empty() {
            true => Err(failure.unwrap_or_else(unknown)),
            false => Ok(found),
        }
    }
}

/// How a wait ended.
pub enum Ending {
    /// This many pools have converged.
    Converged(usize),
    /// These pools made no step for too long. The survey has their blockers.
    Stuck(Survey),
    /// Time ran out before these pools converged.
    TimedOut(Survey),
}

/// Something that happened during a wait.
pub enum Step<'a> {
    /// One pool has moved.
    Pool(&'a str),
    /// All pools together, in a few words.
    Totals(&'a str),
    /// The connection was lost or regained.
    Connection(&'a str),
}

impl Row {
    /// Of a held pool whose members are out of sight, nothing tells whether a change waits.
    fn has_converged(&self) -> bool {
        let open = [
            State::Rolling,
            State::Stuck,
            State::Unknown,
            State::Terminating,
        ];
        // Only an object that cannot be read has a row without a pool.
        self.pool.is_some()
            && !open.iter().any(|state| self.is(*state))
            && (self.has_members_in_sight || !self.is(State::Held))
    }

    /// A job may run for hours, and some controllers say only that they are at work.
    fn may_take_any_time(&self) -> bool {
        let is_only_rolling = self.states == [State::Rolling];
        is_only_rolling && self.progress.as_ref().is_none_or(|it| it.waits_for_jobs())
    }

    fn title(&self) -> String {
        let pool = self.pool.as_ref().map(|pool| format!(", pool {pool}"));
        format!(
            "{} {}{}",
            self.object.kind,
            self.object.path(),
            pool.unwrap_or_default()
        )
    }

    fn line(&self) -> String {
        let mut reasons = Vec::from_iter(&self.reasons);
        // The message of a stuck pool has its age, which is no step.
        reasons.retain(|it| it.state != State::Stuck || self.progress.is_none());
        match self.has_converged() {
            true => "converged".to_owned(),
            false => Vec::from_iter(reasons.iter().map(|it| it.message.as_str())).join("; "),
        }
    }
}

/// What is remembered of one pool.
struct Trail {
    line: String,
    /// A controller that retries returns to numbers that it has shown before, which is no step.
    seen: BTreeSet<Option<[u64; 3]>>,
    last_step: Instant,
}

#[derive(Default)]
struct Trails(BTreeMap<String, Trail>);

impl Trails {
    fn update(&mut self, survey: &Survey, tell: &mut dyn FnMut(Step<'_>)) {
        let mut former = std::mem::take(&mut self.0);
        for row in survey.rows() {
            let (title, line) = (row.title(), row.line());
            let known = former.remove(&title);
            if known
                .as_ref()
                .map_or(!row.has_converged(), |trail| trail.line != line)
            {
                tell(Step::Pool(&format!("{title}: {line}")));
            }
            let (mut seen, mut last_step) = known.map_or((BTreeSet::new(), Instant::now()), |it| {
                (it.seen, it.last_step)
            });
            let numbers = row
                .progress
                .as_ref()
                .map(|it| [it.done, it.outdated, it.under_way]);
            if seen.insert(numbers) || row.has_converged() || row.may_take_any_time() {
                last_step = Instant::now();
            }
            self.0.insert(
                title,
                Trail {
                    line,
                    seen,
                    last_step,
                },
            );
        }
        for title in former.keys() {
            tell(Step::Pool(&format!("{title}: gone")));
        }
        tell(Step::Totals(&Totals(survey).to_string()));
    }

    fn is_stuck(&self, row: &Row, patience: Duration) -> bool {
        let is_overdue = |trail: &Trail| trail.last_step.elapsed() >= patience;
        !row.has_converged()
            && !row.may_take_any_time()
            && self.0.get(&row.title()).is_some_and(is_overdue)
    }
}

struct Totals<'s>(&'s Survey);

impl fmt::Display for Totals<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let open = Vec::from_iter(self.0.rows().filter(|row| !row.has_converged()));
        match open[..] {
            [] => f.write_str("Making sure that the pools stay as they are"),
            [row] => write!(f, "{}: {}", row.title(), row.line()),
            [row, ..] => write!(
                f,
                "Waiting for {}. {}: {}",
                counted(open.len(), "pool"),
                row.title(),
                row.line()
            ),
        }
    }
}

/// One wait's view of the cluster.
struct Session<'a> {
    wait: &'a Wait,
    policies: Policies,
    /// The kinds that each target names.
    kinds: Vec<BTreeSet<(String, String)>>,
    /// The indexes of the targets that have matched an object.
    matched: RefCell<BTreeSet<usize>>,
}

impl Session<'_> {
    fn survey(&self, reader: Reader<'_>) -> Read<Survey> {
        let wants_kind = |kind: &KindInfo<'_>| {
            let is_it = |(group, name): &(String, String)| {
                group == kind.group && kind_covers(kind.kind, name)
            };
            self.kinds.is_empty() || self.kinds.iter().flatten().any(is_it)
        };
        let wants_object = |object: &Identity| {
            let kind = (object.group.clone(), object.kind.clone());
            let names_it = |index: &usize| {
                let name = &self.wait.targets[*index].name;
                self.kinds[*index].contains(&kind)
                    && name.as_ref().is_none_or(|it| *it == object.name)
            };
            let targets = Vec::from_iter((0..self.kinds.len()).filter(names_it));
            self.matched.borrow_mut().extend(&targets);
            self.kinds.is_empty() || !targets.is_empty()
        };
        let only = Rollouts {
            labels: self.wait.labels.as_deref(),
            wants_kind: &wants_kind,
            wants_object: &wants_object,
        };
        let mut survey = Survey::default();
        (self.wait.scope).fill(
            &mut survey,
            reader,
            &self.policies,
            Depth::Rollouts(only),
            Utc::now(),
        )?;
        match survey.unread.first().filter(|_| survey.lacks_pools) {
            Some(gap) => Err(ClusterError::Failed(format!(
                "cannot read {}: {}",
                gap.what, gap.reason
            ))),
            None => Ok(survey),
        }
    }

    /// From the watches, and without pods.
    fn glance(&self, watched: &Watched<'_>) -> Read<Survey> {
        let mut reader = Reader::new(watched, None);
        reader.reads_pods = false;
        self.survey(reader)
    }

    /// To wait for nothing would let a misspelled name pass for a finished rollout.
    fn require_pools(&self, first: &Survey, cluster: &Cluster) -> Read<()> {
        self.wait.scope.require_namespace(first, cluster)?;
        let place = match &self.wait.scope.namespace {
            Some(namespace) => format!("in the namespace {namespace}"),
            None => "in any namespace".to_owned(),
        };
        let mut targets = self.wait.targets.iter().enumerate();
        let message = match targets.find(|(index, _)| !self.matched.borrow().contains(index)) {
            Some((_, target)) => format!("{} is not found {place}", target.written),
            None if first.rows().next().is_none() => {
                format!("there is no pool to wait for {place}")
            }
            None => return Ok(()),
        };
        Err(ClusterError::Input(message))
    }
}

impl Wait {
    /// `workloads` is where Nodes and pods are, if not in the `cluster`.
    ///
    /// # Errors
    /// A target does not exist or cannot be read, the login has expired, or the cluster has been
    /// out of reach for too long.
    pub fn run(
        &self,
        cluster: &Cluster,
        workloads: Option<&dyn Objects>,
        tell: &mut dyn FnMut(Step<'_>),
    ) -> Read<Ending> {
        let started = Instant::now();
        let session = self.session(cluster)?;
        let watched = Watched::new(cluster);
        let mut survey = session.glance(&watched)?;
        session.require_pools(&survey, cluster)?;
        let mut trails = Trails::default();
        trails.update(&survey, tell);
        let (mut calm_since, mut outage_since) = (None, None::<Instant>);
        let mut tick = TICK;
        loop {
            let is_late = self.timeout.is_some_and(|limit| started.elapsed() >= limit);
            let is_calm = survey.rows().all(Row::has_converged);
            calm_since = is_calm.then(|| calm_since.unwrap_or_else(Instant::now));
            let is_due = is_late
                || calm_since.is_some_and(|since| since.elapsed() >= SETTLING)
                || survey
                    .rows()
                    .any(|row| trails.is_stuck(row, self.stuck_after));
            let next = if is_due {
                session.survey(Reader::new(cluster, workloads)).map(Some)
            } else {
                watched
                    .follow(Instant::now() + tick)
                    .and_then(|has_changed| {
                        if !has_changed && outage_since.is_none() {
                            return Ok(None);
                        }
                        let began = Instant::now();
                        let survey = session.glance(&watched);
                        tick = (began.elapsed() * 10).clamp(TICK, LONGEST_TICK);
                        survey.map(Some)
                    })
            };
            match next {
                Ok(None) => {}
                Ok(Some(next)) => {
                    if outage_since.take().is_some() {
                        tell(Step::Connection("the cluster answers again"));
                    }
                    trails.update(&next, tell);
                    survey = next;
                    if is_due {
                        match self.ending(survey, &trails, is_late) {
                            Ok(ending) => return Ok(ending),
                            Err(unfinished) => survey = unfinished,
                        }
                        // The fresh read showed something else than the watches did.
                        watched.start_over();
                        outage_since = session.glance(&watched).is_err().then(Instant::now);
                    }
                }
                Err(error @ (ClusterError::Unreachable(_) | ClusterError::Failed(_))) => {
                    if outage_since.is_none() {
                        tell(Step::Connection(&format!("{error}; trying again")));
                    }
                    let outage = outage_since.get_or_insert_with(Instant::now).elapsed();
                    if is_late || outage >= self.stuck_after.max(SHORTEST_OUTAGE) {
                        return Err(error);
                    }
                    watched.start_over();
                    thread::sleep((outage / 4).clamp(TICK, SETTLING));
                }
                Err(error) => return Err(error),
            }
        }
    }

    fn session(&self, cluster: &Cluster) -> Read<Session<'_>> {
        let policies = self.scope.policies(cluster, &mut Survey::default())?;
        let guarded = Vec::from_iter(policies.settings().flat_map(|it| it.kinds()));
        let kinds = self.targets.iter().map(|it| it.kinds(cluster, &guarded));
        Ok(Session {
            wait: self,
            kinds: kinds.collect::<Read<_>>()?,
            policies,
            matched: RefCell::default(),
        })
    }

    /// Gives the survey back if the wait goes on.
    fn ending(&self, mut survey: Survey, trails: &Trails, is_late: bool) -> Result<Ending, Survey> {
        if survey.rows().all(Row::has_converged) {
            return Ok(Ending::Converged(survey.pools.len()));
        }
        let is_stuck = |row: &Row| trails.is_stuck(row, self.stuck_after);
        if survey.rows().any(is_stuck) {
            survey.retain(is_stuck);
            return Ok(Ending::Stuck(survey));
        }
        if is_late {
            survey.retain(|row| !row.has_converged());
            return Ok(Ending::TimedOut(survey));
        }
        Err(survey)
    }
}
