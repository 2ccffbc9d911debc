//! The policy's settings, as a file has them.

use poolwarden::{Problem, Settings};

use super::source::{InputError, Source};
use crate::yaml::Node;

/// The settings at `written`, or each of their problems at its line. Null stands for the defaults.
pub(crate) fn read(source: &Source, written: &Node) -> Result<Settings, Vec<InputError>> {
    if written.is_null() {
        return Ok(Settings::default());
    }
    Settings::parse(&written.to_value().to_string()).map_err(|invalid| {
        let place = |it: &Problem| source.error_at(written.locate(&it.path), &it.message);
        invalid.problems().iter().map(place).collect()
    })
}

/// As [`read`], with all the problems in one error.
pub(crate) fn parse(source: &Source, written: &Node) -> Result<Settings, InputError> {
    read(source, written).map_err(|problems| in_one(source, problems))
}

/// One error that stands at the first problem's line, and gives the lines of the others.
pub(crate) fn in_one(source: &Source, problems: Vec<InputError>) -> InputError {
    let joined = problems.into_iter().reduce(|mut all, next| {
        all.cause += &format!("; line {}: {}", next.line.unwrap_or(1), next.cause);
        all
    });
    joined.unwrap_or_else(|| source.error_at(0, "the settings are invalid"))
}
