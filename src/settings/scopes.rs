//! Other settings for some namespaces or labels.

use std::borrow::Cow;

use super::policy;
use super::spec::ScopeSpec;
use crate::base::limits;
use crate::base::problem::Problem;
use crate::json::path::{item_path, member_path};
use crate::kube::identity;
use crate::kube::object::Object;
use crate::kube::selector::{Requirement, typed_terms};
use crate::outcome::forecast::Cover;
use crate::outcome::policy::Policy;
use crate::outcome::rules::{Action, Rule};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Scope {
    /// Patterns, of which one must match. `None` for any namespace.
    namespaces: Option<Vec<String>>,
    selector: Vec<Requirement>,
    /// The top level, with what the scope overrides.
    pub policy: Policy,
    /// The rules and the keys of the gate that it sets itself.
    named: Vec<String>,
}

impl Scope {
    pub fn holds(&self, object: &Object<'_>) -> bool {
        self.reaches(object.namespace()) && self.selector.iter().all(|term| term.selects(object))
    }

    /// The same for an object whose labels are not known, nor perhaps its namespace.
    pub fn may_hold(&self, namespace: Option<&str>) -> Option<bool> {
        let reaches = self.reaches(namespace?);
        (!reaches || self.selector.is_empty()).then_some(reaches)
    }

    /// The namespace of a cluster-scoped object is empty.
    pub fn reaches(&self, namespace: &str) -> bool {
        let matches = |pattern: &String| identity::matches(pattern, namespace);
        let patterns = self.namespaces.as_ref();
        patterns.is_none_or(|patterns| patterns.iter().any(matches))
    }
}

pub fn read(specs: Vec<ScopeSpec>, top_level: &Policy, problems: &mut Vec<Problem>) -> Vec<Scope> {
    if specs.len() > limits::SCOPES {
        problems.push(Problem::at(
            "scopes",
            format!("is past the limit of {} entries", limits::SCOPES),
        ));
        return Vec::new();
    }
    let specs = specs.into_iter().enumerate();
    let scope = |(position, spec)| scope(spec, top_level, &item_path("scopes", position), problems);
    specs.map(scope).collect()
}

fn scope(spec: ScopeSpec, top_level: &Policy, at: &str, problems: &mut Vec<Problem>) -> Scope {
    let policy = policy::of_scope(&spec, top_level, at, problems);
    let named = named_keys(&spec);
    let namespaces_at = member_path(at, "namespaces");
    match spec.namespaces.as_deref() {
        None if spec.selector.is_none() => {
            problems.push(Problem::at(at, "needs namespaces or a selector"))
        }
        None => {}
        Some([]) => problems.push(Problem::at(
            &namespaces_at,
            "is empty, so the scope would match nothing",
        )),
        Some(patterns) => policy::check_patterns(patterns, "a namespace", &namespaces_at, problems),
    }
    let mut selector = Vec::new();
    for term in typed_terms(spec.selector.unwrap_or_default()) {
        match term {
            Ok(term) => selector.push(term),
            Err(bad) => problems.push(Problem::at(
                &bad.path(&member_path(at, "selector")),
                bad.problem,
            )),
        }
    }
    Scope {
        namespaces: spec.namespaces,
        selector,
        policy,
        named,
    }
}

/// What holds for an object, given whether each scope matches it. `None` is for not known.
///
/// The first scope that matches decides. Those after it can only add protection, in the keys that
/// no earlier one names, so that no scope switches off another's freeze or approval by accident.
pub fn policy<'s>(
    top_level: &'s Policy,
    scopes: &'s [Scope],
    matches: &dyn Fn(&Scope) -> Option<bool>,
) -> Cow<'s, Policy> {
    let (mut policy, mut named, mut possible) = (None, Vec::new(), Vec::new());
    for scope in scopes {
        match (matches(scope), &mut policy) {
            (Some(false), _) => continue,
            (None, _) => {
                possible.push((scope, named.len()));
                continue;
            }
            (Some(true), None) => policy = Some(Cow::Borrowed(&scope.policy)),
            (Some(true), Some(policy)) => tighten(policy.to_mut(), &scope.policy, &named),
        }
        named.extend(scope.named.iter().map(String::as_str));
    }
    let mut policy = policy.unwrap_or(Cow::Borrowed(top_level));
    for (scope, earlier) in possible {
        let named = named.get(..earlier).unwrap_or_default();
        tighten(policy.to_mut(), &scope.policy, named);
    }
    policy
}

/// Takes the stricter of two policies, in each key that can deny and is not among `named`.
fn tighten(policy: &mut Policy, other: &Policy, named: &[&str]) {
    let is_open = |key| !named.contains(&key);
    for rule in Rule::ALL.iter().filter(|rule| is_open(rule.id())) {
        if other.action(*rule) == Action::Deny && policy.action(*rule) != Action::Deny {
            policy.actions.insert(0, (*rule, Action::Deny));
        }
    }
    if is_open("freeze") && policy.freeze.is_none() {
        policy.freeze.clone_from(&other.freeze);
    }
    if is_open("minAffected") {
        let thresholds = policy.min_affected.into_iter().chain(other.min_affected);
        policy.min_affected = thresholds.min();
    }
    if is_open("covers") {
        let mut covers = Vec::from_iter(Cover::OF_UPDATES.into_iter().chain([Cover::Delete]));
        covers.retain(|cover| policy.covers(*cover) || other.covers(*cover));
        policy.covered = Some(covers);
    }
    if is_open("approvers") && other.approvers.is_some() {
        policy.approvers.clone_from(&other.approvers);
    }
    policy.needs_second_person |= is_open("secondPerson") && other.needs_second_person;
    if is_open("exemptUsers") {
        policy.exempt.users = in_both(&policy.exempt.users, &other.exempt.users);
    }
    if is_open("exemptGroups") {
        policy.exempt.groups = in_both(&policy.exempt.groups, &other.exempt.groups);
    }
}

/// The patterns for the names that both lists match.
fn in_both(one: &[String], other: &[String]) -> Vec<String> {
    let mut both = Vec::new();
    for (patterns, wider) in [(one, other), (other, one)] {
        for pattern in patterns {
            let is_within = wider.iter().any(|wide| identity::matches(wide, pattern));
            if is_within && !both.contains(pattern) {
                both.push(pattern.clone());
            }
        }
    }
    both
}

fn named_keys(spec: &ScopeSpec) -> Vec<String> {
    let approval = spec.approval.as_ref();
    let keys = [
        ("freeze", spec.freeze.is_some()),
        ("exemptUsers", spec.exempt_users.is_some()),
        ("exemptGroups", spec.exempt_groups.is_some()),
        (
            "minAffected",
            approval.is_some_and(|it| it.min_affected.is_some()),
        ),
        ("covers", approval.is_some_and(|it| it.covers.is_some())),
        (
            "approvers",
            approval.is_some_and(|it| it.approvers.is_some()),
        ),
        (
            "secondPerson",
            approval.is_some_and(|it| it.second_person.is_some()),
        ),
    ];
    let named = keys.into_iter().filter(|(_, is_named)| *is_named);
    let named = named.map(|(key, _)| key.to_owned());
    named.chain(spec.rules.keys().cloned()).collect()
}
