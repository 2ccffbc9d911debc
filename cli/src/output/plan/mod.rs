//! A plan for people and programs. The text and the Markdown say the same, in this file's words.

mod markdown;
mod text;

use std::collections::BTreeMap;

use poolwarden::{Action, Certainty, Effect, Rule};

use super::{escape, label};
use crate::estimate::group::counted;
use crate::estimate::losses::Loss;
use crate::estimate::plan::{Blocked, Plan, PoolPlan};
use crate::report::Reviewed;

pub use markdown::markdown;
pub use text::text;

/// A longer list of names ends with "and N more".
const NAMES_SHOWN: usize = 3;
/// A larger pool has one mark for several members.
const MOST_MARKS: u64 = 24;
const MARKS: [(&str, &str); 3] = [("●", "goes"), ("✕", "blocked"), ("·", "stays")];

/// Indented JSON that is safe to print in a terminal or a CI log.
pub fn json(plan: &Plan) -> String {
    escape::json(&serde_json::to_string_pretty(plan).unwrap_or_default()) + "\n"
}

/// One thing to know, about one object.
pub(crate) struct Item {
    pub subject: String,
    pub says: String,
    /// The members that it concerns, or lines of advice.
    pub details: Vec<String>,
}

impl Item {
    fn new(subject: impl ToString, says: impl Into<String>) -> Self {
        Self {
            subject: subject.to_string(),
            says: says.into(),
            details: Vec::new(),
        }
    }

    fn about<'n>(mut self, names: impl IntoIterator<Item = &'n String>) -> Self {
        self.details.push(format!("on {}", folded(names)));
        self
    }
}

pub(crate) fn folded<'n>(names: impl IntoIterator<Item = &'n String>) -> String {
    let names = Vec::from_iter(names.into_iter().map(String::as_str));
    match names.split_at_checked(NAMES_SHOWN) {
        Some((shown, rest)) if rest.len() > 1 => {
            format!("{} and {} more", shown.join(", "), rest.len())
        }
        _ => names.join(", "),
    }
}

fn headline(plan: &Plan) -> String {
    let totals = plan.totals();
    let mut by_unit = BTreeMap::<_, u64>::new();
    for pool in &plan.pools {
        *by_unit.entry(pool.unit).or_default() += pool.count.unwrap_or(0);
    }
    by_unit.retain(|_, count| *count > 0);
    let going = Vec::from_iter(by_unit.iter().map(|(unit, count)| counted(*count, unit)));
    let uncounted = plan
        .pools
        .iter()
        .filter(|pool| pool.count.is_none())
        .count();
    let is_bound = |pool: &PoolPlan| pool.certainty == Certainty::May || pool.staying.is_none();
    let mut parts = Vec::new();
    if !going.is_empty() {
        let bound = if plan.pools.iter().any(is_bound) {
            "up to "
        } else {
            ""
        };
        let verb = if totals.members == 1 { "goes" } else { "go" };
        parts.push(format!("{bound}{} {verb}", going.join(" and ")));
    }
    let mut add = |count: usize, text: String| parts.extend((count > 0).then_some(text));
    add(
        uncounted,
        format!("an unknown number go from {}", counted(uncounted, "pool")),
    );
    add(totals.blocked, format!("{} blocked", totals.blocked));
    add(
        totals.downtime,
        format!("{} with downtime", counted(totals.downtime, "workload")),
    );
    if parts.is_empty() {
        let is_sure = totals.unchecked == 0;
        parts.push(
            if is_sure {
                "no node or runner goes"
            } else {
                "nothing goes in what was checked"
            }
            .into(),
        );
    }
    parts.extend((totals.unchecked > 0).then(|| format!("{} not checked", totals.unchecked)));
    parts.extend((!plan.report.allowed()).then(|| "and the policy denies the change".to_owned()));
    format!("Plan: {}", parts.join(", "))
}

/// Many kinds have only one pool, whose name adds nothing.
fn title(pool: &PoolPlan) -> String {
    match &*pool.pool {
        "nodes" | "machines" | "runners" => pool.object.to_string(),
        name if pool.object.name.contains(name) => pool.object.to_string(),
        name => format!("{}, pool {name}", pool.object),
    }
}

/// What the marks mean.
fn key() -> String {
    MARKS
        .map(|(mark, meaning)| format!("{mark} {meaning}"))
        .join(", ")
}

/// How many of each mark the pool's row has. A part that has any member gets a mark.
fn marks(pool: &PoolPlan) -> Option<[usize; 3]> {
    let (count, staying) = pool.count.zip(pool.staying)?;
    let blocked = (pool.blocked_count() as u64).min(count);
    let scale = (count + staying).max(MOST_MARKS);
    Some(
        [count - blocked, blocked, staying]
            .map(|part| (part * MOST_MARKS).div_ceil(scale) as usize),
    )
}

