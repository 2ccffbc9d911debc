//! `poolwarden approve`, after which the change must pass.

mod failures;

use std::fs;

use crate::argo::{ARC, application};
use crate::support::{RUNNERS, Repo, release};
use crate::{flux, manifests};

const GATE: &str = "--settings ../gate.yaml";
const KEY: &str = "poolwarden.io/approve-rollout";

fn ask_for_approval(repo: &Repo) {
    repo.write("../gate.yaml", "approval: {minAffected: 1}\n");
}

/// Approves the working tree. Only these files may change, and none of them may lose a line.
#[track_caller]
fn approves(repo: &Repo, expected: &[&str]) {
    ask_for_approval(repo);
    repo.git("add --all");
    let run = repo.run(&format!("approve --base HEAD ARC {GATE}"));
    assert_eq!(run.status, 0, "{run:?}");
    let changes = repo
        .output(repo.command("git").args(["diff", "--numstat"]))
        .stdout;
    let files = changes
        .lines()
        .map(|line| line.split_once("\t0\t").map_or(line, |it| it.1));
    assert_eq!(Vec::from_iter(files), expected, "{run:?}");
    assert_eq!(
        repo.diff(&format!("ARC {GATE}")).json()["standing"],
        "admitted"
    );
}

#[test]
fn a_manifest_gets_the_printed_value_and_keeps_all_else() {
    let old = format!(
        "# The runners\n{}",
        RUNNERS.replace("name: ci", "name: ci  # keep")
    );
    let repo = Repo::new(&[
        ("old.yaml", &old),
        ("new.yaml", &old.replace("runner:1", "runner:2")),
    ]);
    ask_for_approval(&repo);
    let arguments = format!("new.yaml --old old.yaml {GATE}");
    for image in ["runner:2", "runner:3"] {
        repo.edit("new.yaml", "runner:2", image);
        let denial = repo.run(&format!("check {arguments}")).stdout;
        let printed = printed(&denial);
        assert_eq!(repo.run(&format!("approve {arguments}")).status, 0);
        let added = format!("# keep\n  annotations:\n    {KEY}: {printed}\n");
        assert_eq!(
            repo.read("new.yaml").replace('"', ""),
            old.replace("runner:1", image).replace("# keep\n", &added)
        );
        assert_eq!(repo.run(&format!("check {arguments}")).status, 0);
    }
    let approved = repo.read("new.yaml");
    assert_eq!(
        repo.run(&format!("approve {arguments}")).stdout,
        "No token is missing\n"
    );
    assert_eq!(repo.read("new.yaml"), approved);
}

#[test]
fn every_way_of_saving_a_file_stays_what_it_is() {
    let object = poolwarden_cli::yaml::read(RUNNERS.as_bytes())
        .unwrap()
        .roots()
        .next()
        .unwrap()
        .to_value();
    let mut other = object.clone();
    other["metadata"]["name"] = "other".into();
    let list = serde_json::json!({"apiVersion": "v1", "kind": "List", "items": [object, other]});
    let utf8: fn(&str) -> Vec<u8> = |text| text.into();
    let utf16: fn(&str) -> Vec<u8> =
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (old, encode) in [
        (format!("\u{feff}{}", RUNNERS.replace('\n', "\r\n")), utf8),
        (format!("\u{feff}{RUNNERS}"), utf16),
        (
            format!(
                "{RUNNERS}---\n{}",
                RUNNERS.replace("name: ci", "name: other")
            ),
            utf8,
        ),
        (format!("{list:#}\n"), utf8),
        (list.to_string(), utf8),
    ] {
        let repo = Repo::new(&[("old.yaml", &old)]);
        ask_for_approval(&repo);
        let new = encode(&old.replace("runner:1", "runner:2"));
        fs::write(repo.path("new.yaml"), &new).unwrap();
        for command in ["approve", "check"] {
            let run = repo.run(&format!("{command} new.yaml --old old.yaml {GATE}"));
            assert_eq!(run.status, 0, "{old} {run:?}");
        }
        let written = fs::read(repo.path("new.yaml")).unwrap();
        let mut rest = written.iter();
        assert!(
            new.iter().all(|byte| rest.any(|it| it == byte)),
            "more than an insertion: {old}"
        );
        assert_eq!(
            old.starts_with('{'),
            serde_json::from_slice::<serde_json::Value>(&written).is_ok()
        );
    }
}

#[test]
fn a_token_goes_where_the_overlay_was_edited() {
    let repo = manifests::overlays();
    repo.edit("prod/patch.yaml", "large", "huge");
    repo.edit("prod/patch.yaml", " {name: ci}", "\n  name: ci");
    approves(&repo, &["prod/patch.yaml"]);

    let repo = manifests::overlays();
    repo.edit("base/runners.yaml", "runner:1", "runner:2");
    approves(&repo, &["base/runners.yaml"]);

    let repo = manifests::overlays();
    let patch = "patches:\n- target: {kind: RunnerDeployment}\n  patch: '- {op: add, path: /spec/template/spec/group, value: one}'\nresources";
    repo.edit("test/kustomization.yaml", "resources", patch);
    approves(&repo, &["test/kustomization.yaml"]);
    repo.commit();
    repo.edit("test/kustomization.yaml", "value: one", "value: two");
    assert_eq!(repo.run(&format!("approve --base HEAD {GATE}")).status, 0);
    assert_eq!(repo.read("test/kustomization.yaml").matches(KEY).count(), 1);
}

