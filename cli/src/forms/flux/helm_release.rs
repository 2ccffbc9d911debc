//! Flux's HelmRelease.

use serde_json::Value;
use sha2::{Digest, Sha256};

use super::source::Artifact;
use super::{take_target, title_of, values};
use crate::forms::Form;
use crate::forms::engine::{Deployment, Job, Rendered, Task};
use crate::render::job::{Chart, Location, Release, given, text};
use crate::repository::kustomization::items;
use crate::repository::path;

/// First the keys that are applied here, then those that do not bear on what is rendered.
const KNOWN_KEYS: &str = "
    chart.spec chartRef releaseName targetNamespace storageNamespace values commonMetadata kubeConfig
    valuesFrom.kind valuesFrom.name valuesFrom.valuesKey valuesFrom.targetPath valuesFrom.optional
    valuesFrom.literal

    chart.metadata interval timeout dependsOn suspend maxHistory serviceAccountName persistentClient
    driftDetection install test rollback uninstall waitStrategy healthCheckExprs postRenderStrategy
    upgrade.timeout upgrade.strategy upgrade.remediation upgrade.force upgrade.cleanupOnFail
    upgrade.crds upgrade.serverSideApply upgrade.disableTakeOwnership upgrade.disableWait
    upgrade.disableWaitForJobs upgrade.disableHooks upgrade.disableOpenAPIValidation
    upgrade.disableSchemaValidation upgrade.chartNameChangeStrategy";

const KNOWN_CHART_KEYS: &str = "chart version sourceRef valuesFiles valuesFile \
    ignoreMissingValuesFiles interval reconcileStrategy verify suspend";

pub(crate) struct HelmRelease;

impl Form for HelmRelease {
    fn recognises(&self, group: &str, kind: &str) -> bool {
        (group, kind) == ("helm.toolkit.fluxcd.io", "HelmRelease")
    }

    fn expand(&self, deployment: &mut Deployment<'_>) -> Vec<Job> {
        let (spec, object) = (deployment.spec(), deployment.object);
        let title = object.title();
        deployment.miss_unknown_keys(&title, "spec", spec, KNOWN_KEYS);
        let reinstalled =
            format!("{title} gets another storageNamespace, so Flux installs it anew");
        deployment.pin(reinstalled, &spec["storageNamespace"]);
        take_target(deployment);
        let namespace = given(&spec["targetNamespace"]).or(object.namespace());
        deployment.setting.namespace = namespace.map(str::to_owned);
        let mut release = Release {
            name: release_name(spec, object.name()),
            namespace: deployment.setting.namespace.clone(),
            capabilities: deployment.scope.capabilities(&Value::Null),
            ..Release::default()
        };
        release.chart = match spec.get("chartRef") {
            Some(reference) => referenced_chart(reference, &mut release, deployment),
            None => chart(&spec["chart"]["spec"], object, &mut release, deployment),
        };
        let task = match values::add(&mut release, deployment) {
            Ok(()) => Task::Release(release),
            Err(reason) => Task::impossible(reason, spec),
        };
        vec![deployment.job(task)]
    }
}

fn referenced_chart(
    reference: &Value,
    release: &mut Release,
    deployment: &mut Deployment<'_>,
) -> Chart {
    let Some(source) = deployment.look_up(reference, deployment.object) else {
        return Chart::unknown(&text(&reference["name"]), "", lacking(reference));
    };
    let spec = &source.value["spec"];
    if source.kind() == "HelmChart" {
        return chart(spec, &source, release, deployment);
    }
    let (url, wanted) = (text(&spec["url"]), &spec["ref"]);
    let url = url.trim_end_matches('/');
    deployment.miss_unknown_keys(&source.title(), "spec.ref", wanted, "digest semver tag");
    let digest = given(&wanted["digest"]).map(|digest| format!("@{digest}"));
    // Renovate writes a digest after the tag.
    let tag = given(&wanted["tag"]).and_then(|tag| tag.split('@').next());
    let (range, tag) = (given(&wanted["semver"]), tag.unwrap_or("latest"));
    let is_version = semver::Version::parse(&tag.trim_start_matches('v').replace('_', "+")).is_ok();
    let version = range.or(is_version.then_some(tag));
    if digest.is_none() && version.is_none() {
        let reason = format!("Helm cannot pull the tag {tag} of its chart, which is no version");
        return Chart::unknown(url, tag, reason);
    }
    Chart {
        name: path::name(url).into(),
        version: version.unwrap_or_default().into(),
        location: Location::Remote {
            url: format!("{url}{}", digest.unwrap_or_default()),
            is_plain_http: spec["insecure"] == true,
        },
    }
}

