//! The report for a terminal and for programs.

use std::collections::BTreeMap;

use k8s_openapi::jiff::Timestamp;

use super::{Alike, Fleet, Row};
use crate::output::{escape, log_line, printable};

const NAMED_ALIKE: usize = 5;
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
/// One overlong name must not pad every other row.
const WIDEST_COLUMN: usize = 64;

impl Fleet {
    /// Indented JSON that is safe to print in a terminal or a CI log.
    pub fn json(&self) -> String {
        escape::json(&serde_json::to_string_pretty(self).unwrap_or_default()) + "\n"
    }

    /// A table, then the reason and the next command for each state, then totals.
    pub fn text(&self) -> String {
        let rows = Vec::from_iter(self.pools.iter().chain(&self.objects));
        let mut sections = vec![table(&rows)];
        sections.extend(rows.chunk_by(|a, b| a.object == b.object).map(reasons));
        if !self.alike.is_empty() {
            let heading = "Configured alike:".to_owned();
            sections.push(
                [heading]
                    .into_iter()
                    .chain(self.alike.iter().map(alike))
                    .collect(),
            );
        }
        let unread = self.unread.iter();
        let unread = unread.map(|gap| format!("not read: {}: {}", gap.what, gap.reason));
        sections.push(unread.chain([self.totals()]).collect());

        sections.retain(|lines| !lines.is_empty());
        let section =
            |lines: &Vec<String>| String::from_iter(lines.iter().map(|line| log_line(line)));
        Vec::from_iter(sections.iter().map(section)).join("\n")
    }

    fn totals(&self) -> String {
        let counted = |count: usize, noun: &str| {
            format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
        };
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
}

fn table(rows: &[&Row]) -> Vec<String> {
    if rows.is_empty() {
        return Vec::new();
    }
    let now = Timestamp::now();
    let cells = |row: &&Row| {
        let states = Vec::from_iter(row.states.iter().map(|state| state.as_str()));
        [
            row.object.namespace.clone(),
            Some(row.object.kind.clone()),
            Some(row.object.name.clone()),
            row.pool.clone(),
            row.count.map(|count| count.to_string()),
            row.hash.clone(),
            (!states.is_empty()).then(|| states.join(",")),
            (row.object.created.as_ref()).and_then(|created| Some(age(created.parse().ok()?, now))),
        ]
        .map(|cell| printable(cell.as_deref().unwrap_or("-")).into_owned())
    };
    let mut lines = vec![HEADING.map(str::to_owned)];
    lines.extend(rows.iter().map(cells));
    let widths: [usize; HEADING.len()] = std::array::from_fn(|column| {
        let widths = lines.iter().map(|line| line[column].chars().count());
        widths.max().unwrap_or(0).min(WIDEST_COLUMN)
    });
    let pad = |(cell, width): (&String, usize)| format!("{cell:<width$}  ");
    let join = |line: &[String; 8]| String::from_iter(line.iter().zip(widths).map(pad));
    lines
        .iter()
        .map(|line| join(line).trim_end().to_owned())
        .collect()
}

/// In the largest unit of which there are at least two.
fn age(created: Timestamp, now: Timestamp) -> String {
    let seconds = (now.as_second() - created.as_second()).max(0);
    let units = [(86_400, 'd'), (3_600, 'h'), (60, 'm')];
    let fitting = units.into_iter().find(|(unit, _)| seconds >= 2 * unit);
    let (unit, letter) = fitting.unwrap_or((1, 's'));
    format!("{}{letter}", seconds / unit)
}

/// `rows` are those of one object. What holds for several of its pools is said once.
fn reasons(rows: &[&Row]) -> Vec<String> {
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
