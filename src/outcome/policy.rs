//! The settings that hold for one request. Checks never see the settings themselves.

use super::config_checks::ConfigCheck;
use super::forecast::Cover;
use super::rules::{Action, Rule};
use crate::kube::identity;
use crate::kube::request::Request;
use crate::kube::resource::Resource;

/// Everything that takes members away. A restart does not.
const DEFAULT_COVERS: [Cover; 4] = [
    Cover::Rollout,
    Cover::ScaleDown,
    Cover::Hibernate,
    Cover::Delete,
];

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Policy {
    /// The first entry for a rule counts.
    pub actions: Vec<(Rule, Action)>,
    /// The checks of `suspect-config` that are off.
    pub silenced: Vec<ConfigCheck>,
    pub min_affected: Option<u64>,
    /// `None` stands for [`DEFAULT_COVERS`].
    pub covered: Option<Vec<Cover>>,
    /// `None` lets anyone add a token.
    pub approvers: Option<Identities>,
    pub needs_second_person: bool,
    /// The message of a freeze, which may be empty.
    pub freeze: Option<String>,
    pub lookups: Vec<Resource>,
    pub exempt: Identities,
    pub required_finalizers: Vec<String>,
    pub known_finalizers: Vec<String>,
    pub pod_defaults: PodDefaults,
    /// Whether this is the fail-closed gate, whose webhook may not mutate.
    pub is_gate: bool,
}

/// Patterns, in which a trailing `*` stands for any rest.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Identities {
    pub users: Vec<String>,
    pub groups: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct PodDefaults {
    pub node_selector: Vec<(String, String)>,
    /// A list as JSON, or nothing.
    pub tolerations: String,
}

impl Identities {
    pub fn include(&self, request: &Request<'_>) -> bool {
        let fits = |patterns: &[String], name| {
            patterns
                .iter()
                .any(|pattern| identity::matches(pattern, name))
        };
        let mut groups = request.at("userInfo.groups").items().iter();
        fits(&self.users, request.username())
            || groups.any(|group| fits(&self.groups, group.text()))
    }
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

    pub fn runs(&self, check: ConfigCheck) -> bool {
        self.is_on(Rule::SuspectConfig) && !self.silenced.contains(&check)
    }

    pub fn fixes(&self, rule: Rule) -> bool {
        self.action(rule) == Action::Fix
    }

    /// From how many affected members a change needs approval, if ever.
    pub fn approval_threshold(&self) -> Option<u64> {
        self.min_affected
            .filter(|_| self.is_on(Rule::RolloutApproval))
    }

    pub fn freeze_message(&self) -> Option<&str> {
        self.freeze.as_deref().filter(|_| self.is_on(Rule::Freeze))
    }

    /// Whether anything has to wait, for approval or for the end of a freeze.
    pub fn holds_changes(&self) -> bool {
        self.approval_threshold().is_some() || self.freeze_message().is_some()
    }

    pub fn covers(&self, cover: Cover) -> bool {
        self.covered
            .as_deref()
            .unwrap_or(&DEFAULT_COVERS)
            .contains(&cover)
    }

    /// Whether it matters who added a token.
    pub fn restricts_tokens(&self) -> bool {
        self.approval_threshold().is_some()
            && (self.needs_second_person || self.approvers.is_some())
    }

    pub fn may_approve(&self, request: &Request<'_>) -> bool {
        self.approvers
            .as_ref()
            .is_none_or(|approvers| approvers.include(request))
    }

    /// Those that the settings name, each once.
    pub fn house_finalizers(&self) -> impl Iterator<Item = &String> {
        let only_known = self
            .known_finalizers
            .iter()
            .filter(|name| !self.required_finalizers.contains(name));
        self.required_finalizers.iter().chain(only_known)
    }
}
