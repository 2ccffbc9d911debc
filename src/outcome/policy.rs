//! The settings that hold for one request. Checks never see the settings themselves.

use super::rules::{Action, Rule};
use super::suspicions::Suspicion;
use crate::kube::identity;
use crate::kube::resource::Resource;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Policy {
    /// The first entry for a rule counts.
    pub actions: Vec<(Rule, Action)>,
    /// The checks of `suspect-config` that are off.
    pub silenced: Vec<Suspicion>,
    pub min_affected: Option<u64>,
    pub lookups: Vec<Resource>,
    pub exempt_users: Vec<String>,
    /// Whether this is the fail-closed gate, whose webhook may not mutate.
    pub is_gate: bool,
}

impl Policy {
    pub fn action(&self, rule: Rule) -> Action {
        if self.is_gate && !rule.runs_in_gate() {
            return Action::Off;
        }
        let chosen = self.actions.iter().find(|(other, _)| *other == rule);
        chosen.map_or(rule.default_action(), |(_, action)| *action)
    }

    pub fn is_on(&self, rule: Rule) -> bool {
        self.action(rule) != Action::Off
    }

    pub fn fixes(&self, rule: Rule) -> bool {
        self.action(rule) == Action::Fix
    }

    /// From how many affected members a change needs approval, if ever.
    pub fn approval_threshold(&self) -> Option<u64> {
        self.min_affected
            .filter(|_| self.is_on(Rule::RolloutApproval))
    }

    pub fn exempts(&self, username: &str) -> bool {
        let mut patterns = self.exempt_users.iter();
        patterns.any(|pattern| identity::matches(pattern, username))
    }
}
