//! How far a rollout has got, and whether it is stuck.

use chrono::TimeDelta;
use serde::Serialize;

use super::group::{Group, Member, Stage, counted};
use super::plan::{self, Blocked};
use super::time::{self, Time};

/// After this long, Cluster API calls a deletion stale and Karpenter gives up on a new node.
pub const PATIENCE: TimeDelta = TimeDelta::minutes(15);

/// A rollout that has not ended.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Progress {
    /// The members that are up to date and running.
    pub done: u64,
    /// How many there will be at the end.
    pub total: u64,
    /// The outdated members that are still there.
    pub outdated: u64,
    /// Those of them whose turn has come.
    pub under_way: u64,
    /// When the first of them became outdated, in RFC 3339.
    pub since: Option<String>,
    /// When a closed window opens, in RFC 3339.
    pub next_window: Option<String>,
    /// Each blocked member, once for each object that blocks it.
    pub blocked: Vec<Blocked>,
    /// The runners that finish a job first. That is slow, but not stuck.
    #[serde(skip)]
    pub(crate) busy: u64,
    /// Such as `4 of 31 nodes are up to date, 2 are under way`.
    #[serde(skip)]
    pub(crate) summary: String,
    /// What holds it on purpose.
    #[serde(skip)]
    pub(crate) hold: Option<String>,
    /// Why it does not move, if the fleet shows that it does not.
    #[serde(skip)]
    pub(crate) stuck: Option<String>,
    /// What the controller reports, and what members wait for.
    pub troubles: Vec<String>,
}

impl Progress {
    /// `None` if every member is up to date and none is missing.
    pub(crate) fn of(group: &Group, now: Time) -> Option<Self> {
        let (outdated, current): (Vec<_>, Vec<_>) =
            group.members.iter().partition(|it| it.goes.is_some());
        if outdated.is_empty() && group.shortfall.is_none() {
            return None;
        }
        let count = |members: &[&Member], test: fn(&Member) -> bool| {
            members.iter().filter(|member| test(member)).count() as u64
        };
        let running = count(&current, |it| it.stage == Stage::Running);
        // A member that is under way and its replacement take one place between them.
        let coming = count(&current, |it| it.stage != Stage::Leaving);
        let places = coming + count(&outdated, |it| !is_under_way(it));
        let total = group.size.unwrap_or(places.max(outdated.len() as u64));
        let since = outdated.iter().filter_map(|it| it.outdated_since).min();
        let [blocked, _] = plan::blockers(outdated.iter().copied());
        let mut progress = Self {
            done: running.min(total),
            total,
            outdated: outdated.len() as u64,
            under_way: count(&outdated, is_under_way),
            since: since.map(time::written),
            next_window: group.pace.next_window.map(time::written),
            blocked,
            busy: count(&outdated, |it| it.is_busy),
            hold: (group.pace.is_held && !outdated.is_empty()).then(|| group.pace.rule.clone()),
            troubles: troubles(group, now),
            ..Self::default()
        };
        progress.summary = progress.summarise(group);
        if progress.hold.is_none() && !progress.waits_for_jobs() {
            progress.stuck = stuck(group, &outdated, now);
        }
        Some(progress)
    }

    /// For a pool whose controller gives only these two numbers.
    pub(crate) fn counted(done: u64, total: u64) -> Self {
        Self {
            done,
            total,
            outdated: total.saturating_sub(done),
            summary: format!("{done} of {} up to date", counted(total, "member")),
            ..Self::default()
        }
    }

    /// For an object that serves several pools, as a node class does.
    pub(crate) fn plus(mut self, other: Self) -> Self {
        let earlier = |own: Option<String>, other| own.into_iter().chain(other).min();
        self.done += other.done;
        self.total += other.total;
        self.outdated += other.outdated;
        self.under_way += other.under_way;
        self.busy += other.busy;
        self.since = earlier(self.since, other.since);
        self.next_window = earlier(self.next_window, other.next_window);
        self.blocked.extend(other.blocked);
        self.troubles.extend(other.troubles);
        self
    }

    pub(crate) fn waits_for_jobs(&self) -> bool {
        self.busy > 0 && self.busy == self.outdated
    }

    fn summarise(&self, group: &Group) -> String {
        let (done, total) = (self.done, counted(self.total, group.unit));
        let mut parts = vec![format!("{done} of {total} up to date")];
        parts.extend((self.under_way > 0).then(|| format!("{} under way", self.under_way)));
        parts.extend((self.busy > 0).then(|| format!("{} finishing a job", self.busy)));
        parts.extend(group.shortfall.clone().filter(|_| self.outdated == 0));
        parts.join(", ")
    }
}

fn is_under_way(member: &Member) -> bool {
    matches!(member.stage, Stage::Chosen | Stage::Leaving)
}

fn troubles(group: &Group, now: Time) -> Vec<String> {
    let waiting = group.members.iter().filter_map(|member| {
        let doing = match member.stage {
            Stage::Starting => "starting",
            Stage::Leaving if member.goes.is_some() => "leaving",
            _ => return None,
        };
        let age = (member.since).map(|since| format!(" for {}", time::span(now - since)));
        let (name, waits_for) = (&member.name, member.waits_for.as_ref()?);
        let age = age.unwrap_or_default();
        Some(format!("{name} has been {doing}{age}: {waits_for}"))
    });
    let no_room = group.pace.room == Some(0) && !group.pace.is_held;
    let no_room = no_room.then(|| format!("no more can start: {}", group.pace.rule));
    let reported = group.troubles.iter().cloned();
    reported.chain(no_room).chain(waiting).collect()
}

fn stuck(group: &Group, outdated: &[&Member], now: Time) -> Option<String> {
    let is_fast = |member: &&Member| member.holding_blockers().any(|it| it.is_lasting);
    let (under_way, waiting): (Vec<&Member>, Vec<_>) =
        outdated.iter().partition(|it| is_under_way(it));
    if !outdated.is_empty() && outdated.iter().all(is_fast) {
        return Some(format!("every {} that is left is blocked", group.unit));
    }
    let is_full = group.pace.room == Some(0) || group.pace.awaits_leavers;
    if is_full && !under_way.is_empty() && under_way.iter().all(is_fast) {
        let rest = counted(waiting.len(), group.unit);
        return Some(format!("blocked drains leave no room for the other {rest}"));
    }
    if let Some(trouble) = group.troubles.first() {
        return Some(trouble.clone());
    }
    // A controller retries a member that fails to start, so a new attempt is no movement.
    let settled = group
        .members
        .iter()
        .filter(|it| it.stage != Stage::Starting);
    let moves = settled.flat_map(|member| [member.since, member.outdated_since]);
    let starting = group
        .members
        .iter()
        .filter(|it| it.stage == Stage::Starting);
    let first_attempt = starting.filter_map(|member| member.since).min();
    let last_move = match outdated {
        [] => first_attempt?,
        _ => moves.flatten().max()?,
    };
    let still = now - last_move;
    (still >= PATIENCE).then(|| format!("nothing has moved for {}", time::span(still)))
}
