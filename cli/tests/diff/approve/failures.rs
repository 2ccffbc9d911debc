//! `poolwarden approve` loses no byte and leaves nothing behind, whatever goes wrong.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use crate::support::{RUNNERS, Repo, release};
use crate::tools::{self, CHART};

const APPROVE: &str = "approve --base HEAD --settings ../gate.yaml";

/// A repository with an image change that needs approval. Gives the changed text too.
fn changed(file: &str, text: &str) -> (Repo, String) {
    let repo = Repo::new(&[(file, text)]);
    repo.write("../gate.yaml", "approval: {minAffected: 1}\n");
    repo.edit(file, "runner:1", "runner:2");
    (repo, text.replace("runner:1", "runner:2"))
}

fn names_in(repo: &Repo, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(repo.path(folder)).unwrap();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name != ".git").collect()
}

/// Has a shell command run before each render. It runs confined unless `--unconfined` is given.
fn before_helm(repo: &Repo, command: &str) {
    let helm = tools::find("helm");
    let script = format!("#!/bin/sh\n{command}\nexec {helm:?} \"$@\"\n");
    repo.executable("../bin/helm", &script);
}

#[test]
fn a_write_that_fails_half_way_leaves_the_file_whole() {
    let long = RUNNERS.to_owned() + &"# A long file.\n".repeat(1000);
    let (repo, text) = changed("ci.yaml", &long);
    // A limit on the size of files fails a write as a full disk does.
    let script = format!("ulimit -f 8; exec poolwarden {APPROVE}");
    let run = repo.output(repo.command("sh").args(["-c", &script]));
    assert_eq!(run.status, 1, "{run:?}");
    let said = "not written: ci.yaml cannot be written";
    assert!(run.stdout.contains(said), "{run:?}");
    assert_eq!(repo.read("ci.yaml"), text);
    assert_eq!(names_in(&repo, ""), ["ci.yaml"]);
}

#[test]
fn the_mode_stays_and_so_does_a_link() {
    let (repo, _) = changed("pools/ci.yaml", RUNNERS);
    repo.write("old.yaml", RUNNERS);
    let file = repo.path("pools/ci.yaml");
    fs::set_permissions(&file, Permissions::from_mode(0o750)).unwrap();
    symlink(&file, repo.path("link.yaml")).unwrap();
    let run = repo.run("approve link.yaml --old old.yaml --settings ../gate.yaml");
    assert_eq!(run.status, 0, "{run:?}");
    assert!(repo.path("link.yaml").is_symlink());
    assert!(repo.read("pools/ci.yaml").contains("approve-rollout"));
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o750);
}

#[test]
fn nothing_is_written_through_a_link_that_leaves_the_repository() {
    let (repo, text) = changed("pools/ci.yaml", RUNNERS);
    fs::rename(repo.path("pools"), repo.beside("outside")).unwrap();
    symlink(repo.beside("outside"), repo.path("pools")).unwrap();
    let run = repo.run(APPROVE);
    assert!(run.stderr.contains("leaves the repository"), "{run:?}");
    assert_eq!(repo.read("../outside/ci.yaml"), text);
}

#[test]
fn a_file_that_is_edited_meanwhile_keeps_that_edit() {
    let (repo, text) = changed("ci.yaml", &release("ci"));
    let file = repo.path("ci.yaml");
    before_helm(&repo, &format!("echo '# edited' >>{file:?}"));
    let run = repo.run(&format!("{APPROVE} ARC --unconfined"));
    assert_eq!(run.status, 1, "{run:?}");
    assert!(run.stdout.contains("changed while approve ran"), "{run:?}");
    assert_eq!(repo.read("ci.yaml").replace("# edited\n", ""), text);
}

#[test]
fn an_interrupt_leaves_no_trial_edit_and_no_temporary_file() {
    let (repo, text) = changed("ci.yaml", &release("ci"));
    // The renderer's folder holds the token only while a place for it is being tried.
    before_helm(
        &repo,
        "grep -rq approve-rollout . && kill -TERM $PPID && exec sleep 60",
    );
    fs::create_dir(repo.beside("tmp")).unwrap();
    let status = (repo.command("poolwarden").args(APPROVE.split(' ')))
        .args([
            "--unconfined",
            &format!("--chart=gha-runner-scale-set={CHART}"),
        ])
        .env("TMPDIR", repo.beside("tmp"))
        .stdout(Stdio::null())
        .status();
    assert_eq!(status.unwrap().signal(), Some(15));
    assert_eq!(repo.read("ci.yaml"), text);
    assert_eq!(names_in(&repo, ""), ["ci.yaml"]);
    assert_eq!(names_in(&repo, "../tmp"), [""; 0]);
}
