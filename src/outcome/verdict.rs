//! The outcome of a review, and its wording for the API server.

use std::collections::BTreeSet;

use serde::Serialize;

use super::forecast::ForecastEntry;
use super::rules::{Action, Rule};
use crate::base::limits;
use crate::base::text::clip;

/// One thing that a rule found.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The rule.
    pub rule: Rule,
    /// What was done about it.
    pub action: Action,
    /// The field that it is about, or empty.
    pub path: String,
    /// What happens.
    pub message: String,
    /// Further lines: consequences, and what to do.
    pub help: Vec<String>,
}

impl Finding {
    fn lines(&self) -> impl Iterator<Item = &str> {
        [&self.message]
            .into_iter()
            .chain(&self.help)
            .map(String::as_str)
    }
}

/// What the policy makes of a request.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// Worst first.
    pub findings: Vec<Finding>,
    /// One entry for each affected pool.
    pub forecast: Vec<ForecastEntry>,
    /// The whole object as JSON, if it is admitted with changes.
    pub mutated: Option<String>,
    /// The value that `poolwarden.io/rollout-hash` has for this object.
    pub rollout_hash: Option<String>,
    /// The token that approves this change, if it is large enough to need one.
    pub approval_token: Option<String>,
}

impl Verdict {
    /// Whether the write is admitted.
    pub fn allowed(&self) -> bool {
        self.reasons().next().is_none()
    }

    fn reasons(&self) -> impl Iterator<Item = &Finding> {
        self.findings
            .iter()
            .filter(|finding| finding.action == Action::Deny)
    }

    /// All reasons for a denial, in one message.
    pub fn denial(&self) -> Option<String> {
        let word = |finding: &Finding| {
            let start = format!("[{}] {}", finding.rule.id(), finding.message);
            finding.help.iter().fold(start, |text, line| {
                let separator = if text.ends_with(':') { " " } else { "; " };
                text + separator + line
            })
        };
        let mut reasons = self.reasons();
        let mut parts: Vec<_> = reasons
            .by_ref()
            .take(limits::DENIAL_REASONS)
            .map(word)
            .collect();
        if let Some(next) = reasons.next() {
            parts.push(and_more(next.rule, 1 + reasons.count()));
        }
        (!parts.is_empty()).then(|| parts.join(" | "))
    }

    /// The warnings as `kubectl` shows them, within the API server's budget. They repeat the
    /// reasons for a denial, so that monitor mode shows those too.
    pub fn warnings(&self) -> Vec<String> {
        const LAST_LINE_CHARS: usize = 50;
        let mut room = limits::WARNINGS_CHARS - LAST_LINE_CHARS;
        let mut warnings = Vec::new();
        let mut seen = BTreeSet::new();
        let mut findings = self
            .findings
            .iter()
            .filter(|finding| finding.action != Action::Fix);
        while let Some(finding) = findings.next() {
            let word = |line| format!("[{}] {line}", finding.rule.id());
            let lines: Vec<_> = (finding.lines().filter(|line| seen.insert(*line)))
                .map(|line| clip(&word(line), limits::WARNING_CHARS).into_owned())
                .collect();
            let Some(rest) = room.checked_sub(lines.iter().map(String::len).sum()) else {
                warnings.push(and_more(finding.rule, 1 + findings.count()));
                break;
            };
            room = rest;
            warnings.extend(lines);
        }
        warnings
    }
}

fn and_more(rule: Rule, count: usize) -> String {
    format!("[{}] and {count} more", rule.id())
}
