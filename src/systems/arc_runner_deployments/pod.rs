//! The pod that the controller builds for a runner, as far as the API server can refuse it.

use super::rendering::Docker;
use crate::checks::faults::Faults;
use crate::checks::pod::part::{Part, Test, refused};
use crate::checks::pod::{Container, Pod, fields};
use crate::json::NULL;
use crate::kube::object::Object;
use crate::kube::quantity::nanos;
use crate::outcome::rules::Rule;
use crate::systems::arc_start::stock_image;

const RUNNER: &str = "runner";
const DOCKER: &str = "docker";
const WORK: &str = "work";
const VAR_RUN: &str = "var-run";
const OWN_WORK: &str = "is not allowed in kubernetes mode, so ARC makes no pod; remove it, since workVolumeClaimTemplate gives that volume";

pub fn check_runner_set(set: &Object<'_>, faults: &mut Faults) {
    let config = Part::of(set.view(), "spec");
    let mut pod = Pod::new(config.at("template.spec"));
    let claims = config.items("volumeClaimTemplates");
    for claim in &claims {
        claim.at("spec").test(fields::CLAIM, faults);
    }
    let names = claims
        .iter()
        .map(|claim| claim.value.get("metadata").name());
    pod.added_volumes.extend(names);
    let has_own_account = Docker::of(config.value).is_possible;
    let owner = if has_own_account { &pod.spec } else { &config };
    owner.at("serviceAccountName").test(fields::ACCOUNT, faults);

    complete(&mut pod, &config, faults);
    pod.check_own_resources(faults);
    pod.check(faults);
}

/// `path` is that of a Runner's spec, which has settings for the two containers beside the pod's.
pub fn check_runner(object: &Object<'_>, path: &str, faults: &mut Faults) {
    let spec = Part::of(object.view(), path);
    let docker = Docker::of(spec.value);
    let mut pod = Pod::new(spec.clone());
    if spec.value.get("containers").items().is_empty() {
        add_if_missing(&mut pod, RUNNER);
        if docker.has_sidecar {
            add_if_missing(&mut pod, DOCKER);
        }
    } else if !docker.is_possible && spec.value.get("containers").named(RUNNER).is_null() {
        let text = "has no container named runner, so in kubernetes mode ARC makes no pod; add one";
        faults.add(Rule::PodRefused, &spec.at("containers").path, text);
    }
    for container in pod.containers.iter_mut().filter(|it| !it.is_init) {
        if container.name == RUNNER || (container.name == DOCKER && docker.is_possible) {
            fill_in(container, &spec, faults);
        }
    }
    complete(&mut pod, &spec, faults);

    // These go to the first container, whichever that is, and replace its mount of `work`.
    let mounts = spec.items("volumeMounts");
    if let Some(first) = pod.containers.iter_mut().find(|it| !it.is_init) {
        if let Some(work) = mounts.iter().find(|mount| mount.name() == WORK) {
            if !docker.is_possible {
                work.refuse(OWN_WORK, faults);
            }
            first.added_mounts.retain(|(name, _)| *name != WORK);
            let own = first.mounts.iter().position(|mount| mount.name() == WORK);
            own.map(|position| first.mounts.remove(position));
        }
        first.mounts.extend(mounts);
    }
    let sidecars = spec.items("sidecarContainers");
    pod.containers
        .extend(sidecars.into_iter().map(Container::new));
    spec.at("serviceAccountName").test(fields::ACCOUNT, faults);
    pod.check(faults);
}

/// A field of the Runner's spec counts only where the container has none of its own.
fn fill_in<'a>(container: &mut Container<'a>, spec: &Part<'a>, faults: &mut Faults) {
    let (resources, fields): (_, &[(&str, &str, &[Test])]) = match container.name {
        RUNNER => (
            "resources",
            &[
                ("env", "env", fields::ENV),
                ("envFrom", "envFrom", fields::ENV_FROM),
                ("imagePullPolicy", "imagePullPolicy", fields::PULL_POLICY),
            ],
        ),
        _ => (
            "dockerdContainerResources",
            &[("env", "dockerEnv", fields::ENV)],
        ),
    };
    for (own, shared, tests) in fields {
        let own = container.written.value.get(own);
        if own.items().is_empty() && own.text().is_empty() {
            spec.at(shared).test(tests, faults);
        }
    }
    for (own, key) in [
        (&mut container.requests, "requests"),
        (&mut container.limits, "limits"),
    ] {
        if own.value.members().is_empty() {
            *own = spec.at(resources).at(key);
        }
    }
    if container.name == DOCKER && container.mounts.is_empty() {
        container.mounts = spec.items("dockerVolumeMounts");
    }
}

