//! A [`Report`](crate::Report) for people.

mod markdown;
mod text;

use std::borrow::Cow;

use poolwarden::{Action, Entry};

pub use markdown::markdown;
pub use text::text;

/// Spells out the characters that would move the cursor or reorder a line.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_hidden =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    if !text.contains(is_hidden) {
        return text.into();
    }
    text.chars()
        .map(|c| {
            if is_hidden(c) {
                c.escape_default().to_string()
            } else {
                c.to_string()
            }
        })
        .collect()
}

fn label(action: Action) -> &'static str {
    match action {
        Action::Deny => "denied",
        Action::Fix => "fixed",
        Action::Warn | Action::Off => "warning",
    }
}

fn effect(entry: &Entry) -> String {
    format!(
        "{}{}",
        entry.effect.as_str(),
        if entry.deferred { " (deferred)" } else { "" }
    )
}

fn count(entry: &Entry) -> String {
    entry
        .count
        .map_or_else(|| "unknown".into(), |count| count.to_string())
}
