//! What an update does to the listener and to the runners.

use super::VERSION_LABEL;
use crate::engine::{Certainty, Effect, Input, Pool, Unit};
use crate::object::{Object, Write};
use crate::systems::arc_pod::{decoded, respelled};

pub const LISTENER: &str = "listener";
pub const RUNNERS: &str = "runners";

/// What a field reaches in ARC's releases, where each one also restarts the listener.
#[derive(Clone, Copy, PartialEq)]
enum Released {
    Runners,
    /// The runners keep the old value until something else replaces them.
    RunnersLater,
    ListenerOnly,
}

/// What it reaches in the unreleased controller.
#[derive(Clone, Copy, PartialEq)]
enum Unreleased {
    Both,
    /// The listener restarts only if some runner is pending or running.
    Runners,
    ListenerOnly,
    Neither,
}

const FIELDS: &[(&str, Released, Unreleased)] = &[
    ("spec.template", Released::Runners, Unreleased::Runners),
    (
        "spec.githubConfigSecret",
        Released::Runners,
        Unreleased::Both,
    ),
    ("spec.githubConfigUrl", Released::Runners, Unreleased::Both),
    ("spec.githubServerTLS", Released::Runners, Unreleased::Both),
    ("spec.proxy", Released::Runners, Unreleased::Both),
    (
        "spec.runnerGroup",
        Released::Runners,
        Unreleased::ListenerOnly,
    ),
    (
        "spec.runnerScaleSetName",
        Released::Runners,
        Unreleased::Neither,
    ),
    ("spec.vaultConfig", Released::RunnersLater, Unreleased::Both),
    (
        "spec.ephemeralRunnerConfigSecretMetadata",
        Released::RunnersLater,
        Unreleased::Runners,
    ),
    (
        "spec.ephemeralRunnerMetadata",
        Released::RunnersLater,
        Unreleased::Neither,
    ),
    (
        "spec.ephemeralRunnerSetMetadata",
        Released::RunnersLater,
        Unreleased::Neither,
    ),
    (
        "spec.runnerScaleSetLabels",
        Released::ListenerOnly,
        Unreleased::Neither,
    ),
    (
        "spec.minRunners",
        Released::ListenerOnly,
        Unreleased::ListenerOnly,
    ),
    (
        "spec.maxRunners",
        Released::ListenerOnly,
        Unreleased::ListenerOnly,
    ),
    (
        "spec.autoscalingListener",
        Released::ListenerOnly,
        Unreleased::ListenerOnly,
    ),
    (
        "spec.listenerConfigSecretMetadata",
        Released::ListenerOnly,
        Unreleased::ListenerOnly,
    ),
    (
        "spec.listenerMetrics",
        Released::ListenerOnly,
        Unreleased::ListenerOnly,
    ),
    (
        "spec.listenerRoleBindingMetadata",
        Released::ListenerOnly,
        Unreleased::ListenerOnly,
    ),
    (
        "spec.listenerRoleMetadata",
        Released::ListenerOnly,
        Unreleased::ListenerOnly,
    ),
    (
        "spec.listenerServiceAccountMetadata",
        Released::ListenerOnly,
        Unreleased::ListenerOnly,
    ),
    (
        "spec.listenerTemplate",
        Released::ListenerOnly,
        Unreleased::ListenerOnly,
    ),
];

/// The controller writes these labels itself, and does not compare the version's.
const INERT_LABELS: &[&str] = &[
    VERSION_LABEL,
    "actions.github.com/enterprise",
    "actions.github.com/organization",
    "actions.github.com/repository",
];

/// The unreleased controller's chart calls itself 0.14.2, but it leaves this annotation.
fn is_unreleased(write: Write<'_, '_>) -> bool {
    write
        .old
        .is_some_and(|old| old.annotation("actions.github.com/integrity-hash").is_set())
}

pub fn runner_count(set: &Object<'_>) -> Option<u64> {
    set.at("spec.maxRunners")
        .count()
        .max(set.at("status.currentRunners").count())
}

