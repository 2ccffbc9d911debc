//! What a pool's own settings can have wrong.

use super::pod;
use super::rendering::Docker;
use super::selectors::{self, Owner};
use crate::checks::faults::Faults;
use crate::checks::pod::fields;
use crate::checks::pod::part::Part;
use crate::json::Json;
use crate::json::path::member_path;
use crate::kube::object::Object;
use crate::outcome::config_checks::ConfigCheck;
use crate::outcome::rules::Rule;
use crate::systems::arc_start::{hook_pod_name, too_long_for_hook};

const RUNNER_FINALIZER: &str = "runner.actions.summerwind.dev";
const GROUP: &str = "actions.summerwind.dev";
const RUNNER_SPEC: &str = "spec.template.spec";
const LABEL_VALUE_CHARS: usize = 63;
/// A StatefulSet's name adds 6 characters, and its revision hash up to 11.
const SAFE_SET_NAME_CHARS: usize = LABEL_VALUE_CHARS - 17;

pub fn deployment(object: &Object<'_>) -> Faults {
    let mut faults = Faults::default();
    name_length(object, &mut faults);
    pool(object, Owner::Deployment, &mut faults);
    pod::check_runner(object, RUNNER_SPEC, &mut faults);
    if !Docker::of(object.at(RUNNER_SPEC)).is_possible {
        hook_pod_name(object, "-abcde-".len(), too_long_for_hook!(46), &mut faults);
    }
    faults
}

pub fn replica_set(object: &Object<'_>) -> Faults {
    let mut faults = Faults::default();
    pool(object, Owner::ReplicaSet, &mut faults);
    // The pod of an owned object is judged where a person writes it.
    if !object.is_controlled_from(GROUP) {
        pod::check_runner(object, RUNNER_SPEC, &mut faults);
        if !Docker::of(object.at(RUNNER_SPEC)).is_possible {
            hook_pod_name(object, "-".len(), too_long_for_hook!(52), &mut faults);
        }
    }
    faults
}

pub fn runner_set(object: &Object<'_>) -> Faults {
    let mut faults = Faults::default();
    name_length(object, &mut faults);
    if (SAFE_SET_NAME_CHARS + 1..=LABEL_VALUE_CHARS).contains(&object.name().len()) {
        faults.add(ConfigCheck::RunnerSetName, "metadata.name", "has over 46 characters, so its pods' controller-revision-hash label can overflow and no pod is made; shorten it");
    }
    pool(object, Owner::RunnerSet, &mut faults);
    pod::check_runner_set(object, &mut faults);

    // ARC's own webhook makes these two checks for the other kinds, but has none for this one.
    let spec = object.spec();
    let targets = ["enterprise", "organization", "repository"].into_iter();
    if targets
        .filter(|target| !spec.get(target).text().is_empty())
        .count()
        != 1
    {
        faults.add(Rule::GithubTarget, "spec", "must set exactly one of enterprise, organization and repository, or no runner can register");
    }
    let modes = spec.at("workVolumeClaimTemplate.accessModes").items();
    let is_writable = |mode: &Json<'_>| matches!(mode.text(), "ReadWriteOnce" | "ReadWriteMany");
    if spec.get("containerMode").text() == "kubernetes"
        && (modes.is_empty() || !modes.iter().all(is_writable))
    {
        faults.add(Rule::RunnerTemplate, "spec.workVolumeClaimTemplate.accessModes", "must list only ReadWriteOnce or ReadWriteMany, at least one, since containerMode is kubernetes");
    }
    if Docker::of(spec).lacks_volume {
        faults.add(ConfigCheck::SidecarVolume, "spec.volumeSizeLimit", "is 0 while the Docker sidecar needs that volume, so ARC makes no runner; raise or remove it");
    }
    faults
}

pub fn runner(object: &Object<'_>) -> Faults {
    let mut faults = Faults::default();
    unowned_finalizers(
        "metadata.finalizers",
        object,
        Some(RUNNER_FINALIZER),
        &mut faults,
    );
    if !object.is_controlled_from(GROUP) {
        pod::check_runner(object, "spec", &mut faults);
    }
    faults
}

fn name_length(object: &Object<'_>, faults: &mut Faults) {
    if object.name().len() > LABEL_VALUE_CHARS {
        faults.add(Rule::NameTooLong, "metadata.name", "has over 63 characters and so cannot be a label value: ARC can create no runner; shorten it");
    }
}

fn pool(object: &Object<'_>, owner: Owner, faults: &mut Faults) {
    selectors::check(object, owner, faults);
    unowned_finalizers("metadata.finalizers", object, None, faults);
    let makes_runners = owner != Owner::RunnerSet;
    let removed_by_arc = makes_runners.then_some(RUNNER_FINALIZER);
    unowned_finalizers(
        "spec.template.metadata.finalizers",
        object,
        removed_by_arc,
        faults,
    );

    let written = Part::of(object.view(), "spec.template.metadata");
    written.test(fields::METADATA, faults);
    let metadata = written.value;
    for (key, _) in metadata.get("annotations").members() {
        if key.starts_with("actions-runner/unregistration-") {
            let path = member_path("spec.template.metadata.annotations", key);
            faults.add(
                Rule::RunnerTemplate,
                &path,
                "makes ARC remove each runner as soon as it exists; remove it",
            );
        }
    }
    if makes_runners && !metadata.name().is_empty() {
        faults.add(
            ConfigCheck::TemplateName,
            "spec.template.metadata.name",
            "is copied to every Runner, so only one can exist; remove it",
        );
    }
}

pub fn unowned_finalizers(
    path: &str,
    object: &Object<'_>,
    removed_by_arc: Option<&str>,
    faults: &mut Faults,
) {
    for name in object.at(path).items().iter().map(Json::text) {
        if !matches!(name, "foregroundDeletion" | "orphan") && Some(name) != removed_by_arc {
            faults.add(
                Rule::FinalizerUnowned,
                &format!("{path}[{name}]"),
                "is never removed by ARC, so deletion hangs unless another controller removes it",
            );
        }
    }
}
