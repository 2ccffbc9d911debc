//! Argo CD's Applications.

use crate::support::{RUNNERS, Repo};

pub const ARC: &str =
    "repoURL: registry.example.com/charts, chart: gha-runner-scale-set, targetRevision: 0.1.0";

pub fn application(name: &str, source: &str) -> String {
    format!(
        "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: {name}, namespace: argocd}}\nspec:\n  destination: {{namespace: ci}}\n  {source}\n"
    )
}

#[test]
fn a_values_file_of_another_source_is_followed_through_an_app_of_apps() {
    let sources = format!(
        "sources: [{{{ARC}, helm: {{valueFiles: [$own/values/linux.yaml]}}}}, {{ref: own}}]"
    );
    let repo = Repo::new(&[
        (
            "apps/root.yaml",
            &application("root", "source: {path: apps}"),
        ),
        ("apps/linux.yaml", &application("linux", &sources)),
        ("values/linux.yaml", "maxRunners: 9\nimage: runner:1\n"),
    ]);
    repo.edit("values/linux.yaml", "runner:1", "runner:2");
    let run = repo.diff("ARC");
    run.forecasts(&["ci/linux 9 at values/linux.yaml:2"]);
    assert_eq!(run.calls, ["helm template"; 2]);
}

#[test]
fn inline_values_and_parameters_reach_a_chart_of_the_repository() {
    for (helm, line) in [
        (
            "values: |\n        maxRunners: 9\n        image: runner:1",
            12,
        ),
        (
            "valuesObject:\n        maxRunners: 9\n        image: runner:1",
            12,
        ),
        (
            "parameters:\n      - {name: maxRunners, value: '9'}\n      - name: image\n        value: runner:1",
            13,
        ),
    ] {
        let source = format!(
            "source:\n    path: charts/runners\n    helm:\n      releaseName: big\n      {helm}"
        );
        let repo = Repo::new(&[("app.yaml", &application("linux", &source))]);
        repo.add_chart("charts/runners");
        repo.commit();
        repo.edit("app.yaml", "runner:1", "runner:2");
        repo.diff("--offline")
            .forecasts(&[&format!("ci/big 9 at app.yaml:{line}")]);
    }
}

#[test]
fn directories_and_overlays_get_the_applications_namespace_and_edits() {
    let repo = Repo::new(&[
        (
            "plain.yaml",
            &application(
                "plain",
                "source: {path: plain, directory: {exclude: 'draft*'}}",
            ),
        ),
        (
            "built.yaml",
            &application(
                "built",
                "source: {path: built, kustomize: {namePrefix: b-}}",
            ),
        ),
        ("plain/ci.yaml", RUNNERS),
        ("plain/values.yaml", "maxRunners: 1\n"),
        ("built/ci.yaml", RUNNERS),
        ("built/kustomization.yaml", "resources: [ci.yaml]\n"),
    ]);
    repo.edit("plain/ci.yaml", "runner:1", "runner:2");
    repo.edit("built/ci.yaml", "runner:1", "runner:2");
    repo.diff("").forecasts(&[
        "ci/b-ci 12 at built/ci.yaml:10",
        "ci/ci 12 at plain/ci.yaml:10",
    ]);
    repo.commit();
    repo.git("rm --quiet plain.yaml");
    assert_eq!(repo.diff("").json()["removed"][0]["file"], "plain/ci.yaml");
}

#[test]
fn what_only_argo_cd_can_render_is_named() {
    for (source, from, to, status, reason) in [
        (
            "source: {path: ci, plugin: {name: a}}",
            "name: a}",
            "name: b}",
            2,
            "plugin",
        ),
        (
            "source: {path: elsewhere, targetRevision: v1}",
            "v1}",
            "v2}",
            0,
            "not in this repository",
        ),
        (
            "source: {path: ci, targetRevision: v1}",
            "v1}",
            "v2}",
            0,
            "another Git revision",
        ),
        (
            "source: {path: ci, repoURL: 'https://git.example.com/one.git'}",
            "one.git",
            "two.git",
            0,
            "another Git revision or repository",
        ),
        (
            "source: {path: ci, directory: {recurse: true}}",
            "recurse: true",
            "recurse: true, novel: 1",
            0,
            "does not apply directory.novel",
        ),
    ] {
        let repo = Repo::new(&[
            ("app.yaml", &application("runners", source)),
            ("ci/ci.yaml", RUNNERS),
        ]);
        repo.edit("app.yaml", from, to);
        let run = repo.diff("--offline");
        assert!(
            run.status == status && run.unchecked().concat().contains(reason),
            "{run:?}"
        );
    }
}

#[test]
fn manifests_beside_a_chart_are_not_taken_for_a_part_of_it() {
    let app = application(
        "linux",
        "source: {path: own, helm: {valuesObject: {image: 'runner:1'}}}",
    );
    let repo = Repo::new(&[("own/app.yaml", &app), ("own/extra/ci.yaml", RUNNERS)]);
    repo.add_chart("own");
    repo.commit();
    repo.edit("own/app.yaml", "runner:1", "runner:2");
    repo.edit("own/extra/ci.yaml", "runner:1", "runner:2");
    repo.diff("--offline").forecasts(&[
        "ci/linux 1 at own/app.yaml:6",
        "default/ci 12 at own/extra/ci.yaml:10",
    ]);
}