/// The runner goes first, and the sidecar last.
fn add_if_missing(pod: &mut Pod<'_>, name: &'static str) {
    if pod
        .containers
        .iter()
        .any(|it| it.name == name && !it.is_init)
    {
        return;
    }
    let path = format!("{}.containers[{name}]", pod.spec.path);
    let container = Container {
        name,
        ..Container::new(Part { path, value: NULL })
    };
    let others = pod.containers.iter().filter(|it| !it.is_init).count();
    pod.containers
        .insert(if name == RUNNER { 0 } else { others }, container);
}

/// Adds what the controller gives the pods of every kind. `config` has its own settings.
fn complete<'a>(pod: &mut Pod<'a>, config: &Part<'a>, faults: &mut Faults) {
    let docker = Docker::of(config.value);
    let has_runner_volume = nanos(config.value.get("volumeSizeLimit")) != Some(0);
    add_volumes(pod, &docker, has_runner_volume, faults);
    add_if_missing(pod, RUNNER);
    if docker.has_sidecar {
        add_if_missing(pod, DOCKER);
    }
    if !docker.is_possible {
        pod.containers.retain(|it| it.name != DOCKER || it.is_init);
        config
            .at("workVolumeClaimTemplate")
            .test(&[fields::CLAIM_SIZE, fields::CLAIM_CLASS], faults);
    }

    let work_dir = Some(config.value.get("workDir").text()).filter(|dir| !dir.is_empty());
    let work = (WORK, work_dir.unwrap_or("/runner/_work"));
    let may_be_privileged = pod
        .spec
        .value
        .at("securityContext.seLinuxOptions")
        .is_null();
    for container in pod.containers.iter_mut().filter(|it| !it.is_init) {
        let written = container.written.value;
        let mut image = container.written.at("image");
        match container.name {
            RUNNER => {
                container.is_privileged |= docker.is_within_runner && may_be_privileged;
                if !config.value.get("image").text().is_empty() {
                    image = config.at("image");
                }
                stock_image(&image, written, faults);
            }
            DOCKER if docker.has_sidecar => {
                container.is_privileged |=
                    written.get("securityContext").is_null() && may_be_privileged;
            }
            _ => continue,
        }
        container.image = Some(image).filter(|image| !image.value.text().is_empty());

        let own = |volume| container.mounts.iter().find(|mount| mount.name() == volume);
        if let Some(mount) = own(WORK).filter(|_| !docker.is_possible) {
            mount.refuse(OWN_WORK, faults);
        }
        let mounts = [
            (has_runner_volume, (RUNNER, "/runner")),
            (
                (docker.has_sidecar || !docker.is_possible) && own(WORK).is_none(),
                work,
            ),
            (
                docker.has_sidecar && own(VAR_RUN).is_none(),
                (VAR_RUN, "/run"),
            ),
        ];
        for (_, (volume, path)) in mounts.into_iter().filter(|(is_added, _)| *is_added) {
            if container
                .added_mounts
                .iter()
                .any(|(_, other)| *other == path)
                && container.name == RUNNER
            {
                let text = refused!(
                    "is where the controller mounts another volume",
                    "choose another"
                );
                config.at("workDir").refuse(text, faults);
            }
            container.added_mounts.push((volume, path));
        }
    }
}

fn add_volumes(pod: &mut Pod<'_>, docker: &Docker, has_runner_volume: bool, faults: &mut Faults) {
    for volume in pod.spec.items("volumes") {
        let text = match volume.name() {
            RUNNER if has_runner_volume => refused!(
                "is a volume that the controller adds too",
                "rename it, or set volumeSizeLimit and volumeStorageMedium instead"
            ),
            VAR_RUN if docker.has_sidecar => refused!(
                "is a volume that the controller adds too",
                "remove it, and set dockerVarRunVolumeSizeLimit instead"
            ),
            WORK if !docker.is_possible => OWN_WORK,
            _ => continue,
        };
        volume.refuse(text, faults);
    }
    let added = [
        has_runner_volume.then_some(RUNNER),
        (docker.has_sidecar || !docker.is_possible).then_some(WORK),
        docker.has_sidecar.then_some(VAR_RUN),
    ];
    pod.added_volumes.extend(added.into_iter().flatten());
}
