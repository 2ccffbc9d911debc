//! What Git or the disk does not show is never taken for absent.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;

use crate::manifests::overlays;
use crate::support::{RUNNERS, Repo};

#[test]
fn a_base_that_a_blobless_clone_cannot_get_fails_the_run() {
    let repo = Repo::new(&[("ci.yaml", RUNNERS)]);
    repo.edit("ci.yaml", "runner:1", "runner:2");
    repo.commit();
    repo.git("config uploadpack.allowFilter true");
    fs::rename(repo.path(""), repo.beside("origin")).unwrap();
    let origin = repo.beside("origin");
    repo.git(&format!(
        "clone --quiet --filter=blob:none file://{} .",
        origin.display()
    ));
    fs::rename(&origin, repo.beside("away")).unwrap();
    let diff = || repo.run("diff --base HEAD~1 --output json");
    diff().names(2, "render-failed ci.yaml", "this clone lacks its content");
    fs::rename(repo.beside("away"), &origin).unwrap();
    diff().forecasts(&["default/ci 12 at ci.yaml:10"]);
}

#[test]
fn a_file_under_a_filter_is_named() {
    let repo = Repo::new(&[(".gitattributes", "ci.yaml filter=crypt\n*.bin filter=lfs\n")]);
    repo.executable("../bin/rot13", "#!/bin/sh\ntr a-z n-za-m\n");
    repo.git("config filter.crypt.clean rot13");
    repo.git("config filter.crypt.smudge rot13");
    repo.write("ci.yaml", RUNNERS);
    repo.commit();
    repo.write("model.bin", "new");
    repo.diff("").forecasts(&[]);
    repo.edit("ci.yaml", "runner:1", "runner:2");
    repo.diff("")
        .names(2, "render-failed ci.yaml", "the filter crypt");
    // A checkout without the key has only the stored form of both revisions.
    repo.commit();
    repo.git("config --remove-section filter.crypt");
    fs::remove_file(repo.path("ci.yaml")).unwrap();
    repo.git("checkout --quiet ci.yaml");
    let run = repo.run("diff --base HEAD~1 --output json");
    run.names(0, "not-rendered ci.yaml", "the filter crypt");
}

#[test]
fn what_a_sparse_checkout_leaves_out_is_read_from_git() {
    let repo = overlays();
    repo.edit("base/runners.yaml", "runner:1", "runner:2");
    repo.commit();
    repo.git("sparse-checkout set test");
    repo.run("diff --base HEAD~1 --output json").forecasts(&[
        "prod/ci 40 at base/runners.yaml:10",
        "test/t-ci 12 at base/runners.yaml:10",
    ]);
}

#[test]
fn an_edit_that_git_was_told_to_overlook_counts() {
    let repo = Repo::new(&[("ci.yaml", RUNNERS)]);
    repo.git("update-index --assume-unchanged ci.yaml");
    repo.edit("ci.yaml", "runner:1", "runner:2");
    repo.diff("").rolls_to("runner:2");
}

/// Permissions would not stop root, so this takes a FIFO and a link that leads out.
#[test]
fn a_file_that_cannot_be_read_is_not_removed() {
    for command in ["mkfifo ci.yaml", "ln -s ../outside.yaml ci.yaml"] {
        let repo = Repo::new(&[("ci.yaml", RUNNERS)]);
        repo.write("../outside.yaml", RUNNERS);
        repo.output(
            repo.command("sh")
                .args(["-c", &format!("rm ci.yaml; {command}")]),
        );
        let run = repo.diff("");
        run.names(2, "render-failed ci.yaml", "cannot be read");
        assert_eq!(run.json()["totals"]["removed"], 0);
    }
}

#[test]
fn a_directory_that_becomes_a_link_is_followed_only_within_the_repository() {
    let repo = overlays();
    fs::rename(repo.path("base"), repo.beside("outside")).unwrap();
    repo.edit("../outside/runners.yaml", "runner:1", "canary:2");
    symlink("../outside", repo.path("base")).unwrap();
    let run = repo.diff("prod");
    run.names(2, "render-failed", "leaves the repository");
    assert!(!run.stdout.contains("canary"), "{run:?}");
    fs::rename(repo.beside("outside"), repo.path("inside")).unwrap();
    fs::remove_file(repo.path("base")).unwrap();
    symlink("inside", repo.path("base")).unwrap();
    repo.diff("prod").rolls_to("canary:2");
}

#[test]
#[cfg(target_os = "linux")]
fn a_name_that_is_not_utf8_is_read() {
    let repo = Repo::new(&[]);
    let file = repo.path("").join(OsStr::from_bytes(b"caf\xe9.yaml"));
    fs::write(&file, RUNNERS).unwrap();
    repo.commit();
    fs::write(&file, RUNNERS.replace("runner:1", "runner:2")).unwrap();
    repo.diff("")
        .forecasts(&["default/ci 12 at caf\\xe9.yaml:10"]);
}

#[test]
fn a_submodule_is_named_when_it_comes_or_moves() {
    let repo = Repo::new(&[("README.md", "one")]);
    fs::create_dir(repo.path("pools")).unwrap();
    for digit in ["1", "2"] {
        repo.git(&format!(
            "update-index --add --cacheinfo 160000,{},pools",
            digit.repeat(40)
        ));
        repo.diff("").names(0, "not-rendered pools", "submodule");
        repo.commit();
    }
    repo.write("README.md", "two");
    repo.diff("").forecasts(&[]);
}
