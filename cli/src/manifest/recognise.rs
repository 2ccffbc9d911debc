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

pub(crate) const NO_CHART: &str =
    "it holds values of a runner scale set, but nothing says which chart takes them";

/// The groups and kinds of the objects that tell a controller to render and apply other objects,
/// as far as `diff` renders them too.
const RENDERED_DEPLOYERS: [(&str, &str); 4] = [
    ("kustomize.toolkit.fluxcd.io", "Kustomization"),
    ("helm.toolkit.fluxcd.io", "HelmRelease"),
    ("argoproj.io", "Application"),
    ("argoproj.io", "ApplicationSet"),
];

/// Those that it can only name.
const UNRENDERED_DEPLOYERS: [(&str, &str); 8] = [
    ("fluxcd.controlplane.io", "ResourceSet"),
    ("helm.cattle.io", "HelmChart"),
    ("helm.cattle.io", "HelmChartConfig"),
    ("helm.crossplane.io", "Release"),
    ("helm.m.crossplane.io", "Release"),
    ("helm.fluxcd.io", "HelmRelease"),
    ("fleet.cattle.io", "GitRepo"),
    ("fleet.cattle.io", "HelmOp"),
];

pub(crate) fn is_unrendered_deployer(group: &str, kind: &str) -> bool {
    UNRENDERED_DEPLOYERS.contains(&(group, kind))
}

/// What to say about an object that the policy does not guard, if anything.
pub(crate) fn unguarded(manifest: &Manifest<'_>, kinds: &Kinds) -> Option<Unchecked> {
    let not_rendered = |reason| Unchecked::object(Cause::NotRendered, manifest, reason);
    let (group, kind) = (manifest.group(), manifest.kind);
    if is_unrendered_deployer(group, kind) {
        let reason = "poolwarden cannot render this kind; check what it makes";
        Some(not_rendered(reason).with_command(CHECK))
    } else if RENDERED_DEPLOYERS.contains(&(group, kind)) {
        Some(not_rendered("check does not render what it deploys").with_command(DIFF))
    } else if group == "kustomize.config.k8s.io" {
        overlay(manifest.source, manifest.node)
    } else {
        let reason = lookalike(manifest, kinds)?;
        Some(Unchecked::object(Cause::Lookalike, manifest, reason))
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
    Unchecked::new(cause, "values file", file, NO_CHART).with_command(with_scale_set_chart())
}

/// The command that renders values files with ARC's chart.
pub(crate) fn with_scale_set_chart() -> String {
    format!("{DIFF} --chart {SCALE_SET_CHART}={SCALE_SET_CHARTS}/{SCALE_SET_CHART}")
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

/// Whether a text that may not parse names a guarded kind, or ARC's chart or its values.
pub(crate) fn names_pools(text: &str, kinds: &Kinds) -> bool {
    kinds.are_named_in(text) || names_scale_sets(text)
}

/// Whether a text that may not parse holds, patches or configures something that deploys.
pub(crate) fn names_deployer(text: &str) -> bool {
    const WORDS: [&str; 5] = [
        "HelmRelease",
        "helmCharts",
        "substituteFrom",
        "/spec/path",
        "/spec/source",
    ];
    deploys_paths(text)
        || WORDS.iter().any(|word| text.contains(word))
        || (UNRENDERED_DEPLOYERS.iter()).any(|it| text.contains(it.0) && text.contains(it.1))
}

/// Whether such a text is about a deployer that takes any path of the repository.
pub(crate) fn deploys_paths(text: &str) -> bool {
    text.contains("kustomize.toolkit.fluxcd.io")
        || text.contains("repoURL")
        || (text.contains("argoproj.io") && text.contains("Application"))
}

/// Whether such a text holds an ApplicationSet, whose paths follow from its generators.
pub(crate) fn generates_deployers(text: &str) -> bool {
    text.contains("ApplicationSet")
        && text.contains("generators")
        && !text.contains("openAPIV3Schema")
}
