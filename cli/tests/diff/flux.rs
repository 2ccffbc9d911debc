//! Flux's Kustomizations and HelmReleases.

use crate::support::{Repo, release};

pub fn kustomization(name: &str, path: &str, rest: &str) -> String {
    format!(
        "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {{name: {name}, namespace: flux-system}}\nspec:\n  path: {path}\n  sourceRef: {{kind: GitRepository, name: flux-system}}\n{rest}"
    )
}

/// Two clusters as `flux bootstrap` lays them out, each with its own variables.
pub fn clusters() -> Repo {
    let runners = release("linux")
        .replace("runner:1", "runner:${TAG}")
        .replace("50", "${MOST:=5}");
    let repo = Repo::new(&[
        ("apps/runners/linux.yaml", &runners),
        ("apps/web/web.yaml", &release("web")),
    ]);
    for (cluster, most) in [("prod", "  MOST: '50'\n"), ("test", "")] {
        let write =
            |name: &str, text: &str| repo.write(&format!("clusters/{cluster}/{name}"), text);
        write("flux-system/kustomization.yaml", "resources: [sync.yaml]\n");
        write(
            "flux-system/sync.yaml",
            &kustomization("flux-system", &format!("./clusters/{cluster}"), ""),
        );
        let rest = format!(
            "  targetNamespace: {cluster}\n  postBuild:\n    substituteFrom: [{{kind: ConfigMap, name: settings}}]\n"
        );
        write(
            "runners.yaml",
            &kustomization("runners", "./apps/runners", &rest),
        );
        write("web.yaml", &kustomization("web", "./apps/web", ""));
        write(
            "settings.yaml",
            &format!(
                "apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: settings, namespace: flux-system}}\ndata:\n  TAG: '1'\n{most}"
            ),
        );
    }
    repo.commit();
    repo
}

#[test]
fn of_many_releases_in_a_file_only_the_edited_one_is_rendered() {
    let [a, b, c] = ["a", "b", "c"].map(release);
    let repo = Repo::new(&[("sets.yaml", &[&*a, &b, &c].join("---\n"))]);
    repo.write(
        "sets.yaml",
        &[&*a, &b.replace("runner:1", "runner:2"), &c].join("---\n"),
    );
    let run = repo.diff("ARC");
    run.forecasts(&["ci/b 50 at sets.yaml:25"]);
    assert_eq!(run.calls, ["helm template"; 2]);
    repo.edit("sets.yaml", "runner:1", "runner:2");
    repo.diff("ARC").forecasts(&[
        "ci/a 50 at sets.yaml:12",
        "ci/b 50 at sets.yaml:25",
        "ci/c 50 at sets.yaml:38",
    ]);
}

#[test]
fn a_release_is_judged_in_each_cluster_with_its_variables() {
    let repo = clusters();
    repo.edit("apps/runners/linux.yaml", "runner:", "other:");
    let [prod, test] = [
        "prod/linux 50 at apps/runners/linux.yaml:12",
        "test/linux 5 at apps/runners/linux.yaml:12",
    ];
    let run = repo.diff("ARC");
    run.forecasts(&[prod, test]);
    assert_eq!(
        run.calls
            .iter()
            .filter(|call| call.starts_with("helm"))
            .count(),
        4
    );
    repo.diff("ARC clusters/prod").forecasts(&[prod]);
}

#[test]
fn a_variable_or_a_patch_reaches_only_its_own_cluster() {
    let repo = clusters();
    repo.edit("clusters/prod/settings.yaml", "'1'", "'2'");
    repo.diff("ARC")
        .forecasts(&["prod/linux 50 at clusters/prod/settings.yaml:5"]);
    repo.commit();
    let patch = "  patches:\n  - target: {kind: HelmRelease}\n    patch: |\n      - op: add\n        path: /spec/values/image\n        value: runner:9\n  postBuild";
    repo.edit("clusters/test/runners.yaml", "  postBuild", patch);
    repo.diff("ARC")
        .forecasts(&["test/linux 5 at clusters/test/runners.yaml:13"]);
}

#[test]
fn a_variable_that_only_the_cluster_has_is_named_until_it_is_given() {
    let repo = clusters();
    repo.git("rm --quiet -r clusters/test clusters/prod/settings.yaml");
    repo.commit();
    repo.edit("apps/runners/linux.yaml", "runner:", "other:");
    repo.diff("ARC --var MOST=7").names(
        0,
        "partly-rendered apps/runners/linux.yaml",
        "variable TAG",
    );
    repo.diff("ARC --var MOST=7 --var TAG=1")
        .forecasts(&["prod/linux 7 at apps/runners/linux.yaml:12"]);
}

