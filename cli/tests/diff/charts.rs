//! Where charts come from, and values that no release describes.

use crate::registry;
use crate::support::{Repo, release};

fn source(kind: &str, spec: &str) -> String {
    format!(
        "apiVersion: source.toolkit.fluxcd.io/v1\nkind: {kind}\nmetadata: {{name: arc, namespace: ci}}\nspec:\n  {spec}\n"
    )
}

fn with_default_image() -> String {
    release("linux").replace("    image: runner:1\n", "")
}

#[test]
fn each_side_pulls_its_own_version_once() {
    let address = registry::serve();
    for url in [
        format!("oci://{address}/charts"),
        format!("http://{address}"),
    ] {
        let repository = source("HelmRepository", &format!("url: {url}"));
        let repo = Repo::new(&[
            ("ci/linux.yaml", &with_default_image()),
            ("sources/arc.yaml", &repository),
        ]);
        repo.edit("ci/linux.yaml", "0.1.0", "0.2.0");
        repo.diff("--offline")
            .names(2, "render-failed", "not in the cache");
        for (arguments, pulls) in [("", 2), ("", 0), ("--offline", 0)] {
            let run = repo.diff(arguments);
            run.forecasts(&["ci/linux 50 at ci/linux.yaml:8"]);
            assert_eq!(
                run.calls.iter().filter(|call| *call == "helm pull").count(),
                pulls
            );
        }
        repo.edit("ci/linux.yaml", "0.2.0", "0.3.0");
        repo.diff("")
            .names(2, "render-failed", "0.3.0 cannot be pulled");
    }
}

#[test]
fn a_new_tag_of_an_oci_repository_reaches_its_release() {
    let url = format!("oci://{}/charts/gha-runner-scale-set", registry::serve());
    let release = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: linux, namespace: ci}\nspec: {chartRef: {kind: OCIRepository, name: arc}}\n";
    let repository = source(
        "OCIRepository",
        &format!("url: {url}\n  ref:\n    tag: 0.1.0"),
    );
    let repo = Repo::new(&[
        ("ci/linux.yaml", release),
        ("sources/arc.yaml", &repository),
    ]);
    repo.edit("sources/arc.yaml", "tag: 0.1.0", "semver: 0.2.x");
    repo.diff("")
        .forecasts(&["ci/linux 1 at sources/arc.yaml:7"]);
}

#[test]
fn one_chart_for_two_versions_is_named() {
    let repo = Repo::new(&[("linux.yaml", &with_default_image())]);
    repo.edit("linux.yaml", "0.1.0", "0.2.0");
    repo.diff("ARC")
        .names(0, "partly-rendered linux.yaml", "{version}");
    repo.add_chart("../0.1.0");
    repo.add_chart("../0.2.0");
    repo.edit("../0.2.0/Chart.yaml", "\"1\"", "\"2\"");
    let mirror = format!("oci://{}/charts/gha-runner-scale-set", registry::serve());
    for place in ["../{version}", &mirror] {
        repo.diff(&format!("--chart gha-runner-scale-set={place}"))
            .forecasts(&["ci/linux 50 at linux.yaml:8"]);
    }
}

#[test]
fn a_bare_values_file_needs_a_chart() {
    let repo = Repo::new(&[("linux/values.yaml", "maxRunners: 9\nimage: runner:1\n")]);
    repo.edit("linux/values.yaml", "runner:1", "runner:2");
    repo.diff("--offline")
        .names(2, "render-failed linux/values.yaml", "which chart");
    for place in ["../{version}", "oci://127.0.0.1:1/chart:{version}"] {
        repo.diff(&format!("--offline --chart gha-runner-scale-set={place}"))
            .names(2, "render-failed linux/values.yaml", "names a version");
    }
    repo.diff("ARC --namespace ci")
        .forecasts(&["ci/linux 9 at linux/values.yaml:2"]);
}

#[test]
fn credentials_that_a_pipeline_passes_are_supplied() {
    for credentials in [
        "# githubConfigSecret comes from the pipeline",
        "githubConfigSecret: {github_token: ''}",
        "githubConfigSecret: ''",
        "githubConfigSecret:",
    ] {
        let values = format!("maxRunners: 9\nimage: runner:1\n{credentials}\n");
        let repo = Repo::new(&[("linux/values.yaml", &values)]);
        repo.add_chart("../strict");
        repo.edit(
            "../strict/templates/set.yaml",
            "github-app",
            r#"{{ required "no token" .Values.githubConfigSecret.github_token }}"#,
        );
        repo.edit("linux/values.yaml", "runner:1", "runner:2");
        repo.diff("--chart gha-runner-scale-set=../strict --namespace ci")
            .forecasts(&["ci/linux 9 at linux/values.yaml:2"]);
    }
}

