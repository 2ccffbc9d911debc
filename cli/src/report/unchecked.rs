//! What was not judged, and why.

use serde::Serialize;

/// Something that no verdict covers, or a doubt about the input as a whole.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Unchecked {
    /// The sort of gap, for programs.
    pub cause: Cause,
    /// What it is, such as `HelmRelease ci/linux` or `values file`.
    pub what: String,
    /// The file that holds it; empty if it is about no one file.
    pub file: String,
    /// Where it begins, unless the whole file is meant.
    pub line: Option<usize>,
    /// Why it was not judged.
    pub reason: String,
    /// A command that would judge it, if there is one.
    pub command: Option<String>,
}

/// Why something is [`Unchecked`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    /// A release, an overlay or a values file, whose objects exist only once it is rendered.
    NotRendered,
    /// It may hold a pool and it changed, but rendering it failed.
    RenderFailed,
    /// It was judged without something that only the cluster has, or that is never run.
    PartlyRendered,
    /// It looks like a guarded object, but the policy would not take it for one.
    Lookalike,
    /// The policy cannot read it.
    Malformed,
    /// No policy in the settings selects it.
    NoPolicy,
    /// The old objects, the settings or the context hold nothing.
    EmptyInput,
    /// The same object is there twice.
    Duplicate,
    /// It counts as new, although an old object may be meant.
    Unpaired,
    /// The verdict rests on something that the cluster did not show.
    Unreadable,
}

impl Unchecked {
    /// About a whole file, or about no file if `file` is empty.
    pub(crate) fn new(
        cause: Cause,
        what: impl Into<String>,
        file: &str,
        reason: impl Into<String>,
    ) -> Self {
        Self {
            cause,
            what: what.into(),
            file: file.into(),
            line: None,
            reason: reason.into(),
            command: None,
        }
    }

    pub(crate) fn with_command(self, command: impl Into<String>) -> Self {
        Self {
            command: Some(command.into()),
            ..self
        }
    }

    /// `file:line`, `file` or nothing.
    pub fn place(&self) -> String {
        match self.line {
            Some(line) => format!("{}:{line}", self.file),
            None => self.file.clone(),
        }
    }
}
