//! Plain manifests, Kustomize overlays, and Git itself.

use std::fs;

use crate::support::{RUNNERS, Repo};

const PATCH: &str = "\
apiVersion: actions.summerwind.dev/v1alpha1
kind: RunnerDeployment
metadata: {name: ci}
spec:
  replicas: 40
  template:
    spec:
      group: large
";

pub fn overlays() -> Repo {
    Repo::new(&[
        ("base/kustomization.yaml", "resources: [runners.yaml]\n"),
        ("base/runners.yaml", RUNNERS),
        (
            "prod/kustomization.yaml",
            "namespace: prod\nresources: [../base]\npatches: [{path: patch.yaml}]\n",
        ),
        ("prod/patch.yaml", PATCH),
        (
            "test/kustomization.yaml",
            "namespace: test\nnamePrefix: t-\nresources: [../base]\n",
        ),
        (
            "README.md",
            "About RunnerDeployment in actions.summerwind.dev\n",
        ),
    ])
}

#[test]
fn a_plain_change_is_forecast_and_neither_the_tree_nor_the_index_is_touched() {
    let repo = Repo::new(&[("a b/é.yaml", RUNNERS), ("other.yaml", "a: 1\n")]);
    repo.edit("a b/é.yaml", "runner:1", "runner:2");
    repo.write("other.yaml", "a: 1\n");
    repo.write("broken.yaml", "a: [{{ b\n");
    let index = fs::read(repo.path(".git/index")).unwrap();
    let run = repo.diff("");
    run.forecasts(&["default/ci 12 at a b/é.yaml:10"]);
    assert!(run.calls.is_empty());
    assert_eq!(fs::read(repo.path(".git/index")).unwrap(), index);
    assert_eq!(fs::read_dir(repo.path("")).unwrap().count(), 4);
    assert_eq!(repo.diff("--fail-on rollout").status, 1);
}

#[test]
fn a_patch_is_judged_in_its_overlay_and_no_other_is_built() {
    let repo = overlays();
    repo.edit("prod/patch.yaml", "large", "huge");
    let run = repo.diff("");
    run.forecasts(&["prod/ci 40 at prod/patch.yaml:8"]);
    assert_eq!(run.calls, ["kustomize build"; 2]);
}

#[test]
fn a_base_is_judged_in_each_overlay_that_is_asked_for() {
    let repo = overlays();
    repo.edit("base/runners.yaml", "runner:1", "runner:2");
    let [prod, test] = [
        "prod/ci 40 at base/runners.yaml:10",
        "test/t-ci 12 at base/runners.yaml:10",
    ];
    repo.diff("").forecasts(&[prod, test]);
    repo.diff("prod").forecasts(&[prod]);
    repo.diff("--exclude prod").forecasts(&[test]);
}

#[test]
fn a_change_that_reaches_no_pool_renders_nothing_and_admits_nothing() {
    let repo = overlays();
    repo.edit("README.md", "About", "All about");
    repo.write("web/kustomization.yaml", "resources: [missing.yaml]\n");
    let run = repo.diff("--fail-on unchecked");
    assert_eq!((run.status, run.calls.len()), (0, 0));
    assert_eq!(run.json()["standing"], "nothing-to-check");
}

#[test]
fn a_moved_file_and_a_first_kustomization_are_no_new_pools() {
    let repo = Repo::new(&[("a/ci.yaml", RUNNERS)]);
    repo.git("mv a b");
    repo.edit("b/ci.yaml", "runner:1", "runner:2");
    repo.diff("").forecasts(&["default/ci 12 at b/ci.yaml:10"]);
    repo.commit();
    repo.write(
        "b/kustomization.yaml",
        "resources: [ci.yaml]\npatches: [{path: patch.yaml}]\n",
    );
    repo.write("b/patch.yaml", PATCH);
    repo.diff("")
        .forecasts(&["default/ci 40 at b/patch.yaml:8"]);
}

#[test]
fn a_pool_that_is_renamed_or_no_longer_listed_goes_away() {
    let repo = overlays();
    repo.edit("test/kustomization.yaml", "t-", "u-");
    let run = repo.diff("--fail-on removal");
    let removed = &run.json()["removed"][0];
    assert_eq!((run.status, &removed["name"]), (1, &"t-ci".into()));
    assert_eq!(removed["pools"][0]["count"], 12);
    assert_eq!(removed["renamedTo"], "RunnerDeployment test/u-ci");
    repo.commit();
    repo.write("test/kustomization.yaml", "resources: []\n");
    assert_eq!(repo.diff("").json()["standing"], "removals-only");
}

