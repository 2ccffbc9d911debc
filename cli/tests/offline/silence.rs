//! Whatever `check` does not judge, it names.

use poolwarden_cli::{Cause, Headline, Inputs, Report};

use crate::command::Folder;
use crate::support::{RUNNERS, edited, inputs, source};

const RELEASE: &str = "{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: linux, namespace: ci}}";

fn causes(report: &Report) -> Vec<Cause> {
    report.unchecked.iter().map(|gap| gap.cause).collect()
}

#[test]
fn nothing_is_called_admitted_that_was_not_judged() {
    let config_map = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}";
    for (new, standing) in [
        (RUNNERS.to_owned(), Headline::Admitted),
        (format!("{RUNNERS}---\n{RELEASE}"), Headline::PartlyChecked),
        (RELEASE.to_owned(), Headline::NotChecked),
        (config_map.to_owned(), Headline::NothingToCheck),
    ] {
        assert_eq!(
            inputs(&new, None).assess().unwrap().headline(),
            standing,
            "{new}"
        );
    }
}

#[test]
fn each_gap_has_its_cause() {
    let template = format!(
        "{{apiVersion: template.openshift.io/v1, kind: Template, objects: [{}]}}",
        crate::support::value(RUNNERS)
    );
    let with = |from, to| edited(RUNNERS, from, to);
    for (new, old, cause) in [
        (RELEASE.to_owned(), None, Cause::NotRendered),
        (
            with("summerwind.dev", "summerwind.net"),
            None,
            Cause::Lookalike,
        ),
        (with("actions.summerwind.dev/", ""), None, Cause::Lookalike),
        (
            with("RunnerDeployment", "RunnerDeployments"),
            None,
            Cause::Lookalike,
        ),
        (template, None, Cause::Lookalike),
        (
            with("replicas: 12", "replicas: [1]"),
            None,
            Cause::Malformed,
        ),
        (format!("{RUNNERS}---\n{RUNNERS}"), None, Cause::Duplicate),
        (RUNNERS.to_owned(), Some("# nothing\n"), Cause::EmptyInput),
        (with("build", "test"), Some(RUNNERS), Cause::Unpaired),
        (
            with("name: ci", "name: release-name"),
            Some(RUNNERS),
            Cause::Unpaired,
        ),
    ] {
        assert_eq!(
            causes(&inputs(&new, old).assess().unwrap()),
            [cause],
            "{new}"
        );
    }
}

#[test]
fn a_namesake_of_another_project_is_no_lookalike() {
    let other = "{apiVersion: example.org/v1, kind: NodePool, metadata: {name: a}, spec: {}}";
    assert_eq!(causes(&inputs(other, None).assess().unwrap()), []);
}

#[test]
fn empty_settings_and_an_empty_context_are_named() {
    let report = Inputs {
        settings: Some(source("settings.yaml", "# to do\n")),
        context: Some(vec![source(
            "context.yaml",
            "{apiVersion: v1, kind: List, items: []}",
        )]),
        ..inputs(RUNNERS, Some(RUNNERS))
    };
    let unchecked = report.assess().unwrap().unchecked;
    let files = Vec::from_iter(unchecked.iter().map(|gap| &gap.file));
    assert_eq!(files, ["context.yaml", "settings.yaml"]);
}

#[test]
fn fail_on_turns_each_condition_into_exit_1() {
    let folder = Folder::new();
    folder.write("release.yaml", RELEASE);
    folder.write("gone.yaml", &edited(RUNNERS, "name: ci", "name: gone"));
    for (arguments, matching) in [
        ("old.yaml --old old.yaml", &[][..]),
        ("old.yaml release.yaml --old old.yaml", &["unchecked"]),
        ("new.yaml --old old.yaml", &["warning", "rollout"]),
        (
            "old.yaml --old old.yaml --old gone.yaml",
            &["warning", "rollout", "removal"],
        ),
    ] {
        assert_eq!(folder.run(&format!("check {arguments}")).status, 0);
        for condition in ["unchecked", "warning", "rollout", "removal"] {
            let run = folder.run(&format!("check {arguments} --fail-on {condition}"));
            let expected = i32::from(matching.contains(&condition));
            assert_eq!(run.status, expected, "{arguments}, {condition}: {run:?}");
        }
    }
}

