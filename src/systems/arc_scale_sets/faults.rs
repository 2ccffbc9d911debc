//! What the CRD accepts and the controller cannot run.

use super::chart;
use super::version::{VERSION_LABEL, VERSION_PATH, is_at_least, is_before_0_15};
use crate::checks::faults::Faults;
use crate::checks::pod::part::Part;
use crate::checks::pod::{NO_IMAGE, Pod, fields};
use crate::json::Json;
use crate::kube::object::Object;
use crate::kube::version::Version;
use crate::outcome::config_checks::ConfigCheck;
use crate::outcome::rules::Rule;
use crate::systems::arc_start::{hook_pod_name, stock_image, too_long_for_hook};

/// The listener's name is 18 characters longer, and becomes a label value.
const NAME_CHARS: usize = 63 - 18;
pub const URL: &str = "spec.githubConfigUrl";

pub fn of_set(set: &Object<'_>) -> Faults {
    let mut faults = Faults::default();
    let spec = set.spec();
    if set.name().len() > NAME_CHARS {
        faults.add(
            Rule::NameTooLong,
            "metadata.name",
            "has over 45 characters, so the listener's Role is refused and no job runs; shorten it",
        );
    }
    let maximum = spec.get("maxRunners").int();
    if maximum.is_some() && spec.get("minRunners").int() > maximum {
        faults.add(Rule::ScaleBounds, "spec.minRunners", "is above spec.maxRunners, so the listener does not start and no job runs; correct them");
    }
    if set.label(VERSION_LABEL).text().is_empty() {
        faults.add(Rule::VersionLabel, VERSION_PATH, "is not set, so the controller deletes this runner set; set it to the controller's version");
    }
    if set.label("argocd.argoproj.io/instance").is_set() {
        faults.add(ConfigCheck::ArgoLabel, r#"metadata.labels["argocd.argoproj.io/instance"]"#, "is copied to the listener and runners, which Argo CD then prunes; track by annotation, or give the controller --exclude-label-propagation-prefix");
    }
    target(spec, &mut faults);
    runner_pod(set, &mut faults);
    listener(set, &mut faults);
    faults
}

fn target(spec: &Json<'_>, faults: &mut Faults) {
    let url = spec.get("githubConfigUrl").text();
    let url = url
        .split(['?', '#'])
        .next()
        .unwrap_or_default()
        .trim_matches('/');
    let after_scheme = url.split_once("://").map(|(_, rest)| rest);
    let path = after_scheme
        .unwrap_or(url)
        .split_once('/')
        .map_or("", |(_, path)| path.trim_matches('/'));
    if path.is_empty() || path.split('/').count() > 2 {
        faults.add(
            Rule::GithubTarget,
            URL,
            "must have the path /ORG, /ORG/REPO or /enterprises/NAME, or the set never registers",
        );
    } else if after_scheme.is_none() || path.ends_with(".git") {
        faults.add(
            ConfigCheck::GithubUrl,
            URL,
            "should start with https:// and not end in .git, or calls to GitHub fail",
        );
    }
    if spec.get("githubConfigSecret").text().is_empty() {
        faults.add(
            Rule::GithubTarget,
            "spec.githubConfigSecret",
            "is not set, so the set never registers; name the Secret with the GitHub credentials",
        );
    }
    let tls = spec.get("githubServerTLS");
    if tls.is_set() && tls.at("certificateFrom.configMapKeyRef").is_null() {
        faults.add(Rule::GithubTarget, "spec.githubServerTLS", "lacks certificateFrom.configMapKeyRef, so no GitHub client can be built; add it, or remove the block");
    }
    let vault = spec.get("vaultConfig");
    if vault.is_set()
        && (vault.get("type").text() != "azure_key_vault" || vault.get("azureKeyVault").is_null())
    {
        faults.add(
            ConfigCheck::VaultConfig,
            "spec.vaultConfig",
            "needs the type azure_key_vault and an azureKeyVault block, or no listener starts",
        );
    }
}

fn runner_pod(set: &Object<'_>, faults: &mut Faults) {
    const CONTAINERS: &str = "spec.template.spec.containers";
    let pod = set.at("spec.template.spec");
    let containers = pod.get("containers");
    if containers.named("runner").is_null() {
        faults.add(Rule::RunnerTemplate, CONTAINERS, "has no container named runner, so no runner ever registers; give the runner's container that name");
    }
    let template = Part::of(set.view(), "spec.template");
    template.at("metadata").test(fields::METADATA, faults);
    let built = Pod::new(template.at("spec"));
    built.spec.test(fields::WHOLE_SPEC, faults);
    built.check(faults);
    built.check_own_resources(faults);
    let runner = containers.named("runner");
    let image = Part {
        path: format!("{CONTAINERS}[runner].image"),
        value: runner.get("image"),
    };
    stock_image(&image, runner, faults);
    let hooks = runner.get("env").named("ACTIONS_RUNNER_CONTAINER_HOOKS");
    // From 0.15 on, a pod's name is too short for this, whatever the set's.
    if hooks.is_set() && !hooks.get("value").text().contains("docker") && is_before_0_15(set) {
        hook_pod_name(set, "-abcde-runner-".len(), too_long_for_hook!(39), faults);
    }
    // The experimental chart leaves the policy out, and is not known to suffer from it.
    let policy = pod.get("restartPolicy").text();
    if policy == "Always" || (policy.is_empty() && !chart::made_set(set)) {
        faults.add(
            ConfigCheck::RestartPolicy,
            "spec.template.spec.restartPolicy",
            "lets a runner restart with a spent registration; set it to Never",
        );
    }
    if pod.get("serviceAccountName").text().len() > 63 {
        faults.add(ConfigCheck::AccountName, "spec.template.spec.serviceAccountName", "has over 63 characters, which is reported to break pod networking under Cilium; shorten it");
    }
}

fn listener(set: &Object<'_>, faults: &mut Faults) {
    let written = Part::of(set.view(), "spec.listenerTemplate.spec");
    for container in written.items("containers") {
        if container.value.get("image").text().is_empty() && container.name() != "listener" {
            faults.add(
                ConfigCheck::ContainerImage,
                &container.at("image").path,
                NO_IMAGE,
            );
        }
    }
    let pod = written.value;
    let selector = pod.get("nodeSelector");
    if selector.is_set()
        && selector.get("kubernetes.io/os").is_null()
        && is_at_least(set, Version(0, 14, 0))
    {
        faults.add(
            ConfigCheck::ListenerOs,
            "spec.listenerTemplate.spec.nodeSelector",
            "replaces the default kubernetes.io/os: linux instead of adding to it; add that entry",
        );
    }
    for path in [
        "spec.autoscalingListener",
        "spec.ephemeralRunnerMetadata",
        "spec.ephemeralRunnerSetMetadata",
    ] {
        let block = set.at(path);
        if block.is_set()
            && block.get("annotations").is_null()
            && is_at_least(set, Version(0, 14, 2))
            && is_before_0_15(set)
        {
            faults.add(
                ConfigCheck::MetadataBlock,
                path,
                "has no annotations, on which the controller panics and no runner starts; add at least one",
            );
        }
    }
}
