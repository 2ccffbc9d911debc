//! Layer 9: the policy's settings, read and validated.

mod gate;
mod house_rules;
mod kinds;
mod policy;
#[cfg(feature = "reference")]
pub mod schema;
mod scopes;
mod spec;

use std::fmt;

use crate::base::problem::Problem;
use crate::describe::format::model::Description;
use crate::json::{self, Json, Member, Plan, typed};
use crate::kube::object::Object;
use crate::kube::request::GroupKind;
use crate::kube::resource::Resource;
use crate::outcome::policy::Policy;
use crate::outcome::rules::{Action, Rule};
use scopes::Scope;
use spec::SettingsSpec;

/// Validated settings. The default is what `{}` gives.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Settings {
    top_level: Policy,
    scopes: Vec<Scope>,
    declared_kinds: Vec<Description>,
}

/// Everything that is wrong with some settings.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct InvalidSettings(Vec<Problem>);

impl Settings {
    /// Reads and validates settings.
    ///
    /// ```
    /// let error = poolwarden::Settings::parse(r#"{"rules": {"rolout": "off"}}"#).unwrap_err();
    /// assert_eq!(error.to_string(), r#"rules: unknown rule "rolout"; did you mean "rollout"?"#);
    /// ```
    pub fn parse(text: &str) -> Result<Self, InvalidSettings> {
        let invalid = |error| InvalidSettings(vec![Problem::at("", format!("are {error}"))]);
        match Self::read(&json::parse(text, Plan::Tree).map_err(invalid)?, None) {
            (settings, None) => Ok(settings),
            (_, Some(invalid)) => Err(invalid),
        }
    }

    /// The settings or, if they are invalid, a stand-in: the defaults, with the gate shut if one
    /// was asked for. Kubewarden sends them with each request, which needs at most one of the
    /// declared kinds, so `only` can name that one.
    pub(crate) fn read(
        json: &Json<'_>,
        only: Option<GroupKind<'_>>,
    ) -> (Self, Option<InvalidSettings>) {
        if json.is_null() {
            return (Settings::default(), None);
        }
        let mut problems = Vec::new();
        // Each declared kind is read on its own, below.
        let is_read_here = |(key, value): &&Member<'_>| key != "kinds" || value.items().is_empty();
        let rest = match json {
            Json::Map(members) => Json::Map(members.iter().filter(is_read_here).cloned().collect()),
            _ => json.clone(),
        };
        let spec: SettingsSpec = typed::read(&rest, "", &mut problems).unwrap_or_default();
        let mut top_level = policy::top_level(&spec, &mut problems);
        top_level.is_gate = gate::is_gate(&spec, &top_level);
        let mut settings = Settings {
            scopes: scopes::read(spec.scopes, &top_level, &mut problems),
            declared_kinds: kinds::read(json.get("kinds"), only, &mut problems),
            top_level,
        };
        if problems.is_empty() {
            return (settings, None);
        }
        settings.scopes.clear();
        settings.top_level = Policy {
            min_affected: gate::is_anywhere("approval", json).then_some(1),
            freeze: gate::is_anywhere("freeze", json).then(String::new),
            is_gate: settings.top_level.is_gate,
            ..Policy::default()
        };
        (settings, Some(InvalidSettings(problems)))
    }

    /// What the rule does outside the scopes.
    pub fn action(&self, rule: Rule) -> Action {
        self.top_level.action(rule)
    }

    /// From how many affected members a change outside the scopes needs approval, if ever.
    pub fn min_affected(&self) -> Option<u64> {
        self.top_level.approval_threshold()
    }

    /// The kinds that may be read from the cluster.
    pub fn lookups(&self) -> &[Resource] {
        &self.top_level.lookups
    }

    /// The same settings with other lookups.
    #[must_use]
    pub fn with_lookups(&self, lookups: &[Resource]) -> Self {
        let mut settings = self.clone();
        let of_scopes = settings.scopes.iter_mut().map(|scope| &mut scope.policy);
        for policy in of_scopes.chain([&mut settings.top_level]) {
            policy.lookups = lookups.to_vec();
        }
        settings
    }

    /// What holds for an object, as the cluster has it.
    pub(crate) fn policy_for(&self, stored: &Object<'_>) -> &Policy {
        let scope = self.scopes.iter().find(|scope| scope.holds(stored));
        scope.map_or(&self.top_level, |scope| &scope.policy)
    }

    /// What holds for a request whose object is unknown: it could be in any scope.
    pub(crate) fn strictest_policy(&self) -> &Policy {
        let mut policies = self.scopes.iter().map(|scope| &scope.policy);
        let denies = |policy: &&Policy| {
            let has = |rule| policy.action(rule) == Action::Deny;
            (policy.min_affected.is_some() && has(Rule::RolloutApproval))
                || (policy.freeze.is_some() && has(Rule::Freeze))
        };
        policies.find(denies).unwrap_or(&self.top_level)
    }

    pub(crate) fn declared_kinds(&self) -> &[Description] {
        &self.declared_kinds
    }
}

impl InvalidSettings {
    /// Each thing that is wrong, with its place.
    pub fn problems(&self) -> &[Problem] {
        &self.0
    }
}

impl fmt::Display for InvalidSettings {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let messages: Vec<_> = self
            .0
            .iter()
            .map(|problem| problem.message.as_str())
            .collect();
        formatter.write_str(&messages.join(" | "))
    }
}

impl std::error::Error for InvalidSettings {}
