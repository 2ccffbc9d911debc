//! What a check has to say. The pipeline decides what becomes of it.

use super::config_checks::{ConfigCheck, Topic};
use super::rules::Rule;
use crate::base::text::clip;

/// Leaves room in a warning for the words after the path.
const PATH_CHARS: usize = 120;

/// How a note acts, unless its rule is off or the request is exempt.
#[derive(Clone, Copy, PartialEq)]
pub enum Level {
    /// As the settings say for its rule.
    Configured,
    Warn,
    Deny,
    /// It tells of an edit that was made.
    Fixed,
}

#[derive(Clone, PartialEq)]
pub struct Note {
    pub rule: Rule,
    pub check: Option<ConfigCheck>,
    pub level: Level,
    pub path: String,
    pub message: String,
    pub help: Vec<String>,
    /// The words of the message that give the size of a pool, if any.
    pub size_words: String,
    /// Several checks of one request can come to this note, and it is said once.
    pub is_said_once: bool,
}

impl Note {
    pub fn new(topic: impl Into<Topic>, path: &str, message: impl Into<String>) -> Self {
        let Topic { rule, check } = topic.into();
        Note {
            rule,
            check,
            level: Level::Configured,
            path: path.to_owned(),
            message: message.into(),
            help: Vec::new(),
            size_words: String::new(),
            is_said_once: false,
        }
    }

    /// A note whose message begins with the path.
    pub fn at(topic: impl Into<Topic>, path: &str, rest: &str) -> Self {
        Note::new(topic, path, format!("{} {rest}", clip(path, PATH_CHARS)))
    }

    pub fn with_level(self, level: Level) -> Self {
        Note { level, ..self }
    }

    /// Only warns, whatever else the rule can do.
    pub fn warning(self) -> Self {
        self.with_level(Level::Warn)
    }

    pub fn said_once(self) -> Self {
        Note {
            is_said_once: true,
            ..self
        }
    }

    /// Adds lines on consequences, and on what to do.
    pub fn with_help(mut self, lines: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.help.extend(lines.into_iter().map(Into::into));
        self
    }
}
