//! Gathers notes, and decides in one place what becomes of each.

use crate::base::text::without_controls;
use crate::outcome::note::{Level, Note};
use crate::outcome::policy::Policy;
use crate::outcome::rules::{Action, Rule};
use crate::outcome::verdict::Finding;

pub struct Report<'p> {
    policy: &'p Policy,
    /// While set, what would deny only warns.
    pub is_lenient: bool,
    findings: Vec<Finding>,
}

impl<'p> Report<'p> {
    pub fn new(policy: &'p Policy) -> Self {
        Report {
            policy,
            is_lenient: false,
            findings: Vec::new(),
        }
    }

    pub fn add(&mut self, mut note: Note) {
        if let Some(check) = note.check {
            if self.policy.silenced.contains(&check) {
                return;
            }
            note.message += &format!(" ({})", check.id());
        }
        let action = match (self.policy.action(note.rule), note.level) {
            (Action::Off, _) => return,
            (configured, Level::Configured) => configured,
            (_, Level::Warn) => Action::Warn,
            (_, Level::Deny) => Action::Deny,
            (_, Level::Fixed) => Action::Fix,
        };
        let finding = Finding {
            rule: note.rule,
            action: if self.is_lenient {
                action.min(Action::Warn)
            } else {
                action
            },
            path: note.path,
            message: without_controls(note.message),
            help: note.help.into_iter().map(without_controls).collect(),
            size_words: note.size_words,
        };
        if !(note.is_said_once && self.findings.contains(&finding)) {
            self.findings.push(finding);
        }
    }

    /// Adds what has been decided under another object's policy.
    pub fn add_finding(&mut self, finding: Finding) {
        if !self.findings.contains(&finding) {
            self.findings.push(finding);
        }
    }

    pub fn add_all(&mut self, notes: impl IntoIterator<Item = Note>) {
        notes.into_iter().for_each(|note| self.add(note));
    }

    pub fn denies(&self) -> bool {
        self.findings
            .iter()
            .any(|finding| finding.action == Action::Deny)
    }

    /// Appends lines to the help of the last denial.
    pub fn add_to_denial(&mut self, lines: Vec<String>) {
        if let Some(denial) = self
            .findings
            .iter_mut()
            .rfind(|finding| finding.action == Action::Deny)
        {
            denial.help.extend(lines.into_iter().map(without_controls));
        }
    }

    /// Denials, then the forecast, then other warnings, then fixes.
    pub fn into_findings(self) -> Vec<Finding> {
        let mut ranks: [Vec<Finding>; 4] = Default::default();
        let [denials, forecast, warnings, fixes] = &mut ranks;
        for finding in self.findings {
            match (finding.action, finding.rule) {
                (Action::Deny, _) => denials.push(finding),
                (Action::Warn, Rule::Rollout | Rule::RolloutApproval | Rule::Freeze) => {
                    forecast.push(finding)
                }
                (Action::Warn, _) => warnings.push(finding),
                _ => fixes.push(finding),
            }
        }
        ranks.into_iter().flatten().collect()
    }
}
