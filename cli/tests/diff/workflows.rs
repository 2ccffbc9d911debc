//! The scripts of `action.yml` and of the guide's workflows.

use std::fs;

use serde_json::{Value, json};

use crate::support::{RUNNERS, Repo, Run};

const GUIDE: &str = include_str!("../../../docs/guide/pull-requests.md");
const REPLACED: &str = "| replace | will | 12 |";

fn value(text: &str) -> Value {
    let stream = poolwarden_cli::yaml::read(text.as_bytes()).unwrap();
    stream.roots().next().unwrap().to_value()
}

fn recipe(word: &str) -> Value {
    let mut blocks = GUIDE.split("```yaml\n").skip(1);
    let block = blocks.find_map(|it| it.split("```").next().filter(|it| it.contains(word)));
    value(block.unwrap())
}

/// `main` has gained another person's rollout since the branch `topic` left it to edit `file`.
fn history(file: &str, text: &str) -> Repo {
    let other = RUNNERS
        .replace("name: ci", "name: other")
        .replace("12", "77");
    let repo = Repo::new(&[("own.yaml", RUNNERS), ("other.yaml", &other)]);
    repo.git("branch -M main");
    repo.git("checkout -b topic");
    repo.write(file, text);
    repo.commit();
    repo.git("checkout main");
    repo.edit("other.yaml", "runner:1", "runner:2");
    repo.commit();
    repo.git("checkout -b merge");
    repo.git("-c user.name=test -c user.email=test@example.com merge --no-edit topic");
    repo
}

fn id(repo: &Repo, revision: &str) -> String {
    let run = repo.output(repo.command("git").args(["rev-parse", revision]));
    run.stdout.trim().into()
}

/// Runs the action in a shallow clone of a branch, as `actions/checkout` makes one.
fn action(repo: &Repo, branch: &str, variables: &[(&str, &str)]) -> Run {
    let job = tempfile::tempdir().unwrap();
    let [clone, summary, output] = ["clone", "summary", "output"].map(|it| job.path().join(it));
    let origin = repo.path("").display().to_string();
    repo.git(&format!(
        "clone --depth=1 --branch={branch} file://{origin} {}",
        clone.display()
    ));
    let action = value(include_str!("../../../action.yml"));
    let step = action["runs"]["steps"].as_array().unwrap().last().unwrap();
    let mut bash = repo.command("bash");
    bash.args(["-eo", "pipefail", "-c", step["run"].as_str().unwrap()])
        .current_dir(clone)
        .envs(
            step["env"]
                .as_object()
                .unwrap()
                .keys()
                .map(|name| (name, "")),
        )
        .env("TARGET_BRANCH", "main")
        .envs(variables.iter().copied())
        .env("RUNNER_TEMP", job.path())
        .env("GITHUB_STEP_SUMMARY", &summary)
        .env("GITHUB_OUTPUT", &output);
    let run = repo.output(&mut bash);
    let output = fs::read_to_string(output).unwrap();
    let comment = output.trim().strip_prefix("comment-file=").unwrap();
    for file in [summary.as_path(), comment.as_ref()] {
        assert_eq!(fs::read_to_string(file).unwrap(), run.stdout);
    }
    run
}

#[test]
fn the_action_forecasts_a_change_and_nobody_elses() {
    let repo = history("own.yaml", &RUNNERS.replace("runner:1", "runner:2"));
    let (head, main) = (id(&repo, "topic"), id(&repo, "main"));
    let (stale, zeros) = (id(&repo, "main^"), "0".repeat(40));
    for (branch, variables) in [
        ("merge", &[("PULL_HEAD", &*head), ("BEFORE", &stale)][..]),
        ("topic", &[("PULL_HEAD", &head)]),
        ("merge", &[("BEFORE", &main)]),
        ("topic", &[("BEFORE", &zeros)]),
        ("merge", &[("BASE", "origin/main")]),
    ] {
        let run = action(&repo, branch, variables);
        let is_right = run.stdout.contains(REPLACED) && !run.stdout.contains("other");
        assert!(run.status == 0 && is_right, "{variables:?} {run:?}");
    }
    let strict = [
        ("BASE", "main"),
        ("ARGUMENTS", "own.yaml\n--fail-on rollout"),
    ];
    assert_eq!(action(&repo, "merge", &strict).status, 1);
}

#[test]
fn an_action_that_fails_says_so_in_the_summary() {
    let repo = history("README.md", "text");
    let head = id(&repo, "topic");
    for (variables, cause) in [
        (
            &[("PULL_HEAD", &*head)][..],
            "the checkout lacks the pull request",
        ),
        (&[("BASE", "gone")], "the base cannot be fetched"),
        (&[("BASE", "main"), ("ARGUMENTS", "--wrong")], "--wrong"),
        (&[], "names no revision"),
    ] {
        let run = action(&repo, "main", variables);
        assert!(run.status == 2 && run.stderr.contains(cause), "{run:?}");
        assert!(run.stdout.contains("Nothing was checked"), "{run:?}");
    }
}

#[test]
fn the_comment_recipe_edits_only_its_own_comment() {
    let repo = Repo::new(&[("forecast.md", "the forecast\n")]);
    // This stands in for GitHub. It lists the comments, and prints any other request.
    let gh = r#"#!/bin/bash
if [[ $2 == --paginate ]]; then jq -r "$5" comments.json; else echo "$@"; cat; fi
"#;
    repo.executable("../bin/gh", gh);
    let step = &recipe("GH_TOKEN")[0];
    let post = |comments: &[(&str, &str)]| {
        let comment =
            |(id, (login, body))| json!({"id": id, "user": {"login": login}, "body": body});
        let comments = Value::from_iter(comments.iter().copied().enumerate().map(comment));
        repo.write("comments.json", &comments.to_string());
        let mut bash = repo.command("bash");
        bash.args(["-ec", step["run"].as_str().unwrap()]).envs([
            ("GITHUB_REPOSITORY", "team/fleet"),
            ("MARK", "<!-- mark -->"),
            ("NUMBER", "7"),
            ("FILE", "forecast.md"),
        ]);
        repo.output(&mut bash).stdout
    };
    let bot = "github-actions[bot]";
    let others = [("person", "<!-- mark -->"), (bot, "coverage")];
    let created = post(&others);
    assert!(
        created.contains("POST repos/team/fleet/issues/7/comments"),
        "{created}"
    );
    let (_, body) = created.split_once('\n').unwrap();
    assert!(body.ends_with("\nthe forecast\n"));
    let edited = post(&[(bot, body), others[0], others[1]]);
    assert!(
        edited.contains("PATCH repos/team/fleet/issues/comments/0"),
        "{edited}"
    );
}

#[test]
fn the_gitlab_recipe_writes_the_comment() {
    let job = &recipe("CI_MERGE_REQUEST")["poolwarden"];
    let repo = history("own.yaml", &RUNNERS.replace("runner:1", "runner:2"));
    let mut shell = repo.command("sh");
    shell.args(["-ec", job["script"][0].as_str().unwrap()]);
    shell.env("CI_MERGE_REQUEST_DIFF_BASE_SHA", "main");
    assert_eq!(repo.output(&mut shell).status, 0);
    let comment = repo.read(job["artifacts"]["paths"][0].as_str().unwrap());
    assert!(comment.contains(REPLACED));
}
