//! Tells the fail-closed gate's settings from those of the main policy.

use super::spec::SettingsSpec;
use crate::json::Json;
use crate::outcome::policy::Policy;
use crate::outcome::rules::{Action, Rule};

/// Gates from before the setting `gate` list these as `off`. A later rule would run there, and if
/// it mutated, Kubewarden would refuse the write. **This list never changes.**
const OFF_IN_FIRST_GATES: [Rule; 23] = [
    Rule::Rollout,
    Rule::RolloutHash,
    Rule::SelectorDefault,
    Rule::SelectorMismatch,
    Rule::SelectorBroad,
    Rule::FinalizerMissing,
    Rule::CleanupList,
    Rule::FinalizerRemoved,
    Rule::FinalizerUnowned,
    Rule::CredentialsChanged,
    Rule::CredentialsInvalid,
    Rule::NameTooLong,
    Rule::ScaleBounds,
    Rule::RunnerTemplate,
    Rule::GithubTarget,
    Rule::AutoscalerConfig,
    Rule::VersionLabel,
    Rule::InPlaceImmutable,
    Rule::MissingReference,
    Rule::DroppedAnnotation,
    Rule::ScaleToZero,
    Rule::SuspectConfig,
    Rule::MalformedObject,
];

/// Settings that name a later rule, or have rules by scope, were written with this release in mind.
pub fn is_gate(spec: &SettingsSpec, top_level: &Policy) -> bool {
    let is_first =
        |rule: &Rule| *rule == Rule::RolloutApproval || OFF_IN_FIRST_GATES.contains(rule);
    spec.gate.unwrap_or_else(|| {
        OFF_IN_FIRST_GATES
            .iter()
            .all(|rule| top_level.action(*rule) == Action::Off)
            && top_level.actions.iter().all(|(rule, _)| is_first(rule))
            && spec.scopes.iter().all(|scope| scope.rules.is_empty())
    })
}

/// Whether settings, valid or not, turn this key on at any depth. Under `rules`, `freeze` is a rule.
pub fn is_anywhere(key: &str, settings: &Json<'_>) -> bool {
    let members = settings
        .members()
        .iter()
        .filter(|(name, _)| name != "rules" || key == "approval");
    let mut children = members.map(|(_, value)| value).chain(settings.items());
    !matches!(settings.get(key), Json::Null | Json::Flag(false))
        || children.any(|child| is_anywhere(key, child))
}
