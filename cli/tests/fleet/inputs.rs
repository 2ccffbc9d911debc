//! What `plan` reads, how it prints, and when it fails.

use std::process::Command;
use std::{env, fs};

use serde_json::{Value, json};

use crate::karpenter::{self, NEW_IMAGE};
use crate::support::{Fleet, Run, command, folder, outline, run_in, words};

fn plan(fleet: &Fleet, flags: &str) -> Run {
    let arguments = format!("plan change.json {flags}");
    fleet.run(arguments.trim_end(), &fleet.edit("EC2NodeClass", NEW_IMAGE))
}

fn plan_on(dump: &str) -> Run {
    let change = karpenter::fleet()
        .edit("EC2NodeClass", NEW_IMAGE)
        .to_string();
    let folder = folder(&[("dump", dump), ("change.json", &change)]);
    run_in(folder.path(), "plan change.json --dump dump -o json")
}

#[test]
fn fail_on_tells_blocked_from_downtime() {
    let calm = karpenter::fleet();
    let lone = calm.clone().pod("db-0", "a");
    let blocked = lone.clone().pdb("db", 0);
    for (fleet, codes) in [(&calm, [0, 0]), (&lone, [0, 1]), (&blocked, [1, 0])] {
        assert_eq!(
            ["blocked", "downtime"].map(|what| plan(fleet, &format!("--fail-on {what}")).code),
            codes
        );
    }
}

#[test]
fn what_a_dump_lacks_is_named_and_does_not_pass() {
    for (kind, named) in [("Pod", "pods"), ("NodeClaim", "nodeclaims.karpenter.sh")] {
        let fleet = karpenter::fleet().without(kind);
        plan(&fleet, "--fail-on blocked").says(1, &format!("{named}: the dump has none"));
        assert_eq!(
            plan(&fleet, "-o json").json()["pools"][0]["complete"],
            false
        );
    }
}

#[test]
fn a_broken_dump_gives_no_plan() {
    let whole = karpenter::fleet().list();
    plan_on(&whole[..whole.len() / 2]).refuses("dump:1");
    plan_on("").refuses("the dump is empty");
    plan_on("error: You must be logged in to the server (Unauthorized)\n").refuses("dump:1");
    plan_on("NAME   READY\nweb-0  1/1\n").refuses("expected a Kubernetes object");
}

/// Past a megabyte, a dump is read in pieces.
#[test]
fn a_large_dump_gives_the_same_plan_in_every_form() {
    let mut fleet = karpenter::fleet();
    let filler = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "filler"}, "data": {"a": "x".repeat(400_000)}});
    fleet.0.extend(vec![filler; 4]);
    let fleet = fleet.pod("db-0", "a").pdb("db", 0);
    let lines = |start: &str| String::from_iter(fleet.0.iter().map(|it| format!("{start}{it}\n")));
    let list = format!("apiVersion: v1\nitems:\n{}kind: List\n", lines("- "));
    let marked = format!("\u{FEFF}{}", fleet.list());
    for dump in [
        fleet.list(),
        marked,
        lines(""),
        lines("---\n"),
        list.replace('\n', "\r\n"),
        list.clone(),
    ] {
        assert_eq!(outline(&plan_on(&dump).json()), "a b c d / 3 / a:shop/db");
    }
    let folder = folder(&[(
        "change.json",
        &fleet.edit("EC2NodeClass", NEW_IMAGE).to_string(),
    )]);
    let utf16 = [0xFEFF].into_iter().chain(list.encode_utf16());
    fs::write(
        folder.path().join("dump"),
        Vec::from_iter(utf16.flat_map(u16::to_le_bytes)),
    )
    .unwrap();
    run_in(folder.path(), "plan change.json --dump dump").says(0, "1 blocked");
    plan_on(&fleet.list()[..1_500_000]).refuses("the dump ends too early");
    plan_on(list.trim_end_matches("kind: List\n")).refuses("kind");
}

