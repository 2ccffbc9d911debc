//! What a NodePool's disruption budgets mean for drifted nodes.

use super::hashed::duration;
use super::schedule::{Schedule, Window, leave_a_gap};
use crate::json::Json;
use crate::json::path::item_path;
use crate::kube::object::Object;
use crate::outcome::config_checks::ConfigCheck;
use crate::outcome::note::Note;

pub const BUDGETS: &str = "spec.disruption.budgets";
const EXPIRY: &str = "spec.template.spec.expireAfter";
pub const DRIFTED: &str = "Drifted";
pub const REASONS: [&str; 3] = [DRIFTED, "Empty", "Underutilized"];
/// The CRD refuses a longer list, so the checks that compare budgets read no further.
pub const MOST_BUDGETS: usize = 50;

pub fn all<'o>(pool: &'o Object<'_>) -> &'o [Json<'o>] {
    pool.at(BUDGETS).items()
}

/// A budget without `reasons` is for all of them, and one with an empty list for none.
pub fn is_for(budget: &Json<'_>, reason: &str) -> bool {
    let reasons = budget.get("reasons");
    reasons.is_null() || reasons.holds(reason)
}

pub fn is_for_drift(budget: &Json<'_>) -> bool {
    is_for(budget, DRIFTED)
}

/// The number in `nodes`, and whether it is a percentage.
fn allowance(budget: &Json<'_>) -> Option<(u64, bool)> {
    match budget.get("nodes").text() {
        "" => Some((10, true)),
        nodes => Some((
            nodes.trim_end_matches('%').parse().ok()?,
            nodes.ends_with('%'),
        )),
    }
}

fn minutes(value: &Json<'_>) -> Option<u64> {
    Some(duration(value).count()? / 60_000_000_000)
}

pub fn is_zero(budget: &Json<'_>) -> bool {
    matches!(allowance(budget), Some((0, _)))
}

fn stops_drift(budget: &Json<'_>) -> bool {
    is_for_drift(budget) && is_zero(budget)
}

pub fn always_hold_drift(pool: &Object<'_>) -> bool {
    let mut budgets = all(pool).iter();
    budgets.any(|budget| stops_drift(budget) && budget.get("schedule").is_null())
}

pub fn hold_drift_on_schedule(pool: &Object<'_>) -> bool {
    let mut budgets = all(pool).iter();
    budgets.any(|budget| stops_drift(budget) && budget.get("schedule").is_set())
}

/// The default of 10% stands in only for an absent list.
pub fn leave_drift_unlimited(pool: &Object<'_>) -> bool {
    pool.at(BUDGETS).is_set() && !all(pool).iter().any(is_for_drift)
}

/// Whether a reason has budgets only on schedules, and those leave some time uncovered.
pub fn limit_only_at_times(pool: &Object<'_>, reason: &str) -> bool {
    const MINUTES_IN_MONTH: u64 = 28 * 24 * 60;
    let (mut weekly, mut has_dated) = (Vec::new(), false);
    for budget in all(pool)
        .iter()
        .take(MOST_BUDGETS)
        .filter(|it| is_for(it, reason))
    {
        // A budget without a schedule is always active, and one with a broken schedule stops all.
        let Some(schedule) = Schedule::parse(budget.get("schedule").text()) else {
            return false;
        };
        let minutes = minutes(budget.get("duration")).unwrap_or(0);
        if schedule.is_weekly {
            weekly.push(Window { schedule, minutes });
        } else if has_dated || minutes >= MINUTES_IN_MONTH {
            // These could fill the calendar, which is not worked out here.
            return false;
        } else {
            has_dated = true;
        }
    }
    (has_dated || !weekly.is_empty()) && leave_a_gap(&weekly)
}

/// The CRD checks only that a schedule has five parts.
pub fn has_broken_schedule(budget: &Json<'_>) -> bool {
    let schedule = budget.get("schedule").text();
    !schedule.is_empty() && Schedule::parse(schedule).is_none()
}

pub fn broken_schedules(pool: &Object<'_>) -> Vec<Note> {
    let text = "is no valid cron schedule, so no node is replaced or consolidated; it takes five fields, a range must rise, and Sunday is 0, so write sat,sun";
    let broken = all(pool)
        .iter()
        .enumerate()
        .filter(|(_, budget)| has_broken_schedule(budget));
    let path = |position| item_path(BUDGETS, position) + ".schedule";
    broken
        .map(|(position, _)| Note::at(ConfigCheck::BudgetSchedule, &path(position), text))
        .collect()
}

