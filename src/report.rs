//! Gathers findings, and decides in one place what becomes of each.

use std::collections::BTreeSet;

use crate::object::{Object, Write};
use crate::text::{clip, without_controls};
use crate::{Action, Finding, Rule, Settings};

/// Leaves room in a warning for the words after the path.
const PATH_CHARS: usize = 120;

pub struct Report<'s> {
    settings: &'s Settings,
    /// While set, what would deny only warns.
    pub is_lenient: bool,
    findings: Vec<Finding>,
}

impl<'s> Report<'s> {
    pub fn new(settings: &'s Settings) -> Self {
        Report {
            settings,
            is_lenient: false,
            findings: Vec::new(),
        }
    }

    pub fn is_on(&self, rule: Rule) -> bool {
        self.settings.action(rule) != Action::Off
    }

    pub fn has(&self, rule: Rule) -> bool {
        self.findings.iter().any(|finding| finding.rule == rule)
    }

    pub fn fixes(&self, rule: Rule) -> bool {
        self.settings.action(rule) == Action::Fix
    }

    /// Reports with the action that the settings give the rule.
    pub fn add(&mut self, rule: Rule, path: &str, message: &str) -> Help<'_> {
        self.add_as(self.settings.action(rule), rule, path, message)
    }

    /// Like [`Report::add`], for a message that begins with the path.
    pub fn add_at(&mut self, rule: Rule, path: &str, rest: &str) -> Help<'_> {
        self.add(rule, path, &starting_with(path, rest))
    }

    /// Warns, whatever else the rule can do.
    pub fn warn(&mut self, rule: Rule, path: &str, message: &str) -> Help<'_> {
        self.add_as(Action::Warn, rule, path, message)
    }

    /// Like [`Report::warn`], for a message that begins with the path.
    pub fn warn_at(&mut self, rule: Rule, path: &str, rest: &str) -> Help<'_> {
        self.warn(rule, path, &starting_with(path, rest))
    }

    pub fn add_as(&mut self, action: Action, rule: Rule, path: &str, message: &str) -> Help<'_> {
        if !self.is_on(rule) {
            return Help(None);
        }
        self.findings.push(Finding {
            rule,
            action: if self.is_lenient {
                action.min(Action::Warn)
            } else {
                action
            },
            path: path.to_owned(),
            message: without_controls(message.to_owned()),
            help: Vec::new(),
        });
        Help(self.findings.last_mut())
    }

    /// Reports the new object's faults. One that the old object had only warns, so that a
    /// faulty object can still be scaled, mended in steps and deleted.
    pub fn add_faults(&mut self, write: Write<'_, '_>, find: fn(&Object<'_>, &mut Faults)) {
        let faults_of = |object| {
            let mut faults = Faults(Vec::new());
            find(object, &mut faults);
            faults.0
        };
        let faults = faults_of(write.new);
        let old = write.old.filter(|_| !faults.is_empty());
        let old_faults = old.map(faults_of).unwrap_or_default();
        let mut known = BTreeSet::new();
        known.extend(old_faults.iter().map(|fault| fault.identity.as_str()));
        for fault in &faults {
            if known.contains(fault.identity.as_str()) {
                self.warn_at(fault.rule, &fault.path, fault.text);
            } else {
                self.add_at(fault.rule, &fault.path, fault.text);
            }
        }
    }

    /// Denials, then the forecast, then other warnings, then fixes.
    pub fn into_findings(self) -> Vec<Finding> {
        let mut ranks: [Vec<Finding>; 4] = Default::default();
        let [denials, forecast, warnings, fixes] = &mut ranks;
        for finding in self.findings {
            match (finding.action, finding.rule) {
                (Action::Deny, _) => denials.push(finding),
                (Action::Warn, Rule::Rollout | Rule::RolloutApproval) => forecast.push(finding),
                (Action::Warn, _) => warnings.push(finding),
                _ => fixes.push(finding),
            }
        }
        ranks.into_iter().flatten().collect()
    }
}

fn starting_with(path: &str, rest: &str) -> String {
    format!("{} {rest}", clip(path, PATH_CHARS))
}

/// Adds lines to the finding that was just reported.
pub struct Help<'r>(Option<&'r mut Finding>);

impl Help<'_> {
    pub fn help(&mut self, line: &str) -> &mut Self {
        if let Some(finding) = &mut self.0 {
            finding.help.push(without_controls(line.to_owned()));
        }
        self
    }
}

struct Fault {
    rule: Rule,
    path: String,
    text: &'static str,
    identity: String,
}

/// What is wrong with one object, seen alone.
pub struct Faults(Vec<Fault>);

impl Faults {
    /// `text` continues the path. It is fixed, so that it can hold no value from the object.
    pub fn add(&mut self, rule: Rule, path: &str, text: &'static str) {
        self.0.push(Fault {
            rule,
            path: path.to_owned(),
            text,
            identity: format!("{path} {text}"),
        });
    }
}
