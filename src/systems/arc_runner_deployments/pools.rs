//! What replaces the runners of each kind.

use super::rendering::Docker;
use super::{TEMPLATE_HASH, selectors};
use crate::engine::{Certainty, Effect, Input, Pool, Unit};
use crate::json::Json;
use crate::object::{Object, Write};
use crate::quantity;
use crate::systems::arc_pod::{decoded, respelled};

const UNDRAINED: &str = "old runners are deleted without draining, which may interrupt jobs; apply this when the pool is idle";
const ONLY_NEW: &str = "only runners that are created later get the new value";

fn pool<'a>(
    object: &Object<'a>,
    inputs: Vec<Input<'a>>,
    replacement: &'static str,
) -> Vec<Pool<'a>> {
    let wanted = object.at("spec.replicas").count().unwrap_or(1);
    let count = wanted.max(object.at("status.replicas").count().unwrap_or(0));
    let pool = Pool::new("runners", Unit::Runners, Some(count), inputs);
    vec![
        pool.note(Effect::Replace, replacement)
            .note(Effect::NewOnly, ONLY_NEW),
    ]
}

fn with_twin<'a>(path: &'static str, value: &Json<'a>, effect: Effect) -> [Input<'a>; 2] {
    let input = decoded(Input::new(path, value))
        .causes(effect, Certainty::Will)
        .hashed(true);
    [respelled(&input), input]
}

pub fn deployment<'a>(object: &Object<'a>, _: Write<'_, 'a>) -> Vec<Pool<'a>> {
    let inputs = with_twin("spec.template", object.at("spec.template"), Effect::Replace);
    pool(
        object,
        inputs.into(),
        "a full new set of runners starts first, which needs twice the capacity; the old ones then drain and finish their jobs",
    )
}

pub fn replica_set<'a>(object: &Object<'a>, write: Write<'_, 'a>) -> Vec<Pool<'a>> {
    // With this label the controller takes its value for the hash, and computes none.
    let is_pinned = write.new.label(TEMPLATE_HASH).is_set();
    let effect = if is_pinned {
        Effect::NewOnly
    } else {
        Effect::Replace
    };
    let paths = ["spec.template", "spec.selector"].into_iter();
    let mut inputs: Vec<_> = paths
        .flat_map(|path| with_twin(path, object.at(path), effect))
        .collect();
    let pin = Input::new(
        "metadata.labels.runner-template-hash",
        object.label(TEMPLATE_HASH),
    );
    inputs.push(pin.causes(Effect::Replace, Certainty::Likely));
    pool(object, inputs, UNDRAINED)
}

/// A RunnerSet hashes the pod that it renders, so a field counts only where it reaches the
/// pod, and a spelled-out default does not count.
pub fn runner_set<'a>(object: &Object<'a>, write: Write<'_, 'a>) -> Vec<Pool<'a>> {
    let docker = Docker::of(object.spec());
    let runs_docker = docker.has_sidecar || docker.is_within_runner;
    let field = |path, reaches_pod: bool| {
        let input = decoded(Input::new(path, object.at(path))).hashed(reaches_pod);
        input.causes(reaches_pod.then_some(Effect::Replace), Certainty::Will)
    };
    let unless_true = |input: Input<'a>| input.normalised(|flag| flag.when(!flag.is_true()));
    let mut inputs = vec![
        field("spec.enterprise", true),
        field("spec.organization", true),
        field("spec.repository", true),
        field("spec.labels", true),
        field("spec.group", true),
        field("spec.containerMode", true),
        field("spec.volumeStorageMedium", true),
        unless_true(field("spec.ephemeral", true)),
        field("spec.workDir", true)
            .normalised(|dir| dir.when(!matches!(dir.text(), "" | "/runner/_work"))),
        field("spec.serviceAccountName", !docker.is_possible),
        field("spec.dockerdWithinRunnerContainer", docker.is_possible)
            .normalised(|flag| flag.when(flag.is_true())),
        unless_true(field(
            "spec.dockerEnabled",
            docker.is_possible && !docker.is_within_runner,
        )),
        field("spec.dockerMTU", runs_docker),
        field("spec.dockerRegistryMirror", runs_docker),
    ];
    let mut volume = field("spec.volumeSizeLimit", true).normalised(quantity::amount);
    if docker.lacks_volume {
        // The controller then fails before it replaces anything.
        volume = volume.causes(Effect::Replace, Certainty::May);
    }
    for has_quantity in [
        volume,
        field("spec.dockerVarRunVolumeSizeLimit", docker.has_sidecar).normalised(quantity::amount),
        field("spec.workVolumeClaimTemplate", !docker.is_possible),
    ] {
        inputs.extend([respelled(&has_quantity), has_quantity]);
    }

    let mut image = field("spec.image", true).printable();
    if image.value.text().is_empty() {
        image.value = object
            .at("spec.template.spec.containers")
            .named("runner")
            .get("image")
            .clone();
        image.source = Some("spec.template.spec.containers[runner].image");
    }
    inputs.push(image);
    inputs.extend(with_twin(
        "spec.template.spec",
        &docker.rendered(object.at("spec.template.spec")),
        Effect::Replace,
    ));

    let selector = match object.at("spec.selector") {
        // A name cannot change, so both sides assume the same.
        Json::Null => selectors::assumed(write.new, selectors::SET_NAME),
        written => written.clone(),
    };
    let later = |path, value: &Json<'a>| {
        let input = decoded(Input::new(path, value)).printable_at(&[]);
        input.causes(Effect::NewOnly, Certainty::Will)
    };
    inputs.push(later("spec.selector", &selector));
    inputs.push(later(
        "spec.template",
        &object.at("spec.template").only(&["metadata"]),
    ));
    inputs.extend(
        STATEFUL_SET_FIELDS
            .iter()
            .map(|path| later(path, object.at(path))),
    );
    pool(object, inputs, UNDRAINED)
}

/// These are copied to each new StatefulSet, and are not hashed.
const STATEFUL_SET_FIELDS: &[&str] = &[
    "spec.githubAPICredentialsFrom",
    "spec.minReadySeconds",
    "spec.ordinals",
    "spec.persistentVolumeClaimRetentionPolicy",
    "spec.podManagementPolicy",
    "spec.revisionHistoryLimit",
    "spec.serviceName",
    "spec.updateStrategy",
    "spec.volumeClaimTemplates",
];
