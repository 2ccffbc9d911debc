//! What the CRD accepts and the controller cannot run.

use super::chart;
use super::version::{VERSION_LABEL, VERSION_PATH, is_at_least, is_before_0_15};
use crate::checks::faults::Faults;
use crate::json::Json;
use crate::kube::object::Object;
use crate::kube::version::Version;
use crate::outcome::rules::Rule;
use crate::outcome::suspicions::Suspicion;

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
        faults.add(Suspicion::ArgoLabel, r#"metadata.labels["argocd.argoproj.io/instance"]"#, "is copied to the listener and runners, which Argo CD then prunes; track by annotation, or give the controller --exclude-label-propagation-prefix");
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
            Suspicion::GithubUrl,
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
            Suspicion::VaultConfig,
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
    if containers.by_name().is_none() {
        faults.add(
            Suspicion::PodNames,
            CONTAINERS,
            "must give each container a name of its own, or every runner pod is refused",
        );
    }
    without_image(CONTAINERS, containers, None, faults);
    // The experimental chart leaves the policy out, and is not known to suffer from it.
    let policy = pod.get("restartPolicy").text();
    if policy == "Always" || (policy.is_empty() && !chart::made_set(set)) {
        faults.add(
            Suspicion::RestartPolicy,
            "spec.template.spec.restartPolicy",
            "lets a runner restart with a spent registration; set it to Never",
        );
    }
    if pod.get("serviceAccountName").text().len() > 63 {
        faults.add(Suspicion::AccountName, "spec.template.spec.serviceAccountName", "has over 63 characters, which is reported to break pod networking under Cilium; shorten it");
    }
}

fn without_image(path: &str, containers: &Json<'_>, except: Option<&str>, faults: &mut Faults) {
    for container in containers.items() {
        if container.get("image").text().is_empty() && Some(container.name()) != except {
            let path = format!("{path}[{}].image", container.name());
            faults.add(
                Suspicion::ContainerImage,
                &path,
                "is not set, so the pod is refused unless another webhook fills it in",
            );
        }
    }
}

fn listener(set: &Object<'_>, faults: &mut Faults) {
    let pod = set.at("spec.listenerTemplate.spec");
    without_image(
        "spec.listenerTemplate.spec.containers",
        pod.get("containers"),
        Some("listener"),
        faults,
    );
    let selector = pod.get("nodeSelector");
    if selector.is_set()
        && selector.get("kubernetes.io/os").is_null()
        && is_at_least(set, Version(0, 14, 0))
    {
        faults.add(
            Suspicion::ListenerOs,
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
                Suspicion::MetadataBlock,
                path,
                "has no annotations, on which the controller panics and no runner starts; add at least one",
            );
        }
    }
}