pub fn describe<'a>(set: &Object<'a>, write: Write<'_, 'a>) -> Vec<Pool<'a>> {
    let is_unreleased = is_unreleased(write);
    let has_runners = set.at("status.currentRunners").count() > Some(0);
    let (mut listener, mut runners) = (Vec::with_capacity(12), Vec::with_capacity(12));
    let (spec, new_spec, old_spec) = (
        set.spec(),
        write.new.spec(),
        write.old.unwrap_or(write.new).spec(),
    );
    let is_edited = old_spec != new_spec;
    for &(path, released, unreleased) in FIELDS {
        let key = path.get("spec.".len()..).unwrap_or_default();
        if new_spec.get(key).is_null() && (!is_edited || old_spec.get(key).is_null()) {
            continue;
        }
        let mut input = decoded(Input::new(path, spec.get(key)));
        if matches!(key, "minRunners" | "maxRunners") {
            input = input.printable();
        }
        if is_unreleased && key == "minRunners" {
            // Its listener cannot tell 0 from absent.
            input = input.weighed(|old, new| {
                (old.int().unwrap_or(0) != new.int().unwrap_or(0)).then_some(Certainty::Will)
            });
        }
        let (restart, runner_effect) = match (is_unreleased, released, unreleased) {
            (false, Released::Runners, _) | (true, _, Unreleased::Both) => {
                (Some(Certainty::Will), Some(Effect::Replace))
            }
            (false, Released::RunnersLater, _) => (Some(Certainty::Will), Some(Effect::NewOnly)),
            (false, Released::ListenerOnly, _) | (true, _, Unreleased::ListenerOnly) => {
                (Some(Certainty::Will), None)
            }
            (true, _, Unreleased::Runners) if has_runners => {
                (Some(Certainty::Likely), Some(Effect::Replace))
            }
            (true, _, Unreleased::Runners) => (Some(Certainty::May), Some(Effect::Replace)),
            (true, _, Unreleased::Neither) => (None, None),
        };
        let for_listener = input.clone().causes(
            restart.map(|_| Effect::Restart),
            restart.unwrap_or(Certainty::May),
        );
        let for_runners = input.causes(runner_effect, Certainty::Will);
        listener.push(for_listener.hashed(true));
        runners.push(for_runners.hashed(released == Released::Runners));
    }
    // Without a difference in the spec, only the approval token could use the twins, and it is
    // not needed then.
    if is_edited {
        for inputs in [&mut listener, &mut runners] {
            let twins: Vec<_> = inputs.iter().map(respelled).collect();
            inputs.extend(twins);
        }
    }

    let restarts_if = |condition: bool| condition.then_some(Effect::Restart);
    let values_hash = set.annotation("actions.github.com/values-hash");
    let values_hash = Input::new(
        r#"metadata.annotations["actions.github.com/values-hash"]"#,
        values_hash,
    );
    listener.push(
        values_hash
            .causes(restarts_if(!is_unreleased), Certainty::Will)
            .hashed(true),
    );
    let labels = Input::new("metadata.labels", set.metadata().get("labels"));
    let labels = labels.normalised(|labels| labels.without(INERT_LABELS).unless_empty());
    listener.push(labels.causes(restarts_if(is_unreleased), Certainty::Likely));

    let mut listener = Pool::new(LISTENER, Unit::Listener, Some(1), listener);
    if write.new.at("spec.minRunners").count() > Some(0) {
        listener = listener.note(Effect::Restart, if is_unreleased {
            "no new job is taken while the listener is down, and a change of the runners waits until none is left: warm runners (minRunners) can stall it"
        } else {
            "with the controller flag --update-strategy=eventual, no new listener starts while runners are up: warm runners (minRunners) can stall the set until you delete them"
        });
    }
    let runners = Pool::new(RUNNERS, Unit::Runners, runner_count(set), runners)
        .note(Effect::Replace, "idle and pending runners are replaced at once, and busy ones finish their job; no new job is taken while the listener restarts")
        .note(Effect::NewOnly, "even new runners keep the old value, until a change such as one of spec.template replaces them all");
    vec![listener, runners]
}
