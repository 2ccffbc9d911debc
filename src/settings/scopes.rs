//! Other settings for some namespaces or labels.

use super::policy;
use super::spec::ScopeSpec;
use crate::base::limits;
use crate::base::problem::Problem;
use crate::json::path::{item_path, member_path};
use crate::kube::identity;
use crate::kube::object::Object;
use crate::kube::selector::{Requirement, typed_terms};
use crate::outcome::policy::Policy;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Scope {
    /// Patterns, of which one must match. `None` for any namespace.
    namespaces: Option<Vec<String>>,
    selector: Vec<Requirement>,
    pub policy: Policy,
}

impl Scope {
    pub fn holds(&self, object: &Object<'_>) -> bool {
        let matches = |pattern: &String| identity::matches(pattern, object.namespace());
        self.namespaces
            .as_ref()
            .is_none_or(|patterns| patterns.iter().any(matches))
            && self.selector.iter().all(|term| term.selects(object))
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
    }
}