#[test]
fn namesakes_of_two_clusters_pair_with_their_own_and_a_repeat_is_named() {
    let other = RUNNERS.replace("runner:1", "runner:2").replace("12", "5");
    let repo = Repo::new(&[("a/ci.yaml", RUNNERS), ("b/ci.yaml", &other)]);
    repo.edit("a/ci.yaml", "runner:1", "runner:2");
    repo.edit("b/ci.yaml", "runner:2", "runner:3");
    repo.diff("").forecasts(&[
        "default/ci 12 at a/ci.yaml:10",
        "default/ci 5 at b/ci.yaml:10",
    ]);
    repo.commit();
    repo.write("a/copy.yaml", RUNNERS);
    repo.diff("")
        .names(0, "duplicate a/copy.yaml", "a/ci.yaml:1");
}

#[test]
fn what_cannot_be_built_is_named_and_removes_nothing() {
    for (entry, reason) in [
        ("missing.yaml", "missing.yaml"),
        ("../../calls", "outside the repository"),
    ] {
        let repo = overlays();
        repo.edit(
            "prod/kustomization.yaml",
            "../base",
            &format!("../base, {entry}"),
        );
        let run = repo.diff("");
        run.names(2, "render-failed prod/kustomization.yaml", reason);
        assert_eq!(run.json()["totals"]["removed"], 0);
    }
}

#[test]
fn no_plugin_runs_and_nothing_is_fetched_offline() {
    let repo = overlays();
    let plugin = "apiVersion: example.com/v1\nkind: Tool\nmetadata:\n  name: a\n  annotations:\n    config.kubernetes.io/function: 'exec: {path: ./tool}'\n";
    repo.executable(
        "test/tool",
        &format!("#!/bin/sh\ntouch {:?}\n", repo.beside("ran")),
    );
    repo.write("test/plugin.yaml", plugin);
    repo.edit(
        "test/kustomization.yaml",
        "resources",
        "transformers: [plugin.yaml]\nresources",
    );
    repo.diff("").names(0, "partly-rendered", "the plugin Tool");
    assert!(!repo.beside("ran").exists());

    let repo = overlays();
    let remote = format!("../base, 'http://{}/more.yaml'", crate::registry::serve());
    repo.edit("test/kustomization.yaml", "../base", &remote);
    repo.diff("--offline")
        .names(0, "partly-rendered", "--offline leaves out");
}

#[test]
fn a_template_of_another_tool_is_named() {
    let repo = Repo::new(&[]);
    repo.write("runners.cue", "chart = \"gha-runner-scale-set\"\n");
    repo.diff("")
        .names(0, "not-rendered runners.cue", "no manifest");
    assert_eq!(repo.diff("--fail-on unchecked").status, 1);
}

#[test]
fn a_link_stands_for_its_target() {
    let repo = overlays();
    repo.git("mv base/runners.yaml shared.txt");
    std::os::unix::fs::symlink("../shared.txt", repo.path("base/runners.yaml")).unwrap();
    repo.commit();
    repo.edit("shared.txt", "runner:1", "runner:2");
    repo.diff("prod")
        .forecasts(&["prod/ci 40 at base/runners.yaml:10"]);
}

#[test]
fn bad_arguments_name_their_cause() {
    let repo = overlays();
    for (arguments, cause) in [
        ("diff --base origin/main", "no revision origin/main"),
        ("diff --base=--output=x", "no revision"),
        ("diff --base HEAD staging", "neither revision has this path"),
        ("diff --base HEAD --chart a=nowhere", "there is no nowhere"),
        ("diff --base HEAD --var a", "expected a name"),
    ] {
        let run = repo.run(arguments);
        assert!(run.status == 2 && run.stderr.contains(cause), "{run:?}");
    }
}

#[test]
fn a_patch_of_a_component_that_nothing_includes_is_named() {
    let component = "kind: Component\npatches: [{path: patch.yaml}]\n";
    let repo = Repo::new(&[
        ("large/kustomization.yaml", component),
        ("large/patch.yaml", PATCH),
    ]);
    repo.edit("large/patch.yaml", "large", "huge");
    repo.diff("")
        .names(0, "not-rendered large/patch.yaml", "no overlay includes");
}
