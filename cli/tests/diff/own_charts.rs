//! Charts that no release names, and the options that say how they are installed.

use crate::support::{RUNNERS, Repo};

/// A chart whose pool exists only under a condition.
fn repo(condition: &str) -> Repo {
    let pool = RUNNERS.replace("runner:1", "{{ .Values.image }}");
    let template = format!("{{{{ if {condition} }}}}\n{pool}{{{{ end }}}}\n");
    Repo::new(&[
        (
            "own/Chart.yaml",
            "{apiVersion: v2, name: own, version: 1.0.0}",
        ),
        (
            "own/values.yaml",
            "enabled: false\nimage: runner:1\ntitle: one\n",
        ),
        ("own/templates/pool.yaml", &template),
        ("own/README.md", "one\n"),
        ("sites/prod.yaml", "enabled: true\n"),
    ])
}

#[test]
fn a_pool_that_is_off_is_named_until_values_turn_it_on() {
    let repo = repo(".Values.enabled");
    repo.edit("own/values.yaml", "one", "two");
    repo.edit("own/README.md", "one", "two");
    repo.diff("--offline").forecasts(&[]);
    repo.edit("own/values.yaml", "runner:1", "runner:2");
    repo.diff("--offline")
        .names(0, "partly-rendered own/values.yaml", "no release names");
    repo.write("../outside.yaml", "enabled: true\n");
    for options in [
        "--set enabled=true",
        "--values sites/prod.yaml",
        "--values ../outside.yaml",
    ] {
        let run = repo.diff(&format!("--offline {options}"));
        run.forecasts(&["default/ci 12 at own/values.yaml:2"]);
    }
    let run = repo.diff("--values missing.yaml");
    assert!(
        run.status == 2 && run.stderr.contains("missing.yaml cannot be read"),
        "{run:?}"
    );
}

#[test]
fn each_revision_gets_its_own_version_of_a_values_file() {
    let repo = repo(".Values.enabled");
    repo.write("sites/prod.yaml", "enabled: true\nimage: runner:2\n");
    repo.diff("--offline").names(
        0,
        "not-rendered sites/prod.yaml",
        "values for the chart own",
    );
    let run = repo.diff("--offline --values sites/prod.yaml");
    run.forecasts(&["default/ci 12 at sites/prod.yaml:2"]);
}

#[test]
fn a_chart_sees_the_given_cluster() {
    for (condition, option) in [
        (
            ".Capabilities.APIVersions.Has \"example.com/v1\"",
            "--api-versions example.com/v1",
        ),
        (
            "eq .Capabilities.KubeVersion.Minor \"21\"",
            "--kube-version 1.21.0",
        ),
    ] {
        let repo = repo(condition);
        repo.edit("own/values.yaml", "runner:1", "runner:2");
        assert!(
            repo.diff("--offline")
                .unchecked()
                .concat()
                .contains("asks what the cluster has")
        );
        repo.diff(&format!("--offline {option}"))
            .rolls_to("runner:2");
    }
}

#[test]
fn every_part_of_a_chart_that_can_shape_a_hidden_pool_is_named() {
    let image = r#"{{ .Files.Get "tag" }}{{ .Values.tag }}{{ .Chart.AppVersion }}"#;
    let helper = format!(
        "{{{{ define \"pool\" }}}}{}{{{{ end }}}}",
        RUNNERS.replace("runner:1", image)
    );
    let files = [
        ("own/values.yaml", "inner: {tag: one}\n"),
        (
            "own/charts/inner/Chart.yaml",
            "{apiVersion: v2, name: inner, version: 1.0.0, appVersion: one}",
        ),
        ("own/charts/inner/tag", "one"),
        (
            "own/charts/inner/templates/all.yaml",
            "{{ if .Values.one }}{{ include \"pool\" . }}{{ end }}",
        ),
    ];
    let repo = Repo::new(&files);
    repo.write(
        "own/Chart.yaml",
        "{apiVersion: v2, name: own, version: 1.0.0}",
    );
    repo.write("own/charts/inner/templates/_pool.tpl", &helper);
    for (file, _) in files {
        repo.commit();
        repo.edit(file, "one", "two");
        repo.diff("--offline")
            .names(0, &format!("partly-rendered {file}"), "no release names");
    }
    repo.commit();
    repo.git("rm --quiet own/charts/inner/templates/_pool.tpl");
    repo.diff("--offline").names(
        0,
        "partly-rendered own/charts/inner/templates/_pool.tpl",
        "",
    );
}

#[test]
fn another_chart_and_a_bots_settings_stay_quiet() {
    let repo = repo(".Values.enabled");
    repo.write(
        "web/Chart.yaml",
        "{apiVersion: v2, name: web, version: 1.0.0}",
    );
    repo.write("web/values.yaml", "image: web:1\n");
    repo.write(
        "renovate.json",
        r#"{"ignoreDeps": ["gha-runner-scale-set"]}"#,
    );
    repo.diff("--offline").forecasts(&[]);
}
