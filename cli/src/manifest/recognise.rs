//! Tells what the policy would never see, but what may still make or be a pool.

use crate::manifest::kinds::{Kind, Kinds};
use crate::manifest::source::{Manifest, Source};
use crate::report::unchecked::{Cause, Unchecked};
use crate::yaml::Node;

/// The command that renders releases and overlays.
pub(crate) const DIFF: &str = "poolwarden diff --base origin/main";
/// The command that judges what the user has rendered.
pub(crate) const CHECK: &str = "poolwarden check NEW --old OLD";
/// ARC's chart, which nearly every scale set comes from.
pub(crate) const SCALE_SET_CHART: &str = "gha-runner-scale-set";
const SCALE_SET_CHARTS: &str = "oci://ghcr.io/actions/actions-runner-controller-charts";
/// Values that only that chart has.
pub(crate) const SCALE_SET_VALUES: [&str; 6] = [
    "githubConfigUrl",
    "githubConfigSecret",
    "runnerScaleSetName",
    "maxRunners",
    "minRunners",
    "containerMode",
];

/// An object that tells a controller to render and apply other objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Deployer {
    FluxKustomization,
    HelmRelease,
    Application,
    /// One that `diff` cannot render either.
    Other,
}

impl Deployer {
    pub fn of(group: &str, kind: &str) -> Option<Self> {
        match (group, kind) {
            ("kustomize.toolkit.fluxcd.io", "Kustomization") => Some(Self::FluxKustomization),
            ("helm.toolkit.fluxcd.io", "HelmRelease") => Some(Self::HelmRelease),
            ("argoproj.io", "Application") => Some(Self::Application),
            ("argoproj.io", "ApplicationSet")
            | ("fluxcd.controlplane.io", "ResourceSet")
            | ("helm.cattle.io", "HelmChart")
            | ("helm.crossplane.io", "Release")
            | ("helm.fluxcd.io", "HelmRelease") => Some(Self::Other),
            _ => None,
        }
    }
}

/// What to say about an object that the policy does not guard, if anything.
pub(crate) fn unguarded(manifest: &Manifest<'_>, kinds: &Kinds) -> Option<Unchecked> {
    let not_rendered = |reason| Unchecked::object(Cause::NotRendered, manifest, reason);
    match Deployer::of(manifest.group(), manifest.kind) {
        Some(Deployer::Other) => Some(
            not_rendered("poolwarden cannot render this kind; check what it makes")
                .with_command(CHECK),
        ),
        Some(_) => Some(not_rendered("check does not render what it deploys").with_command(DIFF)),
        None if manifest.group() == "kustomize.config.k8s.io" => {
            overlay(manifest.source, manifest.node)
        }
        None => lookalike(manifest, kinds)
            .map(|reason| Unchecked::object(Cause::Lookalike, manifest, reason)),
    }
}

/// A kustomization, unless it only lists local files, which are then judged as they are written.
pub(crate) fn overlay(source: &Source, kustomization: &Node) -> Option<Unchecked> {
    let is_beside = |entry: &Node| {
        (entry.to_value().as_str()).is_some_and(|path| !path.contains("..") && !is_remote(path))
    };
    let changes_nothing = kustomization
        .fields()
        .iter()
        .all(|field| match &*field.key {
            "apiVersion" | "kind" | "metadata" => true,
            "resources" => field.value.items().iter().all(is_beside),
            _ => false,
        });
    let reason = "check does not build it, so its patches, namespace and other edits are left out";
    (!changes_nothing).then(|| {
        Unchecked::new(Cause::NotRendered, "overlay", &source.name, reason).with_command(DIFF)
    })
}

/// Whether kustomize would fetch this entry of `resources`.
pub(crate) fn is_remote(entry: &str) -> bool {
    entry.contains("://")
        || entry.starts_with("git::")
        || entry.to_ascii_lowercase().starts_with("github.com")
        || (entry.split_once(':')).is_some_and(|(user_and_host, _)| user_and_host.contains('@'))
}

