//! A misspelt name, and what was probably meant.

use std::fmt;

use crate::base::text::{clip, without_controls};

/// Up to this many edits, a name counts as a typo of another.
const TYPO_EDITS: usize = 3;

/// A name that is not among the valid ones. It displays with the nearest of those, or with
/// all of them if none is near.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct UnknownName {
    what: &'static str,
    given: String,
    nearest: Option<String>,
    valid: String,
}

impl UnknownName {
    pub(crate) fn new(what: &'static str, given: &str, valid: &[&str]) -> Self {
        let given = without_controls(clip(given, 40).into_owned());
        let near = valid.iter().filter(|name| is_near(&given, name));
        let nearest = near.min_by_key(|name| strsim::levenshtein(&given, name));
        UnknownName {
            what,
            nearest: nearest.map(|name| (*name).to_owned()),
            given,
            valid: valid.join(", "),
        }
    }

    /// For a value, which could be anything: it is repeated only if it is plainly a typo.
    pub(crate) fn of_value(what: &'static str, given: &str, valid: &[&str]) -> Self {
        let mut unknown = Self::new(what, given, valid);
        let is_typo = |name: &String| strsim::levenshtein(&unknown.given, name) <= TYPO_EDITS;
        if !unknown.nearest.as_ref().is_some_and(is_typo) {
            unknown.given.clear();
        }
        unknown
    }

    pub(crate) fn has_suggestion(&self) -> bool {
        self.nearest.is_some()
    }
}

fn is_near(given: &str, name: &str) -> bool {
    let (given, name) = (given.to_ascii_lowercase(), name.to_ascii_lowercase());
    let shorter = given.len().min(name.len());
    let is_abridged = shorter >= 3 && (name.starts_with(&given) || given.starts_with(&name));
    is_abridged || strsim::levenshtein(&given, &name) <= TYPO_EDITS.min(shorter / 2)
}

impl fmt::Display for UnknownName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "unknown {}", self.what)?;
        if !self.given.is_empty() {
            write!(formatter, " \"{}\"", self.given)?;
        }
        match &self.nearest {
            Some(nearest) => write!(formatter, "; did you mean \"{nearest}\"?"),
            None if self.valid.is_empty() => write!(formatter, "; none is defined"),
            None => write!(formatter, "; the valid ones are {}", self.valid),
        }
    }
}

impl std::error::Error for UnknownName {}