fn with_values_from(reference: &str) -> String {
    release("linux").replace(
        "    image: runner:1\n",
        &format!("  valuesFrom: [{reference}]\n"),
    )
}

#[test]
fn values_are_followed_into_a_generator_and_into_another_directory() {
    let kustomization = "namespace: ci\nresources: [release.yaml]\nconfigMapGenerator: [{name: linux-values, files: [values.yaml=linux.yaml]}]\nconfigurations: [names.yaml]\n";
    let names = "nameReference: [{kind: ConfigMap, fieldSpecs: [{kind: HelmRelease, path: spec/valuesFrom/name}]}]\n";
    let repo = Repo::new(&[
        ("ci/kustomization.yaml", kustomization),
        ("ci/names.yaml", names),
        (
            "ci/release.yaml",
            &with_values_from("{kind: ConfigMap, name: linux-values}"),
        ),
        ("ci/linux.yaml", "maxRunners: 3\nimage: runner:1\n"),
    ]);
    repo.edit("ci/linux.yaml", "runner:1", "runner:2");
    repo.diff("ARC")
        .forecasts(&["ci/linux 50 at ci/linux.yaml:2"]);

    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: images, namespace: ci}\nstringData:\n  linux: runner:1\n";
    let reference = "{kind: Secret, name: images, valuesKey: linux, targetPath: image}";
    let repo = Repo::new(&[
        ("ci/release.yaml", &with_values_from(reference)),
        ("config/images.yaml", secret),
    ]);
    repo.edit("config/images.yaml", "runner:1", "runner:2");
    repo.diff("ARC")
        .forecasts(&["ci/linux 50 at config/images.yaml:5"]);
}

#[test]
fn a_change_of_what_cannot_be_seen_or_run_is_named() {
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: hidden, namespace: ci}\nstringData:\n  values.yaml: ENC[AES256_GCM,data:one]\n";
    let repo = Repo::new(&[
        (
            "release.yaml",
            &with_values_from("{kind: Secret, name: hidden}"),
        ),
        ("secret.yaml", secret),
    ]);
    repo.edit("secret.yaml", "one", "two");
    repo.diff("ARC")
        .names(0, "partly-rendered release.yaml", "encrypted");

    let repo = Repo::new(&[("release.yaml", &release("linux"))]);
    repo.edit(
        "release.yaml",
        "  values:",
        "  postRenderers: [{kustomize: {images: []}}]\n  values:",
    );
    repo.diff("ARC")
        .names(0, "partly-rendered release.yaml", "postRenderers");
}

#[test]
fn a_faulty_new_set_is_denied_although_a_chart_makes_it() {
    let repo = Repo::new(&[]);
    repo.write("release.yaml", &release("linux"));
    assert_eq!(repo.diff("ARC").status, 0);
    repo.edit("release.yaml", "image: runner:1", "container: main");
    let run = repo.diff("ARC");
    let finding = &run.json()["objects"][0]["findings"][0];
    assert_eq!(
        (run.status, &finding["rule"], &finding["action"]),
        (1, &"runner-template".into(), &"deny".into())
    );
}

#[test]
fn only_a_missing_chart_that_may_hold_a_pool_ends_with_exit_2() {
    let web = release("web")
        .replace("gha-runner-scale-set", "nginx")
        .replace("maxRunners", "replicas");
    let repo = Repo::new(&[("web.yaml", &web), ("linux.yaml", &release("linux"))]);
    repo.edit("web.yaml", "50", "60");
    repo.edit("linux.yaml", "  values:", "  interval: 1h\n  values:");
    repo.diff("--offline")
        .names(0, "not-rendered web.yaml", "no HelmRepository arc");
    repo.commit();
    repo.edit("linux.yaml", "runner:1", "runner:2");
    let run = repo.diff("--offline");
    run.names(2, "render-failed linux.yaml", "no HelmRepository arc");
    assert!(run.stdout.contains("--chart gha-runner-scale-set=PATH"));
}

#[test]
fn an_error_of_helms_shows_no_value_of_a_secret() {
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: hidden, namespace: ci}\nstringData:\n  values.yaml: 'token: canary-1234'\n";
    let release = with_values_from("{kind: Secret, name: hidden}")
        .replace("chart: gha-runner-scale-set", "chart: ./own")
        .replace("HelmRepository", "GitRepository");
    let repo = Repo::new(&[("release.yaml", &release), ("secret.yaml", secret)]);
    repo.add_chart("own");
    repo.commit();
    repo.write(
        "own/templates/check.yaml",
        "{{ fail (printf \"%s is wrong\" .Values.token) }}",
    );
    repo.diff("--offline")
        .names(2, "render-failed release.yaml", ": … is wrong");
}
