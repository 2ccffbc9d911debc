//! Validates a team's own finalizers and pod defaults.

use k8s_openapi::api::core::v1::Toleration;

use super::spec::{DefaultsSpec, FinalizersSpec};
use crate::base::limits;
use crate::base::problem::Problem;
use crate::json::path::{item_path, member_path};
use crate::kube::selector::{is_key, is_value};
use crate::outcome::policy::Policy;

pub fn set_finalizers(
    policy: &mut Policy,
    spec: &FinalizersSpec,
    at: &str,
    problems: &mut Vec<Problem>,
) {
    for (key, names, target) in [
        ("required", &spec.required, &mut policy.required_finalizers),
        ("known", &spec.known, &mut policy.known_finalizers),
    ] {
        let (Some(names), at) = (names, member_path(at, key)) else {
            continue;
        };
        problems.extend(past_limit(names.len(), &at));
        target.clear();
        for (position, name) in names.iter().enumerate().take(limits::HOUSE_RULES) {
            // The API server would refuse every new pool over such a name.
            if !(is_key(name) && name.contains('/')) {
                let rest = "must be a finalizer's name with a domain, such as example.com/billing";
                problems.push(Problem::at(&item_path(&at, position), rest));
            } else if !target.contains(name) {
                target.push(name.clone());
            }
        }
    }
}

pub fn set_defaults(
    policy: &mut Policy,
    spec: &DefaultsSpec,
    at: &str,
    problems: &mut Vec<Problem>,
) {
    if let Some(labels) = &spec.node_selector {
        let at = member_path(at, "nodeSelector");
        problems.extend(past_limit(labels.len(), &at));
        let invalid = labels
            .iter()
            .filter(|(key, value)| !is_key(key) || !is_value(value));
        problems.extend(
            invalid.map(|(key, _)| Problem::at(&member_path(&at, key), "must be a valid label")),
        );
        policy.pod_defaults.node_selector = labels.clone().into_iter().collect();
    }
    if let Some(tolerations) = &spec.tolerations {
        let at = member_path(at, "tolerations");
        problems.extend(past_limit(tolerations.len(), &at));
        for (position, toleration) in tolerations.iter().enumerate() {
            problems
                .extend(flaw(toleration).map(|rest| Problem::at(&item_path(&at, position), rest)));
        }
        policy.pod_defaults.tolerations = serde_json::to_string(tolerations).unwrap_or_default();
    }
}

fn past_limit(entries: usize, at: &str) -> Option<Problem> {
    let limit = limits::HOUSE_RULES;
    (entries > limit).then(|| Problem::at(at, format!("is past the limit of {limit} entries")))
}

/// Why the API server would refuse every pod that has this toleration.
fn flaw(toleration: &Toleration) -> Option<&'static str> {
    let Toleration {
        key,
        operator,
        value,
        effect,
        toleration_seconds,
    } = toleration;
    let [key, operator, value, effect] =
        [key, operator, value, effect].map(|it| it.as_deref().unwrap_or_default());
    Some(match operator {
        _ if !key.is_empty() && !is_key(key) => "has a key that is not a valid label key",
        "Exists" if !value.is_empty() => "must have no value with the operator Exists",
        "" | "Equal" if key.is_empty() => "needs a key, or the operator Exists",
        _ if !matches!(operator, "" | "Equal" | "Exists") => "needs the operator Equal or Exists",
        _ if !is_value(value) => "has a value that is not a valid label value",
        _ if !matches!(effect, "" | "NoSchedule" | "PreferNoSchedule" | "NoExecute") => {
            "needs the effect NoSchedule, PreferNoSchedule or NoExecute, or none"
        }
        _ if toleration_seconds.is_some() && effect != "NoExecute" => {
            "needs the effect NoExecute for tolerationSeconds"
        }
        _ => return None,
    })
}