#[test]
fn half_a_controller_account_is_completed() {
    for half in ["name: own", "namespace: own"] {
        let values =
            format!("maxRunners: 9\nimage: runner:1\ncontrollerServiceAccount: {{{half}}}\n");
        let repo = Repo::new(&[("linux/values.yaml", &values)]);
        repo.add_chart("../strict");
        repo.edit(
            "../strict/templates/set.yaml",
            "not .Values.controllerServiceAccount",
            "not (and .Values.controllerServiceAccount.name .Values.controllerServiceAccount.namespace)",
        );
        repo.edit("linux/values.yaml", "runner:1", "runner:2");
        repo.diff("--chart gha-runner-scale-set=../strict --namespace ci")
            .forecasts(&["ci/linux 9 at linux/values.yaml:2"]);
    }
}

#[test]
fn an_umbrella_chart_gets_its_dependency() {
    let url = format!("oci://{}/charts", registry::serve());
    let chart = format!(
        "apiVersion: v2\nname: a\nversion: 1.0.0\ndependencies: [{{name: gha-runner-scale-set, alias: set, version: 0.2.0, repository: '{url}'}}]\n"
    );
    let repo = Repo::new(&[
        ("linux/Chart.yaml", &chart),
        (
            "linux/values.yaml",
            "set:\n  maxRunners: 9\n  image: runner:1\n",
        ),
    ]);
    repo.edit("linux/values.yaml", "runner:1", "runner:2");
    for arguments in ["", "ARC"] {
        repo.diff(arguments)
            .forecasts(&["default/linux 9 at linux/values.yaml:3"]);
    }
}

#[test]
fn a_template_of_a_renamed_fork_reaches_its_release() {
    let release = with_default_image()
        .replace("chart: gha-runner-scale-set", "chart: ./fork")
        .replace("HelmRepository", "GitRepository");
    let repo = Repo::new(&[("linux.yaml", &release)]);
    repo.add_chart("fork");
    repo.edit("fork/Chart.yaml", "gha-runner-scale-set", "fork");
    repo.commit();
    repo.edit(
        "fork/templates/set.yaml",
        "serviceAccountName: runner",
        "serviceAccountName: other",
    );
    repo.diff("--offline")
        .forecasts(&["ci/linux 50 at fork/templates/set.yaml:23"]);
}

#[test]
fn a_template_that_only_unseen_values_turn_on_is_named() {
    let repo = Repo::new(&[("README.md", "")]);
    repo.add_chart("own");
    repo.commit();
    repo.edit(
        "own/templates/set.yaml",
        "serviceAccountName: runner",
        "serviceAccountName: {{ .Values.account | default \"runner\" }}",
    );
    repo.diff("--offline")
        .names(0, "partly-rendered own/templates/set.yaml", "own values");
}

#[test]
fn the_helm_charts_of_a_kustomization_are_rendered() {
    let kustomization = "namespace: ci\nhelmCharts:\n- {name: gha-runner-scale-set, repo: 'oci://registry.example.com/charts', version: 0.1.0, releaseName: linux, valuesFile: values.yaml}\n";
    let repo = Repo::new(&[
        ("ci/kustomization.yaml", kustomization),
        ("ci/values.yaml", "maxRunners: 9\nimage: runner:1\n"),
    ]);
    repo.edit("ci/values.yaml", "runner:1", "runner:2");
    repo.diff("ARC")
        .forecasts(&["ci/linux 9 at ci/values.yaml:2"]);
}

#[test]
fn an_entry_of_helm_charts_can_state_the_clusters_version() {
    let kustomization =
        "helmGlobals: {chartHome: .}\nhelmCharts: [{name: chart, kubeVersion: 1.28.0}]\n";
    let repo = Repo::with_chart(&[("kustomization.yaml", kustomization)]);
    repo.edit(
        "chart/templates/set.yaml",
        "Chart.AppVersion",
        "Capabilities.KubeVersion.Minor",
    );
    repo.commit();
    repo.edit("kustomization.yaml", "1.28", "1.29");
    repo.diff("--offline").rolls_to("runner:29");
}
