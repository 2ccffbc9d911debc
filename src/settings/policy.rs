//! Turns the keys of the top level, or of a scope, into a [`Policy`].

use std::collections::BTreeMap;

use super::spec::{ApprovalSpec, ScopeSpec, SettingsSpec};
use crate::base::problem::Problem;
use crate::base::unknown_name::UnknownName;
use crate::describe::format::written::Scalar;
use crate::json::path::{item_path, member_path};
use crate::kube::identity::is_pattern;
use crate::kube::resource::Resource;
use crate::outcome::policy::Policy;
use crate::outcome::rules::{Action, Rule};

pub fn top_level(spec: &SettingsSpec, problems: &mut Vec<Problem>) -> Policy {
    let mut policy = Policy::default();
    set_rules(&mut policy, &spec.rules, "rules", problems);
    set_approval(&mut policy, spec.approval.as_ref(), "approval", problems);
    for (position, word) in spec.lookups.iter().enumerate() {
        match Resource::from_word(word) {
            Ok(resource) => policy.lookups.push(resource),
            Err(unknown) => problems.push(Problem::within(
                "lookups",
                &item_path("lookups", position),
                unknown,
            )),
        }
    }
    check_patterns(&spec.exempt_users, "a username", "exemptUsers", problems);
    policy.exempt_users.clone_from(&spec.exempt_users);
    policy
}

pub fn of_scope(
    spec: &ScopeSpec,
    top_level: &Policy,
    at: &str,
    problems: &mut Vec<Problem>,
) -> Policy {
    let mut policy = top_level.clone();
    set_rules(
        &mut policy,
        &spec.rules,
        &member_path(at, "rules"),
        problems,
    );
    set_approval(
        &mut policy,
        spec.approval.as_ref(),
        &member_path(at, "approval"),
        problems,
    );
    policy
}

pub fn check_patterns(patterns: &[String], what: &str, at: &str, problems: &mut Vec<Problem>) {
    for (position, pattern) in patterns.iter().enumerate() {
        if !is_pattern(pattern) {
            let rest = format!("must be {what}, with * only at its end");
            problems.push(Problem::at(&item_path(at, position), rest));
        }
    }
}

fn set_rules(
    policy: &mut Policy,
    rules: &BTreeMap<String, Scalar>,
    at: &str,
    problems: &mut Vec<Problem>,
) {
    for (id, value) in rules {
        match rule_action(id, value, at) {
            Ok(chosen) => policy.actions.insert(0, chosen),
            Err(problem) => problems.push(problem),
        }
    }
}

fn rule_action(id: &str, value: &Scalar, at: &str) -> Result<(Rule, Action), Problem> {
    let rule =
        Rule::from_id(id).map_err(|unknown| Problem::within(at, &member_path(at, id), unknown))?;
    let word = match value {
        // YAML 1.1 reads a bare `off` as false.
        Scalar::Flag(false) => "off",
        Scalar::Text(word) => word,
        _ => "",
    };
    if let Some(action) = rule.actions().iter().find(|action| action.as_str() == word) {
        return Ok((rule, *action));
    }
    let valid: Vec<_> = rule
        .actions()
        .iter()
        .map(|action| action.as_str())
        .collect();
    let mut rest = format!("must be one of {}", valid.join(", "));
    let unknown = UnknownName::of_value("action", word, &valid);
    if unknown.has_suggestion() {
        rest += &format!(": {unknown}");
    }
    Err(Problem::at(&member_path(at, id), rest))
}

fn set_approval(
    policy: &mut Policy,
    spec: Option<&ApprovalSpec>,
    at: &str,
    problems: &mut Vec<Problem>,
) {
    let Some(spec) = spec else { return };
    if let Some(count) = spec.min_affected {
        policy.min_affected = u64::try_from(count).ok().filter(|count| *count > 0);
    }
    if policy.min_affected.is_none() {
        problems.push(Problem::at(
            &member_path(at, "minAffected"),
            "must be 1 or more",
        ));
    }
}
