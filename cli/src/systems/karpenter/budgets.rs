//! How many drifted nodes a NodePool's disruption budgets let go at a given time.

use chrono::{SubsecRound, TimeDelta};
use croner::Cron;
use croner::parser::CronParser;
use poolwarden::Settings;
use serde_json::{Value, json};

use super::Claim;
use crate::estimate::fleet::Gap;
use crate::estimate::group::{Pace, Rounding, Stage, counted, share, written};
use crate::estimate::object::{Object, items, text};
use crate::estimate::time::{self, Time};

/// The search for an open window ends after this many closed ones in a row.
const WINDOWS_TRIED: usize = 1_000;

struct Budget {
    allowed: u64,
    description: String,
    schedule: Option<(Cron, TimeDelta)>,
}

impl Budget {
    fn new(budget: &Value, total: u64) -> Option<Self> {
        let default = json!("10%");
        let nodes = budget.get("nodes").unwrap_or(&default);
        let mut description = format!("budget {}", written(nodes));
        if text(nodes).ends_with('%') {
            description += &format!(" of {}", counted(total, "node"));
        }
        let mut schedule = None;
        if let Some(pattern) = budget["schedule"].as_str() {
            let duration = text(&budget["duration"]);
            let parser = CronParser::builder().sloppy_ranges(true).build();
            schedule = Some((parser.parse(pattern).ok()?, time::duration(duration)?));
            description += &format!(" for {duration} from \"{pattern}\"");
        }
        Some(Self {
            allowed: share(nodes, total, Rounding::Up)?,
            description,
            schedule,
        })
    }

    /// A budget is active from each hit of its schedule until its duration has passed.
    fn active_until(&self, now: Time) -> Option<Time> {
        let Some((cron, duration)) = &self.schedule else {
            return Some(Time::MAX_UTC);
        };
        let hit = cron.find_previous_occurrence(&now.trunc_subsecs(0), true);
        (hit.ok()?.checked_add_signed(*duration)).filter(|end| now < *end)
    }
}

pub(super) fn pace(pool: &Object, claims: &[Claim], now: Time) -> Result<Pace, Gap> {
    let counts = |it: &&Claim| it.is_initialized() && !it.claim.is("InstanceTerminating");
    let total = claims.iter().filter(counts).count() as u64;
    let uses_budget = |it: &&Claim| {
        it.stage() != Stage::Running || it.node.as_ref().is_some_and(|node| !node.is("Ready"))
    };
    let used = claims.iter().filter(counts).filter(uses_budget).count() as u64;

    // The policy knows what stops a pool, such as a schedule that Karpenter cannot parse. It also
    // goes by the template's do-not-disrupt, where the Nodes themselves tell better.
    let mut judged = pool.body.clone();
    if let Some(annotations) = judged.pointer_mut("/spec/template/metadata/annotations") {
        *annotations = json!({});
    }
    let described = poolwarden::pools(&judged.to_string(), &Settings::default());
    if let Some(hold) = described.into_iter().flatten().find_map(|pool| pool.hold) {
        return Ok(Pace {
            is_held: true,
            ..Pace::new(Some(0), format!("held {hold}"))
        });
    }
    let budgets = for_drift(pool, total)?;
    let active = budgets.iter().filter(|it| it.active_until(now).is_some());
    let Some(least) = active.min_by_key(|budget| budget.allowed) else {
        return Ok(Pace::unlimited("no budget limits drift now"));
    };
    let mut rule = least.description.clone();
    if used > 0 && least.allowed > 0 {
        rule += &format!(", less {used} not ready or already going");
    }
    let is_held = least.allowed == 0 && least.schedule.is_some();
    Ok(Pace {
        is_held,
        next_window: is_held.then(|| next_window(&budgets, now)).flatten(),
        ..Pace::new(Some(least.allowed.saturating_sub(used)), rule)
    })
}

fn for_drift(pool: &Object, total: u64) -> Result<Vec<Budget>, Gap> {
    let default = json!([{}]);
    let budgets = pool
        .at("spec.disruption")
        .get("budgets")
        .unwrap_or(&default);
    let covers_drift = |budget: &&Value| {
        let reasons = &budget["reasons"];
        reasons.is_null() || items(reasons).iter().any(|reason| reason == "Drifted")
    };
    let budgets = items(budgets).iter().filter(covers_drift);
    let budgets = budgets.map(|budget| Budget::new(budget, total));
    budgets.collect::<Option<_>>().ok_or_else(|| {
        let reason = "its size, schedule or duration cannot be evaluated, so the pace is unknown";
        Gap::new(format!("a budget of {}", pool.reference()), reason)
    })
}

/// The first instant at which no budget of 0 is active.
fn next_window(budgets: &[Budget], now: Time) -> Option<Time> {
    let mut time = now;
    for _ in 0..WINDOWS_TRIED {
        let closed = budgets.iter().filter(|budget| budget.allowed == 0);
        match closed.filter_map(|budget| budget.active_until(time)).max() {
            Some(end) if end == Time::MAX_UTC => return None,
            Some(end) => time = end,
            None => return Some(time),
        }
    }
    None
}
