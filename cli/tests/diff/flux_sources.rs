//! The files and values that Flux gives to kustomize and Helm.

use crate::flux::kustomization;
use crate::support::{RUNNERS, Repo};

/// A HelmRelease of the repository's `chart`.
pub fn own_release(chart_options: &str, rest: &str) -> String {
    format!(
        "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {{name: linux, namespace: ci}}\nspec:\n  \
         chart: {{spec: {{chart: ./chart, sourceRef: {{kind: GitRepository, name: flux-system}}{chart_options}}}}}\n  {rest}\n"
    )
}

pub fn config_map(name: &str, data: &str) -> String {
    format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: {name}}}\ndata: {data}\n")
}

fn removed(repo: &Repo) -> serde_json::Value {
    repo.diff("--offline").json()["totals"]["removed"].take()
}

#[test]
fn an_image_of_the_kustomization_merges_with_the_overlays() {
    let runners = RUNNERS.replace(
        "image: runner:1",
        "containers: [{name: runner, image: runner}]",
    );
    let repo = Repo::new(&[
        (
            "sync.yaml",
            &kustomization(
                "ci",
                "./ci",
                "  images: [{name: runner, newName: mirror}]\n",
            ),
        ),
        (
            "ci/kustomization.yaml",
            "resources: [ci.yaml]\nimages: [{name: runner, newTag: v1}]\n",
        ),
        ("ci/ci.yaml", &runners),
    ]);
    repo.edit("ci/kustomization.yaml", "v1", "v2");
    repo.diff("").rolls_to("mirror:v2");
}

#[test]
fn values_are_merged_in_the_order_of_flux() {
    let (path, whole) = (
        "{kind: ConfigMap, name: one, valuesKey: image, targetPath: image}",
        "{kind: ConfigMap, name: two}",
    );
    let one = config_map("one", "{image: 'path:1'}");
    let two = config_map("two", "{values.yaml: 'image: whole:1'}");
    for (rest, image) in [
        (format!("valuesFrom: [{path}, {whole}]"), "whole:2"),
        (format!("valuesFrom: [{whole}, {path}]"), "path:2"),
        (
            format!("valuesFrom: [{whole}]\n  values: {{image: 'inline:1'}}"),
            "inline:2",
        ),
    ] {
        let all = [&*own_release("", &rest), &one, &two].join("---\n");
        let repo = Repo::with_chart(&[("all.yaml", &all)]);
        repo.edit("all.yaml", ":1'", ":2'");
        repo.diff("--offline").rolls_to(image);
    }
}

#[test]
fn a_literal_value_is_not_read_as_a_list() {
    let rest =
        "valuesFrom: [{kind: ConfigMap, name: one, valuesKey: a, targetPath: tag, literal: true}]";
    let all = [own_release("", rest), config_map("one", "{a: '{1}'}")].join("---\n");
    let repo = Repo::with_chart(&[("all.yaml", &all)]);
    repo.edit(
        "chart/templates/set.yaml",
        ".Chart.AppVersion",
        "(kindOf .Values.tag)",
    );
    repo.diff("--offline").rolls_to("runner:string");
}

#[test]
fn values_files_take_the_place_of_the_charts_own() {
    let values =
        "githubConfigUrl: https://github.com/example-org\ncontainer: runner\nannotations: {}\n";
    let release = own_release(", valuesFiles: [chart/values.yaml, prod.yaml]", "");
    let repo = Repo::with_chart(&[("release.yaml", &release), ("prod.yaml", values)]);
    repo.write("chart/values.yaml", "image: own:1\n");
    repo.commit();
    repo.edit("release.yaml", "chart/values.yaml, ", "");
    repo.diff("--offline").rolls_to("runner:1");
}

#[test]
fn what_the_source_ignores_is_not_deployed() {
    let source = "apiVersion: source.toolkit.fluxcd.io/v1\nkind: GitRepository\nmetadata: {name: flux-system, namespace: flux-system}\nspec:\n  interval: 1m\n";
    let repo = Repo::new(&[
        ("flux/sync.yaml", &kustomization("ci", "./ci", "")),
        ("flux/source.yaml", source),
        (".sourceignore", "copy.yaml\n"),
        ("ci/.pools/ci.yaml", RUNNERS),
        ("ci/copy.yaml", RUNNERS),
    ]);
    repo.edit("ci/.pools/ci.yaml", "runner:1", "runner:2");
    repo.edit("ci/copy.yaml", "runner:1", "runner:3");
    repo.diff("").rolls_to("runner:2");
    repo.commit();
    repo.write("ci/.sourceignore", ".pools/\n");
    assert_eq!(removed(&repo), 1);
    repo.git("clean --quiet --force");
    repo.edit("flux/source.yaml", "interval: 1m", "ignore: /ci/.pools");
    assert_eq!(removed(&repo), 1);
}

#[test]
fn a_key_that_is_not_implemented_is_named() {
    let repo = Repo::new(&[
        ("sync.yaml", &kustomization("ci", "./ci", "")),
        ("ci/ci.yaml", RUNNERS),
    ]);
    repo.edit("sync.yaml", "  path:", "  interval: 1h\n  path:");
    repo.diff("").forecasts(&[]);
    repo.edit("sync.yaml", "  path:", "  novel: {a: 1}\n  path:");
    repo.diff("")
        .names(0, "partly-rendered ci/ci.yaml", "spec.novel");
}

#[test]
fn an_oci_tag_that_helm_cannot_pull_is_not_replaced_by_another() {
    let release = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: linux}\nspec: {chartRef: {kind: OCIRepository, name: arc}, values: {maxRunners: 1}}\n";
    let source = "apiVersion: source.toolkit.fluxcd.io/v1\nkind: OCIRepository\nmetadata: {name: arc}\nspec: {url: 'oci://registry.example.com/gha-runner-scale-set'}\n";
    let repo = Repo::new(&[("release.yaml", release), ("source.yaml", source)]);
    repo.edit("release.yaml", ": 1}", ": 2}");
    repo.diff("--offline")
        .names(2, "render-failed release.yaml", "the tag latest");
}

#[test]
fn a_move_to_another_source_is_named() {
    let repo = Repo::new(&[
        ("sync.yaml", &kustomization("ci", "./ci", "")),
        ("ci/ci.yaml", RUNNERS),
    ]);
    repo.edit(
        "sync.yaml",
        "GitRepository, name: flux-system",
        "GitRepository, name: staging",
    );
    repo.diff("")
        .names(0, "partly-rendered ci/ci.yaml", "another source");
}

#[test]
fn a_new_ciphertext_is_named_and_is_no_rollout() {
    let rest = "values: {image: 'ENC[AES256_GCM,data:one,type:str]'}\nsops: {mac: one}";
    let repo = Repo::with_chart(&[("release.yaml", &own_release("", rest))]);
    repo.edit("release.yaml", "one", "two");
    let run = repo.diff("--offline --fail-on rollout");
    run.names(0, "partly-rendered release.yaml", "encrypted");
}
