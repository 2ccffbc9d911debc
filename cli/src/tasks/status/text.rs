//! The report for a terminal and for programs.

use std::collections::BTreeMap;

use super::rows::{Alike, Row, Survey};
use crate::estimate::group::counted;
use crate::estimate::progress::Progress;
use crate::estimate::time::{self, Time};
use crate::output::{self, escape, log_line};

const NAMED_ALIKE: usize = 5;
/// A longer list of blockers or troubles ends with "and N more".
const OBSTACLES_SHOWN: usize = 5;
const HEADING: [&str; 8] = [
    "NAMESPACE",
    "KIND",
    "NAME",
    "POOL",
    "SIZE",
    "HASH",
    "STATE",
    "AGE",
];

impl Survey {
    /// Indented JSON that is safe to print in a terminal or a CI log.
    pub fn json(&self) -> String {
        escape::json(&serde_json::to_string_pretty(self).unwrap_or_default()) + "\n"
    }

    /// A table, then the reason and the next command for each state, then totals.
    pub fn text(&self, now: Time) -> String {
        let mut sections = vec![self.table(now)];
        sections.extend(self.reason_sections(now));
        sections.push(self.freezes());
        if !self.alike.is_empty() {
            let heading = "Configured alike:".to_owned();
            sections.push(
                [heading]
                    .into_iter()
                    .chain(self.alike.iter().map(alike))
                    .collect(),
            );
        }
        sections.push(self.gaps().chain([self.totals()]).collect());
        joined(sections)
    }

    /// Only the reasons, and what was not read.
    pub fn reasons(&self, now: Time) -> String {
        let mut sections = self.reason_sections(now);
        sections.push(self.gaps().collect());
        joined(sections)
    }

    fn reason_sections(&self, now: Time) -> Vec<Vec<String>> {
        let rows = Vec::from_iter(self.rows());
        let of_objects = rows.chunk_by(|a, b| a.object == b.object);
        of_objects.map(|rows| reasons(rows, now)).collect()
    }

    fn gaps(&self) -> impl Iterator<Item = String> {
        (self.unread.iter()).map(|gap| format!("not read: {}: {}", gap.what, gap.reason))
    }

    fn freezes(&self) -> Vec<String> {
        let mut pools = BTreeMap::<&str, usize>::new();
        for message in self.pools.iter().filter_map(|row| row.freeze.as_deref()) {
            *pools.entry(message).or_default() += 1;
        }
        let line = |(message, count): (&str, usize)| {
            let separator = if message.is_empty() { "" } else { ": " };
            format!(
                "A freeze holds for {}{separator}{message}",
                counted(count, "pool")
            )
        };
        pools.into_iter().map(line).collect()
    }

    fn totals(&self) -> String {
        let mut by_state = BTreeMap::<_, usize>::new();
        for state in self.pools.iter().flat_map(|row| &row.states) {
            *by_state.entry(state).or_default() += 1;
        }
        let mut parts = vec![counted(self.pools.len(), "pool")];
        parts.extend(
            by_state
                .iter()
                .map(|(state, count)| format!("{count} {}", state.as_str())),
        );
        let mut text = parts.join(", ");
        if !self.objects.is_empty() {
            text += &format!(
                "; {} to look at",
                counted(self.objects.len(), "other object")
            );
        }
        if !self.unread.is_empty() {
            text += "; incomplete";
        }
        text
    }

    fn table(&self, now: Time) -> Vec<String> {
        if self.rows().next().is_none() {
            return Vec::new();
        }
        let cells = |row: &Row| {
            let states = Vec::from_iter(row.states.iter().map(|state| state.as_str()));
            let progress = row
                .progress
                .as_ref()
                .map(|it| format!(" ({} of {})", it.done, it.total));
            [
                row.object.namespace.clone(),
                Some(row.object.kind.clone()),
                Some(row.object.name.clone()),
                row.pool.clone(),
                row.count.map(|count| count.to_string()),
                row.hash.clone(),
                (!states.is_empty()).then(|| states.join(",") + &progress.unwrap_or_default()),
                age(row.object.created.as_deref(), now),
            ]
            .map(|cell| cell.unwrap_or("-".into()))
        };
        output::table(
            [HEADING.map(str::to_owned)]
                .into_iter()
                .chain(self.rows().map(cells)),
        )
    }
}

fn joined(mut sections: Vec<Vec<String>>) -> String {
    sections.retain(|lines| !lines.is_empty());
    let section = |lines: &Vec<String>| String::from_iter(lines.iter().map(|line| log_line(line)));
    Vec::from_iter(sections.iter().map(section)).join("\n")
}

fn age(since: Option<&str>, now: Time) -> Option<String> {
    Some(time::span(now - time::instant(since?)?))
}

/// A rollout's age, and what stands in its way.
fn obstacles(progress: &Progress, now: Time) -> Vec<String> {
    let blockers = output::plan::blockers(&progress.blocked).into_iter();
    let blockers = blockers.map(|it| {
        format!(
            "blocked: {} {}, {}",
            it.subject,
            it.says,
            it.details.concat()
        )
    });
    let mut lines = Vec::from_iter(blockers.chain(progress.troubles.iter().cloned()));
    if lines.len() > OBSTACLES_SHOWN + 1 {
        let rest = lines.drain(OBSTACLES_SHOWN..).count();
        lines.push(format!(
            "and {rest} more; `poolwarden status -o json` has them all"
        ));
    }
    let began = age(progress.since.as_deref(), now).map(|age| format!("began {age} ago"));
    (began
        .into_iter()
        .chain(lines)
        .map(|line| format!("  {line}")))
    .collect()
}

/// `rows` are those of one object. What holds for several of its pools is said once.
fn reasons(rows: &[&Row], now: Time) -> Vec<String> {
    let mut pools_by_reason = BTreeMap::<_, Vec<&str>>::new();
    for row in rows {
        for reason in &row.reasons {
            let pools = pools_by_reason.entry((reason.state, &reason.message, &reason.next));
            pools.or_default().extend(row.pool.as_deref());
        }
    }
    let mut lines = Vec::new();
    for ((state, message, next), pools) in pools_by_reason {
        let is_of_some = !pools.is_empty() && pools.len() < rows.len();
        let which = is_of_some.then(|| format!(" ({})", pools.join(", ")));
        lines.push(format!(
            "  {}{}: {message}",
            state.as_str(),
            which.unwrap_or_default()
        ));
        lines.extend(next.iter().map(|command| format!("    {command}")));
    }
    let progress = rows.iter().filter_map(|row| row.progress.as_ref());
    lines.extend(progress.flat_map(|progress| obstacles(progress, now)));
    if let Some(row) = rows.first().filter(|_| !lines.is_empty()) {
        lines.insert(0, format!("{} {}", row.object.kind, row.object.path()));
    }
    lines
}

fn alike(group: &Alike) -> String {
    let (named, others) = group.pools.split_at(NAMED_ALIKE.min(group.pools.len()));
    let line = format!("  {} {}: {}", group.kind, group.hash, named.join(", "));
    match others.len() {
        0 => line,
        more => format!("{line} and {more} more"),
    }
}
