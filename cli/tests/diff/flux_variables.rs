//! Flux's `postBuild`: variables that are absent, unknown or secret.

use crate::flux::kustomization;
use crate::flux_sources::own_release;
use crate::support::{RUNNERS, Repo};

const FROM_SECRET: &str = "{substituteFrom: [{kind: Secret, name: site}]}";
const APPROVAL: &str = "--offline --settings ../settings.yaml";

fn repo(post_build: &str, manifest: &str) -> Repo {
    let sync = kustomization("ci", "./ci", &format!("  postBuild: {post_build}\n"));
    let repo = Repo::with_chart(&[("sync.yaml", &sync), ("ci/ci.yaml", manifest)]);
    repo.write("../settings.yaml", "approval: {minAffected: 1}\n");
    repo
}

fn add_secret(repo: &Repo, data: &str) {
    let secret =
        format!("apiVersion: v1\nkind: Secret\nmetadata: {{name: site}}\nstringData: {data}\n");
    repo.write("secret.yaml", &secret);
    repo.commit();
}

#[test]
fn text_is_substituted_only_as_flux_would() {
    for (post_build, written, image) in [
        ("{}", "a${TAG:=2}", "a${TAG:=2}"),
        ("{substituteStrategy: Always}", "a${TAG:=2}", "a2"),
        ("{substitute: {TAG: '2'}}", "a$$b${TAG}", "a$b2"),
    ] {
        let repo = repo(post_build, RUNNERS);
        repo.edit("ci/ci.yaml", "runner:1", written);
        repo.diff("").rolls_to(image);
    }
    let repo = repo("{substitute: {TAG: '2'}}", RUNNERS);
    repo.edit("ci/ci.yaml", "runner:1", "runner:1${UNSET}");
    repo.diff("")
        .names(0, "partly-rendered ci/ci.yaml", "UNSET is not set");
}

#[test]
fn an_unknown_value_gives_no_token() {
    let repo = repo(
        FROM_SECRET,
        &RUNNERS.replace("runner:1", "${MIRROR}/runner:1"),
    );
    repo.edit("ci/ci.yaml", "runner:1", "runner:2");
    // The variable's own text as its value gives the token that must not be shown.
    let literal = repo
        .diff(&format!("{APPROVAL} --var MIRROR=${{MIRROR}}"))
        .json();
    let token = literal["objects"][0]["approvalToken"].as_str().unwrap();
    let run = repo.diff(APPROVAL);
    run.names(1, "partly-rendered ci/ci.yaml", "variable MIRROR");
    assert_eq!(run.replaced(), ["default/ci 12 at ci/ci.yaml:10"]);
    assert!(!run.stdout.contains(token), "{run:?}");
}

#[test]
fn an_unknown_size_or_name_gives_no_count_and_no_removal() {
    let release = own_release("", "values: {maxRunners: 12, image: 'runner:1'}");
    for (manifest, from, to) in [
        (RUNNERS, "12", "${SIZE}"),
        (&release, "12", "'${SIZE}'"),
        (RUNNERS, "name: ci", "name: ${NAME}"),
    ] {
        let repo = repo(FROM_SECRET, manifest);
        repo.edit("ci/ci.yaml", from, to);
        let run = repo.diff("--offline --fail-on rollout,removal");
        assert!(
            run.status == 0 && run.unchecked().concat().contains("variable"),
            "{run:?}"
        );
        repo.edit("ci/ci.yaml", "runner:1", "runner:2");
        let run = repo.diff("--offline");
        assert!(!run.stdout.contains("up to"), "{run:?}");
    }
}

#[test]
fn no_output_shows_a_value_of_a_secret() {
    let named = RUNNERS.replace("name: ci", "name: ci-${SITE}");
    let valued = own_release(
        "",
        "values: {maxRunners: 2}\n  valuesFrom: [{kind: Secret, name: site, valuesKey: IMAGE, targetPath: image}]",
    );
    let elsewhere = kustomization("inner", "./${SITE}/one", "");
    for (manifest, file, from, to) in [
        (&*named, "ci/ci.yaml", "runner:1", "${IMAGE}"),
        (&named, "ci/ci.yaml", "name: ci", "name: cd"),
        (&named, "secret.yaml", "canary-1", "canary-3"),
        (&valued, "secret.yaml", "canary-2", "canary-3"),
        (&elsewhere, "ci/ci.yaml", "one", "two"),
    ] {
        let repo = repo(FROM_SECRET, manifest);
        add_secret(&repo, "{SITE: canary-1, IMAGE: 'canary-2/runner:1'}");
        repo.edit(file, from, to);
        for output in ["text", "json", "markdown"] {
            let run = repo.run(&format!("diff --base HEAD {APPROVAL} --output {output}"));
            let said = run.stdout + &run.stderr;
            assert!(said.contains('…') && !said.contains("canary"), "{said}");
        }
    }
}
