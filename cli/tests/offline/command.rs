//! The binary, run outside the repository.

use std::fs;
use std::process::Command;

use poolwarden::Rule;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{RUNNERS, edited, value};

pub struct Folder(pub TempDir);

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    /// Holds a change of image, as old.yaml and new.yaml, and gate.yaml, which denies it.
    pub fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write("old.yaml", RUNNERS);
        folder.write("new.yaml", &edited(RUNNERS, "runner:1", "runner:2"));
        folder.write("gate.yaml", "approval: {minAffected: 10}");
        folder
    }

    pub fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.pipe("", arguments)
    }

    pub fn pipe(&self, input: &str, arguments: &str) -> Run {
        self.write(".stdin", input);
        let mut command = Command::new(env!("CARGO_BIN_EXE_poolwarden"));
        command
            .args(arguments.split_whitespace())
            .current_dir(self.0.path());
        let output = command
            .stdin(fs::File::open(self.0.path().join(".stdin")).unwrap())
            .output()
            .unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run {
            status: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

#[test]
fn text_has_the_finding_at_its_line_and_the_pool_table() {
    let run = Folder::new().run("check new.yaml --old old.yaml");
    assert_eq!((run.status, run.stderr.as_str()), (0, ""));
    for expected in [
        "RunnerDeployment build/ci (update)\n  new.yaml:11: warning: [rollout] pool \"runners\" will be replaced",
        "\n  POOL     EFFECT   CERTAINTY  COUNT  FIELDS\n  runners  replace  will       12     spec.template.spec.image\n",
        "\nAdmitted: 1 object checked, 1 warning, 1 pool affected\n",
    ] {
        assert!(run.stdout.contains(expected), "{}", run.stdout);
    }
}

#[test]
fn the_printed_token_approves_the_change() {
    let folder = Folder::new();
    let arguments = "check - --old old.yaml --settings gate.yaml";
    let new = edited(RUNNERS, "runner:1", "runner:2");
    let denied = folder.pipe(&new, arguments);
    assert_eq!(denied.status, 1);
    let token = denied
        .stdout
        .lines()
        .find_map(|line| line.strip_prefix("  Approval token: poolwarden.io/approve-rollout="))
        .unwrap();
    // The tokens of both states come along, or a rollback would be denied.
    assert_eq!(token.split(',').count(), 3, "{token}");
    let approved = edited(
        &new,
        "metadata:\n",
        &format!("metadata:\n  annotations: {{poolwarden.io/approve-rollout: '{token}'}}\n"),
    );
    assert_eq!(folder.pipe(&approved, arguments).status, 0);
}

#[test]
fn an_exempt_requester_is_not_denied() {
    let folder = Folder::new();
    folder.write(
        "gate.yaml",
        "{approval: {minAffected: 10}, exemptUsers: [ops]}",
    );
    assert_eq!(
        folder
            .run("check new.yaml --old old.yaml --settings gate.yaml")
            .status,
        1
    );
    assert_eq!(
        folder
            .run("check new.yaml --old old.yaml --settings gate.yaml --as ops")
            .status,
        0
    );
}

#[test]
fn json_has_the_forecast_and_what_disappears() {
    let folder = Folder::new();
    folder.write("gone.yaml", &edited(RUNNERS, "name: ci", "name: gone"));
    let report: Value = serde_json::from_str(
        &folder
            .run("check new.yaml --old old.yaml --old gone.yaml -o json")
            .stdout,
    )
    .unwrap();
    let entry = json!({"pool": "runners", "effect": "replace", "certainty": "will", "count": 12, "fields": ["spec.template.spec.image"]});
    assert_eq!(report["objects"][0]["forecast"], json!([entry]));
    assert_eq!(
        report["disappearing"],
        json!([{"kind": "RunnerDeployment", "namespace": "build", "name": "gone", "file": "gone.yaml", "line": 1}])
    );
}

#[test]
fn a_directory_is_read_to_its_depth_without_other_data() {
    let folder = Folder::new();
    folder.write("app/deep/ci.YML", RUNNERS);
    folder.write("app/values.yaml", "replicas: 3");
    folder.write("app/README.md", "{{ not yaml");
    folder.write("app/.hidden/broken.yaml", "{{ not yaml");
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", folder.0.path().join("app/deep/loop")).unwrap();
    let run = folder.run("check app --old old.yaml");
    assert!(
        run.stdout
            .ends_with("no Kubernetes objects: app/values.yaml\nAdmitted: 1 object checked\n"),
        "{run:?}"
    );
}

#[cfg(unix)]
#[test]
fn folders_that_link_to_each_other_are_read_once() {
    let folder = Folder::new();
    for from in 0..20 {
        let named = edited(RUNNERS, "name: ci", &format!("name: ci-{from}"));
        folder.write(&format!("app/{from}/ci.yaml"), &named);
        for to in 0..20 {
            let link = folder.0.path().join(format!("app/{from}/to-{to}"));
            std::os::unix::fs::symlink(format!("../{to}"), link).unwrap();
        }
    }
    let run = folder.run("check app");
    let summary = "Admitted: 20 objects checked\n";
    assert!(run.stdout.ends_with(summary), "{run:?}");
}

#[test]
fn unusable_input_exits_with_2_and_prints_only_the_cause() {
    let folder = Folder::new();
    folder.write("broken.yaml", "a: 1\nb: [\n");
    for (arguments, cause) in [
        (
            "check missing.yaml",
            "error: missing.yaml: cannot be read: ",
        ),
        ("check new.yaml --old broken.yaml", "error: broken.yaml:2: "),
        ("fix new.yaml broken.yaml", "error: broken.yaml:2: "),
        (
            "check new.yaml --settings old.yaml",
            "error: old.yaml:1: expected poolwarden's settings",
        ),
        (
            "check - --old old.yaml",
            "error: the input holds no Kubernetes objects",
        ),
        (
            "check - --old -",
            "error: <stdin>: only one argument can be -",
        ),
        (
            "request -",
            "error: the input holds no object that the policy guards",
        ),
        ("explain selector-mismach", "selector-mismatch"),
    ] {
        let run = folder.run(arguments);
        assert!(
            run.status == 2 && run.stdout.is_empty() && run.stderr.contains(cause),
            "{arguments}: {run:?}"
        );
    }
}

#[test]
fn a_name_cannot_send_escape_codes_to_a_terminal() {
    let manifest = edited(RUNNERS, "name: ci", r#"name: "a\e[2J\nb\u202e""#);
    let folder = Folder::new();
    folder.write("old.yaml", &manifest);
    for format in ["text", "markdown"] {
        let run = folder.run(&format!("check new.yaml --old old.yaml -o {format}"));
        assert!(
            run.stdout.contains(r"a\u{1b}[2J\nb\u{202e}") && !run.stdout.contains('\x1b'),
            "{run:?}"
        );
    }
}

#[test]
fn fix_is_a_filter_that_prints_nothing_after_a_denial() {
    let folder = Folder::new();
    let fixed = folder.pipe(RUNNERS, "fix");
    assert_eq!(
        value(&fixed.stdout)["spec"]["selector"],
        json!({"matchLabels": {"runner-deployment-name": "ci"}})
    );
    assert!(
        fixed.status == 0 && fixed.stderr.contains("[selector-default]"),
        "{fixed:?}"
    );

    let denied = folder.run("fix new.yaml --old old.yaml --settings gate.yaml");
    assert!(
        denied.status == 1
            && denied.stdout.is_empty()
            && denied.stderr.contains("[rollout-approval]"),
        "{denied:?}"
    );
}

#[test]
fn a_printed_request_can_be_checked_again() {
    let folder = Folder::new();
    let review = folder.run("request new.yaml --old old.yaml").stdout;
    let request = &value(&review)["request"];
    assert_eq!(
        (&request["operation"], &request["oldObject"]),
        (&json!("UPDATE"), &value(RUNNERS))
    );
    assert_eq!(
        request["resource"],
        json!({"group": "actions.summerwind.dev", "version": "v1alpha1", "resource": "runnerdeployments"})
    );
    assert_eq!(
        folder.pipe(&review, "check - --settings gate.yaml").status,
        1
    );
}

#[test]
fn every_rule_is_listed_explained_and_completed() {
    let folder = Folder::new();
    let (list, completions) = (
        folder.run("explain").stdout,
        folder.run("completions zsh").stdout,
    );
    for rule in Rule::ALL {
        assert!(
            list.contains(rule.summary()) && completions.contains(rule.id()),
            "{}",
            rule.id()
        );
        assert!(
            folder
                .run(&format!("explain {}", rule.id()))
                .stdout
                .contains(rule.explanation().trim())
        );
    }
}
