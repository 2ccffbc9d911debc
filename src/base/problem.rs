//! What is wrong with the settings, and where.

use std::fmt;

use crate::base::text::{clip, without_controls};

const PATH_CHARS: usize = 200;

/// One thing that is wrong with the settings. It quotes no value, which could be a secret.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// The key or item at fault, such as `scopes[0].approval.minAffected`. Empty for the whole.
    pub path: String,
    /// A sentence that says where and what.
    pub message: String,
}

impl Problem {
    /// `rest` continues the path, as in "must be a list".
    pub(crate) fn at(path: &str, rest: impl fmt::Display) -> Self {
        let subject = if path.is_empty() { "settings" } else { path };
        Problem::new(path, format!("{} {rest}", clip(subject, PATH_CHARS)))
    }

    /// For a sentence of its own about something within `parent`.
    pub(crate) fn within(parent: &str, path: &str, sentence: impl fmt::Display) -> Self {
        let separator = if parent.is_empty() { "" } else { ": " };
        let parent = clip(parent, PATH_CHARS);
        Problem::new(path, format!("{parent}{separator}{sentence}"))
    }

    fn new(path: &str, message: String) -> Self {
        Problem {
            path: path.to_owned(),
            message: without_controls(message),
        }
    }
}
