//! Argo CD's ApplicationSets.

use crate::support::Repo;

/// Each Application installs `chart` with these options.
fn repo(settings: &str, name: &str, helm: &str) -> Repo {
    let set = format!(
        "\
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {{name: sets, namespace: argocd}}
spec:
  {settings}
  template:
    metadata: {{name: '{name}'}}
    spec:
      destination: {{namespace: ci}}
      source: {{path: chart, helm: {helm}}}
"
    );
    Repo::with_chart(&[
        ("set.yaml", &set),
        ("teams/a/values.yaml", "maxRunners: 3\nimage: runner:1\n"),
        ("teams/b/values.yaml", "maxRunners: 4\nimage: runner:1\n"),
        ("web/values.yaml", "title: one\n"),
        ("README.md", "one\n"),
    ])
}

fn team_values(parameter: &str) -> String {
    format!("{{valueFiles: ['/teams/{parameter}/values.yaml']}}")
}

#[test]
fn each_generator_leads_an_edit_to_its_own_application() {
    let directories = "generators: [{git: {directories: [{path: 'teams/*'}]}}]";
    let files = "generators: [{git: {files: [{path: 'teams/*/values.yaml'}]}}]";
    let list = "generators: [{list: {elements: [{team: a}, {team: b}]}}]";
    let go = |generators| format!("goTemplate: true\n  {generators}");
    for (settings, parameter) in [
        (list.into(), "{{team}}"),
        (go(list), "{{ .team | lower }}"),
        (directories.into(), "{{path.basename}}"),
        (go(directories), "{{ index .path.segments 1 }}"),
        (files.into(), "{{ path[1] }}"),
        (go(files), "{{.path.basenameNormalized}}"),
    ] {
        let repo = repo(&settings, parameter, &team_values(parameter));
        repo.edit("teams/b/values.yaml", "runner:1", "runner:2");
        let run = repo.diff("--offline");
        run.forecasts(&["ci/b 4 at teams/b/values.yaml:2"]);
        assert_eq!(run.calls, ["helm template"; 2], "{settings}");
    }
}

#[test]
fn a_matrix_multiplies_and_a_merge_overrides() {
    let helm = "{parameters: [{name: image, value: '{{image}}'}]}";
    let matrix = "generators: [{matrix: {generators: [{git: {files: [{path: 'teams/*/values.yaml'}]}}, \
        {list: {elements: [{size: s}, {size: l}]}}]}}]";
    let multiplied = repo(matrix, "{{path.basename}}-{{size}}", helm);
    multiplied.edit("teams/a/values.yaml", "runner:1", "runner:2");
    multiplied.diff("--offline").forecasts(&[
        "ci/a-l 1 at teams/a/values.yaml:2",
        "ci/a-s 1 at teams/a/values.yaml:2",
    ]);

    let merge = "generators: [{merge: {mergeKeys: [team], generators: [\
        {list: {elements: [{team: a, image: 'runner:1'}, {team: b, image: 'runner:1'}]}}, \
        {list: {elements: [{team: b, image: 'pinned:1'}]}}]}}]";
    let merged = repo(merge, "{{team}}", helm);
    merged.edit("set.yaml", "runner:1", "runner:2");
    merged
        .diff("--offline")
        .forecasts(&["ci/a 1 at set.yaml:5"]);
}

#[test]
fn a_directory_that_goes_or_is_excluded_takes_its_pool_along() {
    let generators = "generators: [{git: {directories: [{path: 'teams/*'}]}}]";
    let name = "{{path.basename}}";
    let repo = repo(generators, name, &team_values(name));
    let removed = || repo.diff("--offline").json()["removed"].take();
    repo.edit("set.yaml", "*'}", "*'}, {path: teams/a, exclude: true}");
    assert_eq!(removed()[0]["name"], "a");
    repo.commit();
    repo.git("rm --quiet -r teams/b");
    assert_eq!(removed()[0]["name"], "b");
}

#[test]
fn a_template_patch_and_a_selector_count() {
    let settings = "goTemplate: true\n  generators: [{list: {elements: [{team: a}, {team: b}]}, \
        selector: {matchLabels: {team: b}}}]\n  templatePatch: |\n    \
        spec: {source: {helm: {valuesObject: {image: '{{ .team }}:1'}}}}";
    let repo = repo(settings, "{{.team}}", "{}");
    repo.edit("set.yaml", "}}:1", "}}:2");
    repo.diff("--offline").rolls_to("b:2");
}

#[test]
fn what_only_argo_cd_can_generate_is_named_and_other_edits_stay_quiet() {
    for (settings, name, reason) in [
        ("generators: [{clusters: {}}]", "{{name}}", "clusters"),
        ("generators: [{scmProvider: {}}]", "{{name}}", "scmProvider"),
        (
            "goTemplate: true\n  generators: [{list: {elements: [{team: a}]}}]",
            "{{ .team | sha1sum }}",
            "cannot be evaluated",
        ),
    ] {
        let repo = repo(settings, name, &team_values(name));
        repo.edit("README.md", "one", "two");
        repo.edit("web/values.yaml", "one", "two");
        repo.diff("--offline").forecasts(&[]);
        repo.edit("teams/a/values.yaml", "runner:1", "runner:2");
        let run = repo.diff("--offline");
        run.names(0, "not-rendered set.yaml", reason);
        run.names(0, "not-rendered set.yaml", "teams/a/values.yaml");
    }
}
