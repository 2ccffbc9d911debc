//! A [`Report`] for people and programs.

pub(crate) mod escape;
mod markdown;
#[cfg(feature = "cluster")]
pub mod plan;
#[cfg(feature = "cluster")]
mod progress;
mod sections;
mod text;

use std::io::Write;

use poolwarden::{Action, ForecastEntry};

use tabwriter::TabWriter;

use crate::report::{Removal, Report};

pub use escape::printable;
#[cfg(feature = "cluster")]
pub use progress::Progress;

pub use markdown::markdown;
pub use text::text;

/// One line, with its end, that is safe to print in a terminal or a CI log.
pub fn log_line(text: &str) -> String {
    escape::log_lines(&printable(text)) + "\n"
}

/// Indented JSON that is safe to print in a terminal or a CI log.
pub fn json(report: &Report) -> String {
    escape::json(&serde_json::to_string_pretty(report).unwrap_or_default()) + "\n"
}

/// One line for each row, without its end, with the cells in columns and safe to print.
pub fn table<Cell: AsRef<str>>(
    rows: impl IntoIterator<Item = impl IntoIterator<Item = Cell>>,
) -> Vec<String> {
    let mut columns = TabWriter::new(Vec::new()).minwidth(0).padding(2);
    for row in rows {
        let cells = row
            .into_iter()
            .map(|cell| printable(cell.as_ref()).into_owned());
        // Writing to memory cannot fail.
        let _ = writeln!(columns, "{}", Vec::from_iter(cells).join("\t"));
    }
    let bytes = columns.into_inner().unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    text.lines().map(|line| line.trim_end().into()).collect()
}

/// Such as `, with pool "runners" (up to 12)`.
fn lost_pools(removal: &Removal) -> String {
    let pools = removal.pools.iter().map(|pool| match pool.count {
        Some(0) => format!("pool \"{}\" (empty)", pool.pool),
        Some(count) => format!("pool \"{}\" (up to {count})", pool.pool),
        None => format!("pool \"{}\" (count unknown)", pool.pool),
    });
    let mut text = Vec::from_iter(pools).join(", ");
    if !text.is_empty() {
        text.insert_str(0, ", with ");
    }
    if let Some(successor) = &removal.renamed_to {
        text += &format!("; {successor} takes its place, and starts from nothing");
    }
    text
}

fn label(action: Action) -> &'static str {
    match action {
        Action::Deny => "denied",
        Action::Fix => "fixed",
        Action::Warn | Action::Off => "warning",
    }
}

fn effect(entry: &ForecastEntry) -> String {
    format!(
        "{}{}",
        entry.effect.as_str(),
        if entry.deferred { " (deferred)" } else { "" }
    )
}