#[test]
fn a_deletion_takes_every_node_at_once() {
    let fleet = karpenter::fleet();
    let old = fleet.edit("NodePool", "{}").to_string();
    let folder = folder(&[
        ("dump.json", &fleet.list()),
        ("old.json", &old),
        ("new.yaml", ""),
    ]);
    let plan = run_in(
        folder.path(),
        "plan new.yaml --old old.json --dump dump.json -o json",
    )
    .json();
    assert_eq!(
        (&*outline(&plan), &plan["pools"][0]["effect"]),
        ("a b c d / 4 /", &json!("remove"))
    );
    run_in(folder.path(), "plan new.yaml --dump dump.json").refuses("no Kubernetes objects");
}

#[test]
fn base_plans_the_working_tree() {
    let fleet = karpenter::fleet();
    let dump = folder(&[("dump.json", &fleet.list())]);
    let repository = folder(&[("class.yaml", &fleet.edit("EC2NodeClass", "{}").to_string())]);
    let script =
        "git init -q && git add . && git -c user.name=a -c user.email=a@example.com commit -qm a";
    Run::of(
        Command::new("sh")
            .args(["-c", script])
            .current_dir(&repository),
    )
    .says(0, "");
    fs::write(
        repository.path().join("class.yaml"),
        fleet.edit("EC2NodeClass", NEW_IMAGE).to_string(),
    )
    .unwrap();
    let mut plan = command(repository.path(), "plan --base HEAD -o json --dump");
    plan.arg(dump.path()).env("PATH", env::var("PATH").unwrap());
    assert_eq!(outline(&Run::of(&mut plan).json()), "a b c d / 3 /");
}

#[test]
fn the_members_are_planned_whatever_the_settings_say_of_the_change() {
    for (settings, code) in [
        ("{approval: {minAffected: 2}}", 1),
        ("{rules: {rollout: 'off'}}", 0),
    ] {
        let fleet = karpenter::fleet().with(&format!(
            "{{apiVersion: policies.kubewarden.io/v1, kind: ClusterAdmissionPolicy, metadata: {{name: poolwarden}},
              spec: {{module: 'registry://example.com/poolwarden:v1', settings: {settings}}}}}"
        ));
        let run = plan(&fleet, "-o json");
        assert_eq!(
            (run.code, &*outline(&run.json())),
            (code, "a b c d / 3 /"),
            "{settings}"
        );
    }
}

#[test]
fn long_lists_are_folded_and_markdown_fits_a_comment() {
    let mut fleet = karpenter::fleet();
    for index in 0..400 {
        let (node, app) = (
            format!("node-{index}"),
            format!("{}{index}", "w".repeat(200)),
        );
        fleet.0.extend(
            karpenter::node(Fleet::default(), &node)
                .pod(&format!("{app}-0"), &node)
                .pdb(&app, 0)
                .0,
        );
    }
    let text = plan(&fleet, "").stdout;
    assert!(
        text.starts_with("Plan: 404 nodes go, 400 blocked\n") && text.lines().count() < 40,
        "{text}"
    );
    let markdown = plan(&fleet, "-o markdown").stdout;
    assert!(markdown.len() < 65_536 && markdown.contains("more did not fit"));
}

#[test]
fn a_name_stays_text() {
    let fleet = karpenter::fleet().pod("db-0", "a").pdb("db", 0);
    let fleet = fleet.patch(
        "PodDisruptionBudget/db",
        r#"{metadata: {name: "\e[2J\n::error::`<b>"}}"#,
    );
    for flags in ["-o text", "-o markdown", "-o json"] {
        let output = plan(&fleet, flags).stdout;
        assert!(
            output.contains("::error::")
                && !output.contains(['\u{1b}'])
                && !output.contains("\n::"),
            "{output}"
        );
    }
}

#[test]
fn a_change_for_another_cluster_is_not_called_harmless() {
    let fleet = karpenter::fleet();
    let run = fleet.clone().without("EC2NodeClass").run(
        "plan change.json -o json",
        &fleet.edit("EC2NodeClass", NEW_IMAGE),
    );
    assert!(words(&run.json()["unchecked"], "reason").contains("no object of its kind"));
    fleet.run("status -n typo", &Value::Null).refuses("typo");
}
