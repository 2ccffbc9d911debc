//! A new version of ARC's controller deletes the scale sets that stay behind.

use serde_json::json;

use crate::support::{Repo, Run, release};

const DEPLOYMENT: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata: {name: arc, namespace: arc}
spec:
  template:
    spec:
      containers:
        - image: ghcr.io/actions/gha-runner-scale-set-controller:0.13.0
          args: []
";

const SET: &str = "\
apiVersion: actions.github.com/v1alpha1
kind: AutoscalingRunnerSet
metadata: {name: linux, namespace: ci, labels: {app.kubernetes.io/version: 0.13.0}}
spec:
  githubConfigUrl: https://github.com/example
  githubConfigSecret: login
  maxRunners: 50
  template: {spec: {containers: [{name: runner, image: runner}]}}
";

/// Each forecast removal, as `name certainty count`.
fn removals(run: &Run) -> Vec<String> {
    let report = run.json();
    let objects = report["objects"].as_array().unwrap().iter();
    let deleted = objects.filter(|it| it["operation"] == "DELETE");
    let line = |it: &serde_json::Value| {
        let entry = &it["forecast"][0];
        format!("{} {} {}", it["name"], entry["certainty"], entry["count"]).replace('"', "")
    };
    deleted.map(line).collect()
}

#[test]
fn only_a_set_that_no_longer_fits_is_removed() {
    let repo = Repo::new(&[
        (
            "ci/kustomization.yaml",
            "resources: [controller.yaml, set.yaml]\n",
        ),
        ("ci/controller.yaml", DEPLOYMENT),
        ("ci/set.yaml", SET),
    ]);
    repo.edit("ci/controller.yaml", "0.13.0", "0.13.1");
    assert_eq!(
        repo.diff("--offline").json()["standing"],
        "nothing-to-check"
    );

    repo.edit("ci/controller.yaml", "0.13.1", "0.14.0");
    let run = repo.diff("--offline --fail-on removal");
    assert_eq!(
        (run.status, removals(&run)),
        (1, vec!["linux will 50".into()])
    );
    assert_eq!(run.json()["effects"], "Removes up to 50 runners in 1 pool");
    assert_eq!(run.json()["removed"][0]["file"], "ci/set.yaml");

    repo.edit("ci/set.yaml", "0.13.0", "0.14.1");
    assert_eq!(removals(&repo.diff("--offline")), [""; 0]);

    repo.git("checkout --quiet ci/set.yaml");
    repo.edit(
        "ci/controller.yaml",
        "[]",
        "[--watch-single-namespace=other]",
    );
    assert_eq!(removals(&repo.diff("--offline")), [""; 0]);
}

#[test]
fn a_set_elsewhere_may_go_unless_it_has_a_controller_of_its_own() {
    let repo = Repo::new(&[
        ("system/controller.yaml", DEPLOYMENT),
        ("teams/set.yaml", SET),
        ("other/controller.yaml", DEPLOYMENT),
        ("other/set.yaml", &SET.replace("linux", "other")),
    ]);
    repo.edit("system/controller.yaml", "0.13.0", "0.14.0");
    let run = repo.diff("--offline");
    assert_eq!(removals(&run), ["linux may 50"]);
    assert_eq!(run.json()["removed"], json!([]));
}

#[test]
fn releases_are_rendered_although_only_the_controller_changes_or_else_named() {
    let flux = |name: &str| {
        format!(
            "---\napiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {{name: {name}, namespace: flux-system}}\nspec: {{path: ./{name}, sourceRef: {{kind: GitRepository, name: fleet}}}}\n"
        )
    };
    let controller = release("arc")
        .replace("scale-set", "scale-set-controller")
        .replace("0.1.0", "0.13.0");
    let repo = Repo::new(&[
        ("cluster/all.yaml", &(flux("system") + &flux("teams"))),
        (
            "system/arc.yaml",
            controller.split("  values").next().unwrap(),
        ),
        ("teams/linux.yaml", &release("linux")),
    ]);
    for (chart, template) in [("0.13.0", DEPLOYMENT), ("0.14.0", DEPLOYMENT), ("set", SET)] {
        repo.write(
            &format!("../{chart}/Chart.yaml"),
            "{apiVersion: v2, name: a, version: 1.0.0}",
        );
        let version = if chart == "set" { "0.13.0" } else { chart };
        repo.write(
            &format!("../{chart}/templates/a.yaml"),
            &template.replace("0.13.0", version),
        );
    }
    repo.edit("system/arc.yaml", "0.13.0", "0.14.0");
    let controllers = "--offline --chart gha-runner-scale-set-controller=../{version}";
    let run = repo.diff(&format!(
        "{controllers} --chart gha-runner-scale-set=../set"
    ));
    assert_eq!(
        (removals(&run), run.unchecked()),
        (vec!["linux will 50".into()], vec![])
    );

    let threat = "controller 0.14.0 deletes every runner scale set that stays at 0.13.0";
    for (options, file) in [
        (controllers, "teams/linux.yaml"),
        ("--offline", "system/arc.yaml"),
    ] {
        let gaps = repo.diff(options).unchecked();
        assert!(
            gaps.iter()
                .any(|it| it.contains(file) && it.contains(threat)),
            "{gaps:#?}"
        );
    }
}

#[test]
fn check_says_so_if_it_sees_no_set() {
    let repo = Repo::new(&[
        ("old.yaml", DEPLOYMENT),
        ("new.yaml", &DEPLOYMENT.replace("0.13", "0.14")),
    ]);
    let run = repo.run("check new.yaml --old old.yaml --output json");
    run.names(0, "partly-rendered new.yaml", "none is in sight");
}
