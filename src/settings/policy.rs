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
use crate::outcome::suspicions::Suspicion;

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
        problems.extend(set_rule(policy, id, value, at).err());
    }
}

/// `id` names a rule, or one check of `suspect-config`.
fn set_rule(policy: &mut Policy, id: &str, value: &Scalar, at: &str) -> Result<(), Problem> {
    let path = member_path(at, id);
    let unknown = |unknown| Problem::within(at, &path, unknown);
    if let Some(check) = Suspicion::from_id(id).transpose().map_err(unknown)? {
        policy.silenced.retain(|other| *other != check);
        if action_of(Rule::SuspectConfig, value, &path)? == Action::Off {
            policy.silenced.push(check);
        }
    } else {
        let rule = Rule::from_id(id).map_err(unknown)?;
        policy
            .actions
            .insert(0, (rule, action_of(rule, value, &path)?));
    }
    Ok(())
}

fn action_of(rule: Rule, value: &Scalar, path: &str) -> Result<Action, Problem> {
    let word = match value {
        // YAML 1.1 reads a bare `off` as false.
        Scalar::Flag(false) => "off",
        Scalar::Text(word) => word,
        _ => "",
    };
    if let Some(action) = rule.actions().iter().find(|action| action.as_str() == word) {
        return Ok(*action);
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
    Err(Problem::at(path, rest))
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