#[test]
fn each_release_gets_its_token_in_its_values() {
    let repo = Repo::new(&[("sets.yaml", &["a", "b", "c"].map(release).join("---\n"))]);
    repo.edit("sets.yaml", "runner:1", "runner:2");
    approves(&repo, &["sets.yaml"]);
    assert_eq!(
        repo.read("sets.yaml")
            .matches(&format!("    annotations:\n      {KEY}"))
            .count(),
        3
    );

    let repo = flux::clusters();
    repo.edit("apps/runners/linux.yaml", "runner:", "other:");
    approves(&repo, &["apps/runners/linux.yaml"]);
}

#[test]
fn argo_cd_and_bare_values_get_theirs_too() {
    let inline = "source:\n    repoURL: registry.example.com/charts\n    chart: gha-runner-scale-set\n    helm:\n      values: |\n        # The image\n        image: runner:1\n\n        maxRunners: 3\n      releaseName: big";
    let sources =
        format!("sources: [{{{ARC}, helm: {{valueFiles: [$own/values.yaml]}}}}, {{ref: own}}]");
    let files = [
        ("bare/values.yaml", "maxRunners: 3\nimage: runner:1\n"),
        ("inline.yaml", &application("inline", inline)),
        ("values.yaml", "image: runner:1 # the image\n"),
        ("app.yaml", &application("linux", &sources)),
    ];
    let repo = Repo::new(&files);
    let edited = [files[0].0, files[1].0, files[2].0];
    for file in edited {
        repo.edit(file, "runner:1", "runner:2");
    }
    approves(&repo, &edited);
}

#[test]
fn what_cannot_be_written_is_named_and_left_as_it_was() {
    let release = release("linux")
        .replace("chart: gha-runner-scale-set", "chart: ./deaf")
        .replace("HelmRepository", "GitRepository");
    let anchored = RUNNERS.replace(
        "  name: ci\n",
        "  name: ci\n  annotations: &all {a: b}\n  labels: *all\n",
    );
    let repo = Repo::new(&[
        ("linux.yaml", &release),
        ("anchored.yaml", &anchored),
        ("plain/ci.yaml", RUNNERS),
    ]);
    repo.add_chart("deaf");
    repo.edit(
        "deaf/templates/set.yaml",
        "toJson .Values.annotations",
        "toJson dict",
    );
    repo.commit();
    ask_for_approval(&repo);
    for file in ["linux.yaml", "anchored.yaml", "plain/ci.yaml"] {
        repo.edit(file, "runner:1", "runner:2");
    }
    let run = repo.run(&format!("approve --base HEAD --offline {GATE}"));
    assert_eq!(run.status, 1);
    for part in [
        "even with the token in linux.yaml",
        "anchored.yaml: an edit there",
        "Approved: 1 of 3",
    ] {
        assert!(run.stdout.contains(part), "{run:?}");
    }
    assert_eq!(
        repo.read("linux.yaml"),
        release.replace("runner:1", "runner:2")
    );
    assert_eq!(
        repo.read("anchored.yaml"),
        anchored.replace("runner:1", "runner:2")
    );
}

#[test]
fn a_deletion_is_told_how_its_token_gets_onto_the_stored_object() {
    let repo = Repo::new(&[("ci.yaml", RUNNERS)]);
    repo.write("../gate.yaml", "approval: {covers: [delete]}\n");
    fs::remove_file(repo.path("ci.yaml")).unwrap();
    let run = repo.run(&format!("approve --base HEAD {GATE}"));
    assert_eq!(run.status, 1, "{run:?}");
    assert!(run.stdout.contains("on the stored object first"), "{run:?}");
    assert!(
        run.stdout.contains("kubectl annotate --overwrite"),
        "{run:?}"
    );

    // Following the advice, in a commit of its own, lets the deletion pass.
    let annotation = format!(
        "  name: ci\n  annotations:\n    {KEY}: '{}'\n",
        printed(&run.stdout)
    );
    repo.write("ci.yaml", &RUNNERS.replace("  name: ci\n", &annotation));
    repo.commit();
    fs::remove_file(repo.path("ci.yaml")).unwrap();
    assert_eq!(repo.diff(GATE).status, 0);
}

#[test]
fn the_printed_value_is_the_same_before_and_after_approval() {
    let repo = Repo::new(&[("ci.yaml", RUNNERS)]);
    ask_for_approval(&repo);
    for (from, to) in [("runner:1", "runner:2"), ("runner:2", "runner:3")] {
        repo.edit("ci.yaml", from, to);
        let value = || printed(&repo.run(&format!("diff --base HEAD {GATE}")).stdout);
        let before = value();
        assert_eq!(repo.run(&format!("approve --base HEAD {GATE}")).status, 0);
        assert!(repo.read("ci.yaml").contains(&before));
        assert_eq!(value(), before);
        repo.commit();
    }
}

/// The annotation's value, as the output first gives it.
#[track_caller]
fn printed(output: &str) -> String {
    let rest = output.split_once(&format!("{KEY}=")).expect(output).1;
    rest.split_whitespace().next().unwrap().into()
}
