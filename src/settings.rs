//! The policy's settings and their validation.

use std::fmt;

use crate::json::{self, Json, Plan, Shape};
use crate::lookup::Resource;
use crate::rules::{Action, Rule};
use crate::{UnknownName, identity};

const KEYS: [&str; 4] = ["rules", "approval", "lookups", "exemptUsers"];
const SHAPE: Shape = Shape::Fields(&[
    ("rules", Shape::MAP),
    ("approval", Shape::Fields(&[("minAffected", Shape::Int)])),
    ("lookups", Shape::TEXTS),
    ("exemptUsers", Shape::TEXTS),
]);

/// Validated settings. The default is what `{}` gives.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Settings {
    actions: Vec<(Rule, Action)>,
    min_affected: Option<u64>,
    lookups: Vec<Resource>,
    exempt_users: Vec<String>,
}

/// Everything that is wrong with some settings.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct InvalidSettings(Vec<String>);

impl Settings {
    /// Reads and validates settings.
    ///
    /// ```
    /// let error = poolwarden::Settings::parse(r#"{"rules": {"rolout": "off"}}"#).unwrap_err();
    /// assert_eq!(error.to_string(), r#"rules: unknown rule "rolout"; did you mean "rollout"?"#);
    /// ```
    pub fn parse(text: &str) -> Result<Self, InvalidSettings> {
        let settings = json::parse(text, Plan::Tree);
        let invalid = |error| InvalidSettings(vec![format!("settings are {error}")]);
        Self::from_json(&settings.map_err(invalid)?)
    }

    pub(crate) fn from_json(json: &Json<'_>) -> Result<Self, InvalidSettings> {
        if let Err(misfit) = SHAPE.check(json) {
            let path = misfit.path.strip_prefix('.').unwrap_or("settings");
            return Err(InvalidSettings(vec![format!("{path} {}", misfit.problem)]));
        }
        let mut settings = Settings::default();
        let mut problems: Vec<String> = unknown_keys(json, &KEYS)
            .map(|key| key.to_string())
            .collect();
        for (id, action) in json.get("rules").members() {
            match rule_action(id, action) {
                Ok(pair) => settings.actions.push(pair),
                Err(problem) => problems.push(problem),
            }
        }
        let approval = json.get("approval");
        problems
            .extend(unknown_keys(approval, &["minAffected"]).map(|key| format!("approval: {key}")));
        settings.min_affected = approval
            .get("minAffected")
            .count()
            .filter(|count| *count > 0);
        if approval.is_set() && settings.min_affected.is_none() {
            problems.push("approval.minAffected must be 1 or more".to_owned());
        }
        for word in json.get("lookups").items() {
            match Resource::from_plural(word.text()) {
                Ok(resource) => settings.lookups.push(resource),
                Err(unknown) => problems.push(format!("lookups: {unknown}")),
            }
        }
        for (index, pattern) in json.get("exemptUsers").items().iter().enumerate() {
            let pattern = pattern.text();
            if pattern.is_empty() || pattern.strip_suffix('*').unwrap_or(pattern).contains('*') {
                problems.push(format!(
                    "exemptUsers[{index}] must be a username, with * only at its end"
                ));
            }
            settings.exempt_users.push(pattern.to_owned());
        }
        if problems.is_empty() {
            Ok(settings)
        } else {
            Err(InvalidSettings(problems))
        }
    }

    /// Stands in for invalid settings: the defaults, with the gate shut if one was asked for.
    pub(crate) fn fallback(invalid: &Json<'_>) -> Self {
        Settings {
            min_affected: invalid.get("approval").is_set().then_some(1),
            ..Settings::default()
        }
    }

    /// What the rule does under these settings.
    pub fn action(&self, rule: Rule) -> Action {
        let chosen = self.actions.iter().find(|(other, _)| *other == rule);
        chosen.map_or(rule.default_action(), |(_, action)| *action)
    }

    /// From how many affected members a change needs approval, if ever.
    pub fn min_affected(&self) -> Option<u64> {
        let is_on = self.action(Rule::RolloutApproval) != Action::Off;
        self.min_affected.filter(|_| is_on)
    }

    /// The kinds that may be read from the cluster.
    pub fn lookups(&self) -> &[Resource] {
        &self.lookups
    }

    /// The same settings with other lookups.
    #[must_use]
    pub fn with_lookups(&self, lookups: &[Resource]) -> Self {
        Settings {
            lookups: lookups.to_vec(),
            ..self.clone()
        }
    }

    pub(crate) fn exempts(&self, username: &str) -> bool {
        let mut patterns = self.exempt_users.iter();
        patterns.any(|pattern| identity::matches(pattern, username))
    }
}

fn unknown_keys<'m>(
    map: &'m Json<'_>,
    valid: &'static [&'static str],
) -> impl Iterator<Item = UnknownName> + 'm {
    let keys = map.members().iter().map(|(key, _)| key.as_ref());
    keys.filter(|key| !valid.contains(key))
        .map(|key| UnknownName::new("key", key, valid))
}

fn rule_action(id: &str, value: &Json<'_>) -> Result<(Rule, Action), String> {
    let rule = Rule::from_id(id).map_err(|unknown| format!("rules: {unknown}"))?;
    // YAML 1.1 reads a bare `off` as false.
    let word = if *value == Json::Flag(false) {
        "off"
    } else {
        value.text()
    };
    if let Some(action) = rule.actions().iter().find(|action| action.as_str() == word) {
        return Ok((rule, *action));
    }
    let valid: Vec<_> = rule
        .actions()
        .iter()
        .map(|action| action.as_str())
        .collect();
    let mut problem = format!("rules.{id} must be one of {}", valid.join(", "));
    if !word.is_empty() && !matches!(word, "warn" | "deny" | "fix") {
        problem += &format!(": {}", UnknownName::of_value("action", word, &valid));
    }
    Err(problem)
}

impl fmt::Display for InvalidSettings {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.join(" | "))
    }
}

impl std::error::Error for InvalidSettings {}
