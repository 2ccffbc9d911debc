//! What a stranger's branch can make `diff` read, fetch and print.

use std::io::ErrorKind;
use std::net::TcpListener;
use std::os::unix::fs::symlink;

use crate::support::{RUNNERS, Repo, Run};

const CANARY: &str = "canary-4711";

/// An overlay with a pool. Beside the repository lie files that would put the canary into it.
fn overlay() -> Repo {
    let repo = Repo::new(&[
        ("app/kustomization.yaml", "resources: [runners.yaml]\n"),
        ("app/runners.yaml", RUNNERS),
    ]);
    repo.write("../outside/token", CANARY);
    repo.write(
        "../outside/runners.yaml",
        &RUNNERS.replace("runner:1", CANARY),
    );
    repo
}

#[track_caller]
fn assert_hidden(run: &Run, secret: &str) {
    let printed = (run.stdout.clone() + &run.stderr).to_lowercase();
    assert!(!printed.contains(&secret.to_lowercase()), "{run:?}");
}

/// Kustomizations that take the pool from `place`, in ways that no list of keys knew.
fn detours(repo: &Repo, place: &str) -> [String; 3] {
    let transformer = format!(
        "apiVersion: builtin\nkind: PatchTransformer\nmetadata: {{name: a}}\npath: {place}\n"
    );
    repo.write("app/steps/kustomization.yaml", "resources: [patch.yaml]\n");
    repo.write("app/steps/patch.yaml", &transformer);
    [
        format!("resources: [runners.yaml]\nPatchesStrategicMerge: ['{place}']\n"),
        format!("resources: [runners.yaml]\nPatches: [{{Path: '{place}'}}]\n"),
        "resources: [runners.yaml]\ntransformers: [steps]\n".into(),
    ]
}

#[test]
fn a_file_outside_is_out_of_reach_unless_the_user_says_otherwise() {
    let repo = overlay();
    let outside = repo.beside("outside/runners.yaml");
    for kustomization in detours(&repo, outside.to_str().unwrap()) {
        repo.write("app/kustomization.yaml", &kustomization);
        for options in ["--offline", ""] {
            let run = repo.diff(options);
            run.names(2, "render-failed app", "nothing outside the repository");
            assert_hidden(&run, CANARY);
        }
        let run = repo.diff("--offline --unconfined");
        assert!(run.stdout.contains(CANARY), "{run:?}");
    }
}

#[test]
fn the_environment_is_out_of_reach() {
    let repo = overlay();
    let generator = "configMapGenerator: [{name: a, Files: [/proc/self/environ]}]\n";
    repo.edit(
        "app/kustomization.yaml",
        "resources",
        &format!("{generator}resources"),
    );
    assert_eq!(repo.diff("--offline").status, 2);
}

#[test]
fn offline_no_connection_is_made() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();
    let url = format!("http://{}/runners.yaml", server.local_addr().unwrap());
    let repo = overlay();
    for kustomization in detours(&repo, &url) {
        repo.write("app/kustomization.yaml", &kustomization);
        assert_eq!(repo.diff("--offline").status, 2);
        assert_eq!(server.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
    }
    // Online the same file does connect. The server never answers, so the deadline ends the wait.
    repo.diff("--render-timeout 3")
        .names(2, "render-failed app", "did not finish in 3 s");
    assert!(server.accept().is_ok());
}

#[test]
fn a_link_in_a_vendored_chart_leads_nowhere_outside() {
    let repo = Repo::new(&[("values.yaml", "maxRunners: 5\n")]);
    repo.add_chart("vendor/set");
    repo.add_chart("../outside");
    repo.commit();
    repo.write("values.yaml", "maxRunners: 6\n");
    let diff = || repo.diff("--offline values.yaml --chart gha-runner-scale-set=vendor/set");
    assert_eq!(diff().unchecked(), [""; 0]);

    symlink(
        repo.beside("outside/values.yaml"),
        repo.path("vendor/set/more"),
    )
    .unwrap();
    assert!(
        diff()
            .unchecked()
            .concat()
            .contains("leads out of the chart")
    );

    std::fs::remove_dir_all(repo.path("vendor/set")).unwrap();
    symlink(repo.beside("outside"), repo.path("vendor/set")).unwrap();
    assert!(diff().unchecked().concat().contains("is a link"));
}

