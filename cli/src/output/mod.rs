//! A [`Report`](crate::Report) or an [`Assessment`] for people and programs.

pub(crate) mod escape;
mod markdown;
#[cfg(feature = "cluster")]
mod progress;
mod sections;
mod text;

use poolwarden::{Action, ForecastEntry};

use crate::report::Report;
use crate::report::assessment::{Assessment, Removal, View};

pub use escape::printable;
#[cfg(feature = "cluster")]
pub use progress::Progress;

/// Findings by file and line, a table of pools for each object, and a summary.
pub fn text(report: &Report, with_colour: bool) -> String {
    text::write(View::of(report), with_colour)
}

/// [`text`], with what was not checked and the size of each pool that goes away.
pub fn log(assessment: &Assessment, with_colour: bool) -> String {
    text::write(assessment.view(), with_colour)
}

/// Totals, one table of all affected pools, then the findings. Equal changes are grouped, and
/// the whole fits a GitHub comment.
pub fn markdown(report: &Report) -> String {
    markdown::write(View::of(report))
}

/// [`markdown`], with what was not checked and the size of each pool that goes away.
pub fn comment(assessment: &Assessment) -> String {
    markdown::write(assessment.view())
}

/// One line, with its end, that is safe to print in a terminal or a CI log.
pub fn log_line(text: &str) -> String {
    escape::log_lines(&printable(text)) + "\n"
}

/// Indented JSON that is safe to print in a terminal or a CI log.
pub fn json(assessment: &Assessment) -> String {
    escape::json(&serde_json::to_string_pretty(assessment).unwrap_or_default()) + "\n"
}

/// Such as `, with pool "runners" (up to 12)`.
fn lost_pools(removal: &Removal) -> String {
    let pools = removal.pools.iter().map(|pool| match pool.count {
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