#[test]
fn in_a_directory_only_a_file_that_names_a_guarded_kind_ends_the_run() {
    let folder = Folder::new();
    folder.write("app/ci.yaml", RUNNERS);
    folder.write(
        "app/template.yaml",
        "kind: ConfigMap\nmetadata:\n  name: {{ .Release.Name }}\n",
    );
    folder.write("app/package.json", r#"{"metadata": {}}"#);
    let run = folder.run("check app --fail-on unchecked");
    let names = |file| {
        run.stdout
            .contains(&format!("names no guarded kind: app/{file}"))
    };
    assert!(
        run.status == 0 && names("template.yaml") && names("package.json"),
        "{run:?}"
    );

    folder.write("app/broken/pool.yaml", &edited(RUNNERS, "12", "[12"));
    assert_eq!(folder.run("check app").status, 2);
    for pattern in ["broken", "app/broken/", "pool.*", "**/broken/*.yaml"] {
        assert_eq!(
            folder
                .run(&format!("check ./app --exclude {pattern}"))
                .status,
            0,
            "{pattern}"
        );
    }
}

#[cfg(unix)]
#[test]
fn a_fifo_and_a_dangling_link_are_skipped_with_a_note() {
    let folder = Folder::new();
    folder.write("app/ci.yaml", RUNNERS);
    let path = |name| folder.0.path().join("app").join(name);
    std::os::unix::fs::symlink("nowhere", path("link.yaml")).unwrap();
    nix::unistd::mkfifo(&path("pipe.yaml"), nix::sys::stat::Mode::S_IRWXU).unwrap();
    let run = folder.run("check app");
    let names = |file| run.stdout.contains(file);
    assert!(
        run.status == 0 && names("app/link.yaml") && names("app/pipe.yaml"),
        "{run:?}"
    );
}

#[test]
fn an_overlay_its_patch_and_a_values_file_are_named_and_not_judged() {
    let folder = Folder::new();
    folder.write("app/base/ci.yaml", RUNNERS);
    folder.write("app/base/kustomization.yaml", "resources: [ci.yaml]");
    folder.write(
        "app/prod/a-patch.yaml",
        &edited(RUNNERS, "      repository: example/app\n", ""),
    );
    folder.write(
        "app/prod/kustomization.yaml",
        "{resources: [../base], patches: [{path: ./a-patch.yaml}]}",
    );
    folder.write("app/values.yaml", "maxRunners: 5");
    let run = folder.run("check app --old app");
    for expected in [
        "app/prod/kustomization.yaml: overlay: ",
        "app/prod/a-patch.yaml: patch: ",
        "app/values.yaml: values file: ",
        "run: poolwarden diff --base",
        "Partly checked: 1 object checked, 3 not checked\n",
    ] {
        assert!(run.status == 0 && run.stdout.contains(expected), "{run:?}");
    }
}

#[test]
fn the_files_of_a_run_share_one_alias_budget() {
    let mut aliases = "      a0: &a0 [x, x, x, x, x, x, x, x, x]\n".to_owned();
    for level in 1..5 {
        let items = vec![format!("*a{}", level - 1); 9].join(", ");
        aliases += &format!("      a{level}: &a{level} [{items}]\n");
    }
    let folder = Folder::new();
    for index in 0..5 {
        let name = format!("name: ci-{index}");
        folder.write(
            &format!("app/{index}.yaml"),
            &(edited(RUNNERS, "name: ci", &name) + &aliases),
        );
    }
    assert_eq!(folder.run("check app/0.yaml").status, 0);
    let run = folder.run("check app");
    assert!(
        run.status == 2 && run.stderr.contains("aliases expand"),
        "{run:?}"
    );
}