/// Such as `5 of 8 nodes will be replaced`.
fn fate(pool: &PoolPlan) -> String {
    let participle = match pool.effect {
        Effect::Remove => "removed",
        Effect::InPlace => "updated in place",
        _ => "replaced",
    };
    let is_chosen_later = pool
        .count
        .is_some_and(|count| count < pool.members.len() as u64);
    let verb = match pool.certainty {
        Certainty::May if !is_chosen_later => "may",
        Certainty::Likely => "will likely",
        _ => "will",
    };
    let members = match (pool.count, pool.staying) {
        (Some(0), _) => return format!("no {} goes", pool.unit),
        (Some(count), Some(0)) => counted(count, pool.unit),
        (Some(count), Some(staying)) => {
            format!("{count} of {}", counted(count + staying, pool.unit))
        }
        (Some(count), None) => format!("up to {}", counted(count, pool.unit)),
        (None, _) => format!("its {}s", pool.unit),
    };
    format!("{members} {verb} be {participle}")
}

/// Such as `2 at once: budget 2`.
fn pace(pool: &PoolPlan) -> Option<String> {
    let at_once = match pool.at_once {
        _ if pool.count == Some(0) => return None,
        _ if pool.pace.is_empty() => return Some("at an unknown pace".into()),
        Some(0) => "none can start now".to_owned(),
        Some(count) => format!("{count} at once"),
        None => return Some(pool.pace.clone()),
    };
    let window = pool
        .next_window
        .as_ref()
        .map(|it| format!("; the next window opens at {it}"));
    Some(format!(
        "{at_once} ({}){}",
        pool.pace,
        window.unwrap_or_default()
    ))
}

/// What there is to say about one pool besides its row.
fn remarks(pool: &PoolPlan) -> Vec<String> {
    let mut remarks = Vec::new();
    if !pool.busy.is_empty() {
        remarks.push(format!("busy with a job: {}", folded(&pool.busy)));
    }
    if !pool.complete && pool.count != Some(0) {
        remarks
            .push("not everything was read, so there may be more that blocks or goes down".into());
    }
    remarks.extend(pool.notes.iter().cloned());
    remarks
}

/// One item for each object and reason, those with the most members first.
pub(crate) fn blockers<'b>(blocked: impl IntoIterator<Item = &'b Blocked>) -> Vec<Item> {
    let mut members = BTreeMap::<_, Vec<&String>>::new();
    for it in blocked {
        members
            .entry((&it.by_kind, &it.by, &it.reason))
            .or_default()
            .push(&it.member);
    }
    let mut members = Vec::from_iter(members);
    members.sort_by_key(|(_, names)| std::cmp::Reverse(names.len()));
    let item = |((kind, by, reason), names)| {
        Item::new(format!("{kind} {by}"), String::clone(reason)).about(names)
    };
    members.into_iter().map(item).collect()
}

fn workloads(plan: &Plan) -> Vec<Item> {
    let mut by_workload = BTreeMap::<_, Vec<&Loss>>::new();
    for loss in plan.pools.iter().flat_map(|pool| &pool.workloads) {
        let rank = (!loss.downtime, std::cmp::Reverse(loss.certainty));
        by_workload
            .entry((rank, &loss.workload, &loss.reason))
            .or_default()
            .push(loss);
    }
    let item = |losses: Vec<&Loss>| {
        let verb = if losses[0].certainty == Certainty::May {
            "may lose"
        } else {
            "loses"
        };
        let item = Item::new(&losses[0].workload, format!("{verb} {}", losses[0].reason));
        item.about(losses.iter().flat_map(|loss| &loss.members))
    };
    by_workload.into_values().map(item).collect()
}

/// The policy's findings, but for its forecast of what the plan tells better.
fn findings(reviewed: &Reviewed, action: Action) -> impl Iterator<Item = Item> {
    let is_planned = reviewed.forecast.iter().any(|it| it.effect.is_disruptive());
    let findings = reviewed.findings.iter().map(|placed| &placed.finding);
    let findings = findings.filter(move |it| it.action == action);
    let findings = findings
        .filter(move |it| !(is_planned && (it.rule, action) == (Rule::Rollout, Action::Warn)));
    findings.map(move |finding| Item {
        details: finding.help.clone(),
        ..Item::new(
            &reviewed.object,
            format!(
                "{}: [{}] {}",
                label(action),
                finding.rule.id(),
                finding.message
            ),
        )
    })
}

/// The sections after the pools, each with its heading. Empty ones are left out.
fn sections(plan: &Plan) -> Vec<(&'static str, Vec<Item>)> {
    let (pools, objects) = (plan.pools.iter(), plan.report.objects.iter());
    let denials = objects.clone().flat_map(|it| findings(it, Action::Deny));
    let warnings = objects.flat_map(|it| findings(it, Action::Warn));
    let unchecked = plan.report.unchecked.iter().map(|gap| Item {
        details: Vec::from_iter(gap.command.iter().map(|it| format!("run: {it}"))),
        ..Item::new(
            format!("{} {}:", gap.place(), gap.what).trim_start(),
            &gap.reason,
        )
    });
    let notes = plan
        .report
        .remarks()
        .into_iter()
        .map(|note| Item::new("", note));
    let sections = [
        (
            "Blocked",
            blockers(pools.clone().flat_map(|pool| &pool.blocked)),
        ),
        (
            "Protection that does not hold",
            blockers(pools.flat_map(|pool| &pool.overridden)),
        ),
        ("Workloads", workloads(plan)),
        ("Policy", denials.chain(warnings).collect()),
        ("Not checked", unchecked.collect()),
        ("Notes", notes.collect()),
    ];
    (sections.into_iter().filter(|(_, items)| !items.is_empty())).collect()
}