/// Whether these are values of ARC's chart, on their own or under a subchart's name.
pub(crate) fn is_scale_set_values(values: &Node) -> bool {
    let has_keys = |node: &Node| {
        let mut containers = (node.get("template"))
            .and_then(|template| template.get("spec")?.get("containers"))
            .into_iter()
            .flat_map(Node::items);
        SCALE_SET_VALUES.iter().any(|key| node.get(key).is_some())
            || containers.any(|container| container.text("name") == Some("runner"))
    };
    has_keys(values) || values.fields().iter().any(|field| has_keys(&field.value))
}

pub(crate) fn values_file(cause: Cause, file: &str) -> Unchecked {
    let reason = "it holds values of a runner scale set, but nothing says which chart takes them";
    Unchecked::new(cause, "values file", file, reason).with_command(format!(
        "{DIFF} --chart {SCALE_SET_CHART}={SCALE_SET_CHARTS}/{SCALE_SET_CHART}"
    ))
}

/// Why an object that is not guarded looks as if it should be.
pub(crate) fn lookalike(manifest: &Manifest<'_>, kinds: &Kinds) -> Option<String> {
    let (group, kind) = (manifest.group(), manifest.kind);
    let is_near = |known: &&Kind| {
        if known.kind == kind {
            is_near_group(group, &known.group)
        } else {
            known.group == group && strsim::damerau_levenshtein(kind, &known.kind) <= 2
        }
    };
    if let Some(known) = kinds.custom().find(is_near) {
        return Some(format!(
            "the policy guards {} in the group {}, and this is not quite that",
            known.kind, known.group
        ));
    }
    let mut fields = manifest.node.fields().iter();
    let inner = fields.find_map(|field| embedded(&field.value, kinds))?;
    Some(format!(
        "it holds a {}, which is judged only as an object of its own",
        inner.kind
    ))
}

/// Other projects use the same kind names, so only a group that looks mistyped counts.
fn is_near_group(written: &str, known: &str) -> bool {
    !written.contains('.')
        || written.split('.').next() == known.split('.').next()
        || strsim::damerau_levenshtein(written, known) <= 4
}

/// A guarded object inside another, as in an OpenShift Template or a ManifestWork.
fn embedded<'k>(node: &Node, kinds: &'k Kinds) -> Option<&'k Kind> {
    let own_kind = || {
        // A reference has a group and kind too.
        node.get("spec").or(node.get("metadata"))?;
        let (group, _) = node.text("apiVersion")?.split_once('/')?;
        kinds.find(group, node.text("kind")?)
    };
    let values = node.fields().iter().map(|field| &field.value);
    own_kind()
        .filter(|known| known.labels.is_empty())
        .or_else(|| (node.items().iter().chain(values)).find_map(|child| embedded(child, kinds)))
}

/// Whether a text that may not parse is about ARC's scale-set chart, and not only its controller.
pub(crate) fn names_scale_sets(text: &str) -> bool {
    let mut rests = text.split(SCALE_SET_CHART).skip(1);
    rests.any(|rest| !rest.starts_with("-controller"))
        || SCALE_SET_VALUES.iter().any(|key| text.contains(key))
}

/// Whether a text that may not parse holds, or patches, something that deploys other objects.
pub(crate) fn names_deployer(text: &str) -> bool {
    let has_any = |words: &[&str]| words.iter().any(|word| text.contains(word));
    has_any(&["kustomize.toolkit.fluxcd.io", "HelmRelease", "helmCharts"])
        || has_any(&["/spec/path", "/spec/source"])
        || has_any(&[
            "fluxcd.controlplane.io",
            "helm.cattle.io",
            "helm.crossplane.io",
        ])
        || (text.contains("argoproj.io") && text.contains("Application"))
}

/// Whether a release that could not be rendered sounds as if it made runners or nodes.
pub(crate) fn hints_at_pools(names: &str) -> bool {
    let names = names.to_lowercase().replace(['-', '_'], "");
    let names = (names.replace("gharunnerscalesetcontroller", ""))
        .replace("actionsrunnercontroller", "")
        .replace("gitlabrunner", "");
    let words = [
        "runner",
        "scaleset",
        "nodepool",
        "workerpool",
        "machinepool",
        "machinedeployment",
        "hostedcluster",
        "shoot",
    ];
    words.iter().any(|word| names.contains(word))
}