/// Lists that limit less than they seem to. The first that applies is told.
pub fn missing_limit(pool: &Object<'_>) -> Vec<Note> {
    let is_empty = |list: &Json<'_>| list.is_set() && list.items().is_empty();
    let (check, text) = if is_empty(pool.at(BUDGETS)) {
        (
            ConfigCheck::EmptyBudgets,
            "is empty, which means no limit: all nodes can go at once; leave it out to get the default of 10%",
        )
    } else if all(pool).iter().any(|it| is_empty(it.get("reasons"))) {
        (
            ConfigCheck::EmptyBudgets,
            "has a budget with empty reasons, which limits nothing; leave reasons out to cover them all",
        )
    } else if leave_drift_unlimited(pool) {
        (
            ConfigCheck::BudgetGap,
            "has no budget for the reason Drifted, and the default of 10% is gone, so an edit or a new image can replace all nodes at once; add a budget without reasons",
        )
    } else if limit_only_at_times(pool, DRIFTED) {
        (
            ConfigCheck::BudgetGap,
            "limits drift only while a schedule is active, so at other times all nodes can be replaced at once; add a budget without a schedule, or a scheduled 0 for the other hours",
        )
    } else if has_open_consolidation_window(pool) {
        (
            ConfigCheck::BudgetGap,
            "has a schedule for consolidation, but a schedule says only when a budget limits, so at other times nodes are consolidated without a limit; add a scheduled 0 for those times",
        )
    } else {
        return Vec::new();
    };
    vec![Note::at(check, BUDGETS, text)]
}

/// A window that names a reason and allows some nodes was meant as the only time for that reason.
/// A scheduled 0 alone is the usual way to pause consolidation, and gets no note.
fn has_open_consolidation_window(pool: &Object<'_>) -> bool {
    ["Empty", "Underutilized"].iter().any(|reason| {
        let is_window = |budget: &Json<'_>| budget.get("reasons").holds(reason) && !is_zero(budget);
        all(pool).iter().any(is_window) && limit_only_at_times(pool, reason)
    })
}

/// Scheduled budgets that do not act in the hours that they seem to name.
pub fn mistaken_windows(pool: &Object<'_>) -> Vec<Note> {
    let budgets = all(pool).iter().take(MOST_BUDGETS);
    let standing = budgets.clone().filter(|it| it.get("schedule").is_null());
    let is_idle = |window: &Json<'_>| {
        let is_overruled = |reason: &&str| {
            let mut others = standing.clone();
            others.any(|other| is_for(other, reason) && allows_fewer(other, window))
        };
        let mut reasons = REASONS.iter().filter(|reason| is_for(window, reason));
        window.get("schedule").is_set()
            && reasons.clone().next().is_some()
            && reasons.all(is_overruled)
    };
    let note = |(position, budget)| {
        let text = if is_idle(budget) {
            "never takes effect, because a budget without a schedule allows fewer nodes and the smallest wins; make the larger number the standing one, and schedule the smaller"
        } else if overlaps_itself(budget) {
            "fires again before its duration ends, and each time starts the duration anew, so it is active for longer than it seems; let the schedule name only the start"
        } else if is_always_active(budget) && !is_zero(budget) {
            "lasts until its schedule fires again, so it is always active; a budget limits nodes at one time, not per period, so shorten the duration or drop the schedule"
        } else {
            return None;
        };
        Some(Note::at(
            ConfigCheck::BudgetWindow,
            &item_path(BUDGETS, position),
            text,
        ))
    };
    budgets.enumerate().filter_map(note).collect()
}

fn weekly_window(budget: &Json<'_>) -> Option<Window> {
    let schedule = Schedule::parse(budget.get("schedule").text()).filter(|it| it.is_weekly)?;
    let minutes = minutes(budget.get("duration"))?;
    Some(Window { schedule, minutes })
}

/// An overlap of less than an hour is a way to leave no gap.
fn overlaps_itself(budget: &Json<'_>) -> bool {
    weekly_window(budget).is_some_and(|Window { schedule, minutes }| {
        schedule
            .fewest_hours_apart()
            .is_some_and(|hours| hours < minutes / 60)
    })
}

fn is_always_active(budget: &Json<'_>) -> bool {
    weekly_window(budget).is_some_and(|window| window.minutes >= 60 && !leave_a_gap(&[window]))
}

/// A budget of 0 for all reasons looks as if it stopped everything. The default lifetime gets no
/// note, because nearly every pool with such a budget has it.
pub fn unpaced_expiry(pool: &Object<'_>) -> Vec<Note> {
    const DEFAULT_MINUTES: u64 = 720 * 60;
    let is_chosen = minutes(pool.at(EXPIRY)).is_some_and(|it| it != DEFAULT_MINUTES);
    let stops_all =
        |budget: &Json<'_>| is_zero(budget) && REASONS.iter().all(|it| is_for(budget, it));
    let text = "drains each node at that age, even while a disruption budget of 0 is active, and with no replacement first; if the budget must hold, write Never";
    let is_unpaced = is_chosen && all(pool).iter().any(stops_all);
    Vec::from_iter(is_unpaced.then(|| Note::at(ConfigCheck::UnpacedExpiry, EXPIRY, text)))
}

/// A number and a percentage can be compared only if one of them is 0.
fn allows_fewer(one: &Json<'_>, other: &Json<'_>) -> bool {
    allowance(one).zip(allowance(other)).is_some_and(
        |((one, is_percentage), (other, is_other_percentage))| {
            one < other && (one == 0 || is_percentage == is_other_percentage)
        },
    )
}
