//! The outcome of a review, and its wording for the API server.

use std::collections::BTreeSet;

use serde::Serialize;

use super::forecast::ForecastEntry;
use super::rules::{Action, Rule};
use crate::base::keys::APPROVE_ROLLOUT;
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
    #[serde(skip)]
    pub(crate) size_words: String,
}

impl Finding {
    /// The message without the size of its pool, so that one change to many pools reads the same.
    pub fn message_for_any_size(&self) -> String {
        self.message.replacen(&self.size_words, "", 1)
    }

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
    /// This change's own token, if it is large enough to need one. A scale-down needs more than
    /// this token, so set the whole annotation.
    pub approval_token: Option<String>,
    /// The whole value that `poolwarden.io/approve-rollout` should get for this change. It starts
    /// with that token, and keeps the earlier approvals.
    pub approval_annotation: Option<String>,
    /// How the write got past the gate, if that would have held it.
    pub passage: Option<Passage>,
}

/// How a write got past the gate.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Passage {
    /// The token that approved it.
    pub token: Option<String>,
    /// Who added that token, where that is known.
    pub approver: Option<String>,
    /// The rules that it passed only because the requester is exempt.
    pub bypassed: Vec<Rule>,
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
        in_one_line(&self.reasons().collect::<Vec<_>>())
    }

    /// All that an audit has against the object, in one message.
    pub(crate) fn complaints(&self) -> Option<String> {
        in_one_line(&self.spoken().collect::<Vec<_>>())
    }

    fn spoken(&self) -> impl Iterator<Item = &Finding> {
        let findings = self.findings.iter();
        findings.filter(|finding| finding.action != Action::Fix)
    }

    /// The warnings as `kubectl` shows them, within the API server's budget. They repeat the
    /// reasons for a denial, so that monitor mode shows those too.
    pub fn warnings(&self) -> Vec<String> {
        const LAST_LINE_CHARS: usize = 50;
        let mut room = limits::WARNINGS_CHARS - LAST_LINE_CHARS;
        let mut warnings = Vec::new();
        let mut seen = BTreeSet::new();
        let mut findings = self.spoken();
        while let Some(finding) = findings.next() {
            let lines: Vec<_> = (finding.lines().filter(|line| seen.insert(*line)))
                .flat_map(|line| as_warnings(finding.rule, line))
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

/// Whether it is to be copied as it is: a command, or the annotation that approves a change.
fn is_command(line: &str) -> bool {
    line.starts_with("kubectl ")
        || line
            .strip_prefix(APPROVE_ROLLOUT)
            .is_some_and(|rest| rest.starts_with('='))
}

/// People copy a command with what follows it, so that is a comment to the shell.
fn in_one_line(findings: &[&Finding]) -> Option<String> {
    let (shown, rest) = findings.split_at(findings.len().min(limits::DENIAL_REASONS));
    let (mut text, mut follows_command) = (String::new(), false);
    let mut append = |separator, line: &str| {
        text += match separator {
            _ if text.is_empty() => "",
            _ if follows_command && !is_command(line) => " # ",
            "; " if text.ends_with(':') => " ",
            separator => separator,
        };
        text += line;
        follows_command = is_command(line);
    };
    for finding in shown {
        append(
            " | ",
            &format!("[{}] {}", finding.rule.id(), finding.message),
        );
        finding.help.iter().for_each(|line| append("; ", line));
    }
    if let Some(next) = rest.first() {
        append(" | ", &and_more(next.rule, rest.len()));
    }
    (!text.is_empty()).then_some(text)
}

/// Text that is too long for one warning goes on in a second. A command stays whole: half of one
/// can do harm, and the API server cuts none while all warnings together fit its budget.
fn as_warnings(rule: Rule, line: &str) -> Vec<String> {
    let room = limits::WARNING_CHARS - "[] ".len() - rule.id().len();
    let word = |text: &str| format!("[{}] {text}", rule.id());
    if line.len() <= room {
        return vec![word(line)];
    }
    let overflow = line.char_indices().nth(room).filter(|_| !is_command(line));
    let Some((end, _)) = overflow else {
        return vec![word(line)];
    };
    let last_space = line.get(..end).and_then(|start| start.rfind(' '));
    // A path can be a single word that fills most of a warning.
    let last_space = last_space.filter(|space| *space > end / 2);
    let (start, rest) = line.split_at(last_space.unwrap_or(end));
    vec![word(start), word(&clip(rest.trim_start(), room))]
}

fn and_more(rule: Rule, count: usize) -> String {
    format!("[{}] and {count} more", rule.id())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn denied(reasons: &[&[&str]]) -> Verdict {
        let finding = |lines: &&[&str]| Finding {
            size_words: String::new(),
            rule: Rule::Rollout,
            action: Action::Deny,
            path: String::new(),
            message: lines[0].to_owned(),
            help: lines[1..].iter().map(|line| (*line).to_owned()).collect(),
        };
        Verdict {
            findings: reasons.iter().map(finding).collect(),
            ..Verdict::default()
        }
    }

    #[test]
    fn what_follows_a_command_is_a_command_or_a_comment() {
        let verdict = denied(&[
            &["one"],
            &["run:", "kubectl a", "kubectl b", "or wait"],
            &["run:", "kubectl c"],
            &["four"],
        ]);
        assert_eq!(
            verdict.denial().unwrap(),
            "[rollout] one | [rollout] run: kubectl a; kubectl b # or wait | [rollout] run: kubectl c # [rollout] four"
        );
    }

    #[test]
    fn a_long_command_stays_whole_and_long_text_goes_on() {
        let (text, command) = ("wörd ".repeat(60) + "end", "kubectl ".repeat(40) + "end");
        let warnings = denied(&[&[&text, &command]]).warnings();
        let lines: Vec<_> = warnings
            .iter()
            .map(|it| it.trim_start_matches("[rollout] "))
            .collect();
        assert_eq!(lines[..2].join(" "), text);
        assert!(warnings[0].chars().count() <= limits::WARNING_CHARS);
        assert_eq!(lines[2..], [command]);
    }
}