#[test]
fn a_shim_that_cannot_start_is_told_from_a_faulty_overlay() {
    let repo = overlay();
    repo.write("../home/versions", "5");
    let shim = format!("#!/bin/sh\ncat {:?}\n", repo.beside("home/versions"));
    repo.executable("../bin/kustomize", &shim);
    repo.edit("app/runners.yaml", "runner:1", "runner:2");
    repo.diff("--offline").names(2, "render-failed app", "shim");
}

/// Docker's older profiles answer Landlock's calls like this, and so do older kernels.
#[cfg(target_os = "linux")]
#[test]
fn without_landlock_nothing_is_rendered_until_the_user_allows_it() {
    use nix::libc::{ENOSYS, SYS_landlock_create_ruleset};
    use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

    let repo = overlay();
    repo.edit("app/runners.yaml", "runner:1", "runner:2");
    let filter = SeccompFilter::new(
        [(SYS_landlock_create_ruleset, Vec::new())].into(),
        SeccompAction::Allow,
        SeccompAction::Errno(ENOSYS.cast_unsigned()),
        std::env::consts::ARCH.try_into().unwrap(),
    );
    let test = move || {
        seccompiler::apply_filter(&BpfProgram::try_from(filter.unwrap()).unwrap()).unwrap();
        let run = repo.diff("");
        run.names(
            2,
            "render-failed app",
            "no Landlock; if you trust the branch, give --unconfined",
        );
        assert_eq!(run.calls, [""; 0]);
        assert_eq!(repo.diff("--unconfined").replaced().len(), 1);
    };
    std::thread::spawn(test).join().unwrap();
}

#[test]
fn an_error_of_kustomize_shows_no_value() {
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: login}\n";
    for (kustomization, file, cause) in [
        (
            "secretGenerator: [{name: a, literals: [CANARY]}]",
            "",
            "literal",
        ),
        (
            "secretGenerator: [{name: a, literals: CANARY}]",
            "",
            "literals",
        ),
        ("crds: [more]", "stringData: {a: CANARY}", "more"),
        (
            "patches: [{path: more}]",
            "stringData: {a: CANARY}",
            "login",
        ),
        (
            "patches: [{path: more}]",
            "stringData: {a: !!int CANARY}",
            "patch",
        ),
        (
            "patches: [{path: more}]",
            "stringData: {a: *CANARY}",
            "patch",
        ),
        ("patches: [{patch: 'token CANARY'}]", "", "patch"),
        ("components: [missing-part]", "", "missing-part"),
    ] {
        let repo = overlay();
        let kustomization = format!("resources: [runners.yaml]\n{kustomization}\n");
        repo.write(
            "app/kustomization.yaml",
            &kustomization.replace("CANARY", CANARY),
        );
        repo.write(
            "app/more",
            &(secret.to_owned() + &file.replace("CANARY", CANARY)),
        );
        let run = repo.diff("--offline");
        assert_hidden(&run, "canary");
        assert!(run.unchecked().concat().contains(cause), "{run:?}");
    }
}

#[test]
fn an_error_of_helm_shows_no_value() {
    let values = format!("token: {CANARY}\npin: x9z\nmode: check\nkey: Y2FuYXJ5LTA4MTU=\n");
    let repo = Repo::new(&[("own/templates/pool.yaml", RUNNERS)]);
    repo.write(
        "own/Chart.yaml",
        "{apiVersion: v2, name: own, version: 1.0.0}",
    );
    repo.write("own/values.yaml", &values);
    repo.commit();
    for value in [
        ".token",
        ".token | upper",
        ".token | b64enc",
        ".pin",
        ".key | b64dec",
    ] {
        let check = format!("{{{{ fail (printf \"%s is wrong\" (.Values{value})) }}}}");
        repo.write("own/templates/check.yaml", &check);
        let gaps = repo.diff("--offline").unchecked().concat();
        assert!(gaps.contains("check.yaml:1:3): … is wrong"), "{gaps}");
    }
}
