//! Turns the keys of the top level, or of a scope, into a [`Policy`].

use std::collections::BTreeMap;

use super::house_rules;
use super::spec::{
    ApprovalSpec, DefaultsSpec, FinalizersSpec, FreezeSpec, IdentitiesSpec, ScopeSpec, SettingsSpec,
};
use crate::base::problem::Problem;
use crate::base::unknown_name::UnknownName;
use crate::describe::format::written::{Scalar, ShortOrLong};
use crate::json::path::{item_path, member_path};
use crate::kube::identity::is_pattern;
use crate::kube::resource::Resource;
use crate::outcome::config_checks::ConfigCheck;
use crate::outcome::policy::{Identities, Policy};
use crate::outcome::rules::{Action, Rule};

const DEFAULT_MIN_AFFECTED: u64 = 10;

/// The keys that the top level and a scope have in common.
struct Keys<'s> {
    rules: &'s BTreeMap<String, Scalar>,
    approval: Option<&'s ApprovalSpec>,
    exempt_users: Option<&'s [String]>,
    exempt_groups: Option<&'s [String]>,
    freeze: Option<&'s FreezeSpec>,
    finalizers: &'s FinalizersSpec,
    defaults: &'s DefaultsSpec,
}

/// serde's `flatten` would share them, but cannot refuse an unknown key.
macro_rules! keys_of {
    ($spec:ident) => {
        Keys {
            rules: &$spec.rules,
            approval: $spec.approval.as_ref(),
            exempt_users: $spec.exempt_users.as_deref(),
            exempt_groups: $spec.exempt_groups.as_deref(),
            freeze: $spec.freeze.as_ref(),
            finalizers: &$spec.finalizers,
            defaults: &$spec.defaults,
        }
    };
}

/// `declared` are the words of `lookups` that name a declared kind.
pub fn top_level(spec: &SettingsSpec, declared: &[String], problems: &mut Vec<Problem>) -> Policy {
    let mut policy = overridden(Policy::default(), &keys_of!(spec), "", problems);
    for (position, word) in spec.lookups.iter().enumerate() {
        match Resource::from_word(word) {
            Ok(resource) => policy.lookups.push(resource),
            Err(_) if declared.contains(word) => {}
            Err(unknown) => problems.push(Problem::within(
                "lookups",
                &item_path("lookups", position),
                unknown,
            )),
        }
    }
    policy
}

pub fn of_scope(
    spec: &ScopeSpec,
    top_level: &Policy,
    at: &str,
    problems: &mut Vec<Problem>,
) -> Policy {
    overridden(top_level.clone(), &keys_of!(spec), at, problems)
}

fn overridden(
    mut policy: Policy,
    keys: &Keys<'_>,
    at: &str,
    problems: &mut Vec<Problem>,
) -> Policy {
    let key = |key| member_path(at, key);
    set_rules(&mut policy, keys.rules, &key("rules"), problems);
    if let Some(approval) = keys.approval {
        set_approval(&mut policy, approval, &key("approval"), problems);
    }
    if let Some(users) = keys.exempt_users {
        check_patterns(users, "a username", &key("exemptUsers"), problems);
        policy.exempt.users = users.to_vec();
    }
    if let Some(groups) = keys.exempt_groups {
        check_patterns(groups, "a group", &key("exemptGroups"), problems);
        policy.exempt.groups = groups.to_vec();
    }
    match keys.freeze {
        Some(ShortOrLong::Short(is_frozen)) => policy.freeze = is_frozen.then(String::new),
        Some(ShortOrLong::Long(freeze)) => policy.freeze = Some(freeze.message.trim().to_owned()),
        None => {}
    }
    house_rules::set_finalizers(&mut policy, keys.finalizers, &key("finalizers"), problems);
    house_rules::set_defaults(&mut policy, keys.defaults, &key("defaults"), problems);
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
    if let Some(check) = ConfigCheck::from_id(id).transpose().map_err(unknown)? {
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

fn set_approval(policy: &mut Policy, spec: &ApprovalSpec, at: &str, problems: &mut Vec<Problem>) {
    let key = |key| member_path(at, key);
    policy.min_affected = match spec.min_affected {
        Some(count) => u64::try_from(count).ok().filter(|count| *count > 0),
        None => policy.min_affected.or(Some(DEFAULT_MIN_AFFECTED)),
    };
    if policy.min_affected.is_none() {
        problems.push(Problem::at(&key("minAffected"), "must be 1 or more"));
    }
    if let Some(covers) = &spec.covers {
        let rest = "is empty; to ask for no approval, set rules.rollout-approval to off";
        problems.extend(covers.is_empty().then(|| Problem::at(&key("covers"), rest)));
        policy.covered = Some(covers.clone());
    }
    if let Some(IdentitiesSpec { users, groups }) = &spec.approvers {
        let at = key("approvers");
        check_patterns(users, "a username", &member_path(&at, "users"), problems);
        check_patterns(groups, "a group", &member_path(&at, "groups"), problems);
        if users.is_empty() && groups.is_empty() {
            problems.push(Problem::at(
                &at,
                "names nobody, so nothing could be approved; for anyone, write users: [\"*\"]",
            ));
        }
        policy.approvers = Some(Identities {
            users: users.clone(),
            groups: groups.clone(),
        });
    }
    policy.needs_second_person = spec.second_person.unwrap_or(policy.needs_second_person);
}