/// The chart of a HelmChart's spec. Its `valuesFiles` go to `release`.
fn chart(
    spec: &Value,
    owner: &Rendered,
    release: &mut Release,
    deployment: &mut Deployment<'_>,
) -> Chart {
    let place = if owner.kind() == "HelmChart" {
        "spec"
    } else {
        "spec.chart.spec"
    };
    deployment.miss_unknown_keys(&owner.title(), place, spec, KNOWN_CHART_KEYS);
    let (name, version) = (text(&spec["chart"]), text(&spec["version"]));
    let reference = &spec["sourceRef"];
    let tree = deployment.scope.tree();
    let local = path::join("", &name)
        .filter(|_| reference["kind"] != "HelmRepository")
        .filter(|it| tree.is_chart(it) || tree.has(it));
    let files = (spec.get("valuesFile").into_iter()).chain(items(&spec["valuesFiles"]));
    for file in files.map(text) {
        let found = path::join("", &file).filter(|_| local.is_some());
        let layer = found.and_then(|file| deployment.values_file(&file));
        let is_optional = match local {
            Some(_) => spec["ignoreMissingValuesFiles"] == true,
            None => path::name(&file) == "values.yaml",
        };
        if layer.is_none() && !is_optional {
            let reason = format!("the values file {file} is not in the repository");
            deployment.miss(reason, &Value::Null);
        }
        release.replaces_defaults |= layer.is_some();
        release.values.extend(layer);
    }
    if let Some(directory) = local {
        let artifact = Artifact::of(reference, false, deployment);
        let lacking = tree.within(&directory).filter(|it| artifact.leaves_out(it));
        let reason = format!("Flux leaves other files of {directory} out of its chart");
        deployment.pin(reason, &lacking.collect());
        return Chart::local(&directory);
    }
    let Some(source) = deployment.look_up(reference, owner) else {
        let reason = match reference["kind"] == "HelmRepository" {
            true => lacking(reference),
            false => format!("its chart {name} is not in this repository"),
        };
        return Chart::unknown(&name, &version, reason);
    };
    let spec = &source.value["spec"];
    if source.kind() == "HelmRepository" {
        let is_plain_http = spec["insecure"] == true;
        return Chart::in_repository(&text(&spec["url"]), &name, &version, is_plain_http);
    }
    deployment.pin_revision(&serde_json::json!([spec["url"], spec["ref"]]));
    let reason = format!("its chart {name} is not in this repository");
    Chart::unknown(&name, &version, reason)
}

fn lacking(reference: &Value) -> String {
    let source = title_of(reference);
    format!("the repository has no {source} for it, which would say where its chart is")
}

fn release_name(spec: &Value, name: &str) -> String {
    /// Helm's limit. Flux ends a longer name in a hash.
    const LONGEST: usize = 53;
    let name = match (given(&spec["releaseName"]), given(&spec["targetNamespace"])) {
        (Some(name), _) => name.into(),
        (None, Some(namespace)) => format!("{namespace}-{name}"),
        (None, None) => name.to_owned(),
    };
    match name.len() > LONGEST {
        true => format!("{name:.40}-{:.12}", format!("{:x}", Sha256::digest(&name))),
        false => name,
    }
}
