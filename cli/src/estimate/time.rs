//! Instants and durations, as Kubernetes writes them.

use chrono::{DateTime, SecondsFormat, TimeDelta, Utc};

/// An instant.
pub type Time = DateTime<Utc>;

/// Reads RFC 3339, such as `2026-03-01T08:00:00Z`.
pub fn instant(text: &str) -> Option<Time> {
    let time = DateTime::parse_from_rfc3339(text).ok()?;
    Some(time.to_utc())
}

pub(crate) fn written(time: Time) -> String {
    time.to_rfc3339_opts(SecondsFormat::Secs, true)
}

/// Reads a Go duration that is not negative, such as `1h30m`.
pub fn duration(text: &str) -> Option<TimeDelta> {
    // The parser panics on a number that overflows, which takes more characters than these.
    const LONGEST: usize = 16;
    let text = Some(text).filter(|text| !text.is_empty() && text.len() <= LONGEST)?;
    let duration: kube::core::Duration = text.parse().ok()?;
    let length = TimeDelta::from_std(duration.into()).ok();
    length.filter(|_| !duration.is_negative())
}

/// In the largest unit of which there are at least two, such as `90m` or `3h`.
pub(crate) fn span(length: TimeDelta) -> String {
    let seconds = length.num_seconds().max(0);
    let units = [(86_400, 'd'), (3_600, 'h'), (60, 'm')];
    let fitting = units.into_iter().find(|(unit, _)| seconds >= 2 * unit);
    let (unit, letter) = fitting.unwrap_or((1, 's'));
    format!("{}{letter}", seconds / unit)
}
