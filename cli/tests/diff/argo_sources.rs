//! The files and options that shape a source of an Application, as Argo CD reads them.

use crate::argo::application;
use crate::support::{RUNNERS, Repo};

const OVERLAY: &str = "resources: [ci.yaml]\n";

fn repo(source: &str, files: &[(&str, &str)]) -> Repo {
    let app = application("linux", source);
    Repo::with_chart(&[&[("app.yaml", &*app)], files].concat())
}

#[test]
fn a_file_of_overrides_counts_only_for_its_application() {
    let overrides = "helm: {parameters: [{name: image, value: 'runner:2'}]}\n";
    for suffix in ["", "-linux", "-argocd_linux"] {
        let repo = repo("source: {path: chart}", &[]);
        repo.write("chart/.argocd-source-other.yaml", overrides);
        repo.diff("--offline").forecasts(&[]);
        repo.write(&format!("chart/.argocd-source{suffix}.yaml"), overrides);
        repo.diff("--offline").rolls_to("runner:2");
    }
}

#[test]
fn values_files_take_globs_and_variables() {
    for (entries, winner) in [
        ("'/env/*.yaml'", "env/linux.yaml"),
        ("'/env/*.yaml', /env/all.yaml", "env/all.yaml"),
        ("'../env/$ARGOCD_APP_NAME.yaml'", "env/linux.yaml"),
    ] {
        let source = format!("source: {{path: chart, helm: {{valueFiles: [{entries}]}}}}");
        let files = ["env/all.yaml", "env/linux.yaml"].map(|file| (file, "image: runner:1\n"));
        let repo = repo(&source, &files);
        for (file, _) in files {
            repo.edit(file, "runner:1", "loser:2");
        }
        repo.edit(winner, "loser", "winner");
        repo.diff("--offline").rolls_to("winner:2");
    }
}

#[test]
fn a_dry_source_and_an_empty_directory_option_render_the_chart() {
    for source in [
        "sourceHydrator: {drySource: {path: chart}}",
        "source: {path: chart, directory: {recurse: false}}",
    ] {
        let repo = repo(source, &[]);
        repo.edit("chart/Chart.yaml", "\"1\"", "\"2\"");
        let run = repo.diff("--offline");
        run.rolls_to("runner:2");
        assert_eq!(run.json()["objects"][0]["name"], "linux");
    }
}

#[test]
fn a_kustomization_beside_a_chart_wins_unless_helm_is_asked_for() {
    let files = [
        ("chart/kustomization.yaml", OVERLAY),
        ("chart/ci.yaml", RUNNERS),
    ];
    for (options, name) in [("", "ci"), (", helm: {releaseName: big}", "big")] {
        let repo = repo(&format!("source: {{path: chart{options}}}"), &files);
        repo.git("rm --quiet app.yaml");
        assert_eq!(repo.diff("--offline").json()["removed"][0]["name"], name);
    }
}

#[test]
fn the_chart_sees_the_applications_version_and_variables() {
    let repo = repo(
        "source: {path: chart, helm: {kubeVersion: '1.28.0', parameters: [{name: app, value: '${ARGOCD_APP_NAME}'}]}}",
        &[],
    );
    let (from, to) = (
        "\"runner:%s\" .Chart.AppVersion",
        "\"%s:%s\" .Values.app .Capabilities.KubeVersion.Minor",
    );
    repo.edit("chart/templates/set.yaml", from, to);
    repo.commit();
    repo.edit("app.yaml", "1.28", "1.29");
    repo.diff("--offline --kube-version 1.33.0")
        .rolls_to("linux:29");
}

#[test]
fn kustomize_options_that_only_argo_cd_takes_are_understood() {
    let runners = RUNNERS.replace(
        "image: runner:1",
        "containers: [{name: runner, image: runner}]",
    );
    let repo = repo(
        "source: {path: ci, kustomize: {components: [gone], ignoreMissingComponents: true, \
         replicas: [{name: web, count: '2'}], images: ['runner=mirror:*']}}",
        &[
            (
                "ci/kustomization.yaml",
                "resources: [ci.yaml, web.yaml]\nimages: [{name: runner, newTag: v1}]\n",
            ),
            (
                "ci/web.yaml",
                "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}}",
            ),
            ("ci/ci.yaml", &runners),
        ],
    );
    repo.edit("ci/kustomization.yaml", "v1", "v2");
    repo.diff("--offline").rolls_to("mirror:v2");
}

#[test]
fn of_two_sources_with_one_object_the_last_wins() {
    let files = [("first/ci.yaml", RUNNERS), ("last/ci.yaml", RUNNERS)];
    let repo = repo("sources: [{path: first}, {path: last}]", &files);
    repo.edit("first/ci.yaml", "runner:1", "runner:2");
    repo.diff("").forecasts(&[]);
    repo.commit();
    repo.git("rm --quiet last/ci.yaml");
    repo.write("last/README.md", "");
    repo.diff("").rolls_to("runner:2");
}
