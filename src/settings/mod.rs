//! Layer 9: the policy's settings, read and validated.

mod gate;
mod house_rules;
mod kinds;
mod policy;
#[cfg(feature = "reference")]
pub mod schema;
mod scopes;
mod spec;

use std::borrow::Cow;
use std::fmt;

use crate::base::problem::Problem;
use crate::describe::format::model::Description;
use crate::json::{self, Json, Member, Plan, typed};
use crate::kube::object::Object;
use crate::kube::request::GroupKind;
use crate::kube::resource::Resource;
use crate::outcome::policy::Policy;
use crate::outcome::rules::{Action, Rule};
pub use kinds::undescribed_kind;
use scopes::Scope;
use spec::SettingsSpec;

/// Validated settings. The default is what `{}` gives.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Settings {
    top_level: Policy,
    scopes: Vec<Scope>,
    declared_kinds: Vec<Description>,
    /// The words of `lookups` that name a declared kind, as `plural.group`.
    declared_lookups: Vec<String>,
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
        let declared_lookups = kinds::among_lookups(json.get("kinds"), &spec.lookups);
        let mut top_level = policy::top_level(&spec, &declared_lookups, &mut problems);
        top_level.is_gate = gate::is_gate(&spec, &top_level);
        let mut settings = Settings {
            scopes: scopes::read(spec.scopes, &top_level, &mut problems),
            declared_kinds: kinds::read(json.get("kinds"), only, &mut problems),
            declared_lookups,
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

    /// Whether approval or a freeze is in force anywhere.
    pub fn holds_changes(&self) -> bool {
        let of_scopes = self.scopes.iter().map(|scope| &scope.policy);
        of_scopes
            .chain([&self.top_level])
            .any(Policy::holds_changes)
    }

    /// The position of a scope with a freeze, if no freeze can reach a cluster-scoped object.
    pub fn freeze_for_namespaces_only(&self) -> Option<usize> {
        let is_frozen = |policy: &Policy| policy.freeze_message().is_some();
        let mut scopes = self.scopes.iter();
        let position = scopes.position(|scope| is_frozen(&scope.policy));
        position.filter(|_| !is_frozen(&self.top_level) && !is_frozen(&self.policy_in(Some(""))))
    }

    /// What holds for an object, as the cluster has it.
    pub(crate) fn policy_for(&self, stored: &Object<'_>) -> Cow<'_, Policy> {
        let holds = |scope: &Scope| Some(scope.holds(stored));
        scopes::policy(&self.top_level, &self.scopes, &holds)
    }

    /// What holds where only the object's namespace is known, or not even that: the strictest of
    /// the scopes that it could be in.
    pub(crate) fn policy_in(&self, namespace: Option<&str>) -> Cow<'_, Policy> {
        let may_hold = |scope: &Scope| scope.may_hold(namespace);
        scopes::policy(&self.top_level, &self.scopes, &may_hold)
    }

    /// Whether `lookups` names this declared kind.
    pub(crate) fn may_list(&self, kind: &Description) -> bool {
        let word = kinds::lookup_word(&kind.plural, &kind.group);
        self.declared_lookups.contains(&word)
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
