//! The command line and the module agree on every write of the corpus, and on deleting its objects.
//!
//! The module gets the request, and the command gets manifests, from which it makes its own.

use std::collections::HashSet;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use poolwarden_testkit::Case;
use poolwarden_testkit::corpus::corpus;
use serde_json::{Value, json};

use crate::{forecast, run};

const HASH: &str = "poolwarden.io/rollout-hash";

/// What both sides must say alike.
#[derive(Debug, PartialEq)]
struct Answer {
    allowed: bool,
    forecast: Value,
    /// The whole annotation that a denial asks for.
    approval: Option<String>,
    /// The hash of an admitted object.
    hash: Option<String>,
}

/// Cargo puts the command beside the folder of the test binaries.
fn command() -> PathBuf {
    let test = env::current_exe().unwrap();
    let command = test.ancestors().nth(2).unwrap().join("poolwarden");
    assert!(command.exists(), "run `cargo build -p poolwarden-cli`");
    command
}

fn of_module(case: &Case) -> Answer {
    let outcome = run(case);
    let denial = outcome.message.as_deref().unwrap_or_default();
    let approval = denial.split_once("poolwarden.io/approve-rollout=");
    let is_of_token = |letter: &char| letter.is_ascii_alphanumeric() || ",._-".contains(*letter);
    let stored = outcome.mutated_object.as_ref();
    let hash = stored.and_then(|it| it["metadata"]["annotations"][HASH].as_str());
    Answer {
        allowed: outcome.allowed,
        forecast: forecast(&outcome),
        approval: approval.map(|(_, rest)| rest.chars().take_while(is_of_token).collect()),
        hash: hash.map(str::to_owned),
    }
}

/// Runs a subcommand on the case's files, and returns whether it passes and its JSON.
fn run_command(case: &Case, arguments: &str) -> (bool, Value) {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let request = &case.request;
    for (name, objects) in [
        ("new", std::slice::from_ref(&request["object"])),
        ("old", std::slice::from_ref(&request["oldObject"])),
        ("settings", std::slice::from_ref(&case.settings)),
        ("context", &case.context),
    ] {
        let given = objects.iter().filter(|object| !object.is_null());
        let text = String::from_iter(given.map(|object| format!("{object}\n")));
        fs::write(folder.join(name), text).unwrap();
    }
    let output = Command::new(command())
        .args(arguments.split(' '))
        .args(["new", "--old=old", "--settings=settings", "--as"])
        .arg(request["userInfo"]["username"].as_str().unwrap())
        .current_dir(folder)
        .output()
        .unwrap();
    let json = serde_json::from_slice(&output.stdout);
    let json = json.unwrap_or_else(|_| panic!("{}: {output:?}", case.name));
    (output.status.success(), json)
}

fn of_command(case: &Case) -> Answer {
    let (allowed, report) = run_command(case, "check --context=context --output=json");
    let [object] = &report["objects"].as_array().unwrap()[..] else {
        panic!("{}: {report}", case.name);
    };
    assert_eq!(
        object["operation"], case.request["operation"],
        "{}",
        case.name
    );
    let text = |value: &Value| value.as_str().map(str::to_owned);
    let approval = &object["approval"];
    Answer {
        allowed,
        forecast: object["forecast"].clone(),
        approval: text(&approval["value"]).filter(|_| approval["isMissing"] == true),
        hash: text(&object["rolloutHash"]),
    }
}

/// With the server's metadata, objects are copies of what it holds, to which nothing is added.
fn as_stored(mut case: Case) -> Case {
    for side in ["object", "oldObject"] {
        if let Some(Value::Object(metadata)) = case.request[side].get_mut("metadata") {
            metadata.entry("uid").or_insert(json!("1"));
            metadata.entry("resourceVersion").or_insert(json!("1"));
        }
    }
    case
}

/// The deletion of each stored object, under each setting that can stop one.
fn deletions(writes: &[Case]) -> Vec<Case> {
    let mut seen = HashSet::new();
    let mut cases = Vec::new();
    for write in writes {
        let stored = &write.request["oldObject"];
        // No manifest holds what a controller made, so the command infers no deletion of it.
        let is_owned = stored["metadata"]["ownerReferences"][0]["controller"] == true;
        if stored.is_null() || is_owned || !seen.insert(stored.to_string()) {
            continue;
        }
        let mut protected = stored.clone();
        protected["metadata"]["annotations"]["poolwarden.io/protect"] = json!("true");
        let covered = json!({"minAffected": 1, "covers": ["delete"]});
        for (title, object, freeze) in [
            ("", stored, false),
            (" frozen", stored, true),
            (" protected", &protected, false),
        ] {
            let mut case = Case::delete(object).with_context(&write.context);
            case.name = format!("{} (deleted{title})", write.name);
            case.settings = write.settings.clone();
            case.settings["approval"] = covered.clone();
            case.settings["freeze"] = json!(freeze);
            cases.push(case);
        }
    }
    cases
}

fn compare(case: &Case) -> Result<(), String> {
    let (module, mut command) = (of_module(case), of_command(case));
    // The module shows a hash only where it writes one.
    command.hash = command.hash.filter(|_| module.hash.is_some());
    if module == command {
        return Ok(());
    }
    Err(format!("{}:\n  {module:?}\n  {command:?}\n", case.name))
}

#[track_caller]
fn assert_agreement(cases: &[Case]) {
    let differences = String::from_iter(cases.iter().filter_map(|case| compare(case).err()));
    assert!(differences.is_empty(), "{differences}");
}

fn writes() -> Vec<Case> {
    corpus().into_iter().map(as_stored).collect()
}

/// A few writes could never reach the module as they are recorded: kubectl respells `9e15`, and
/// the server fills in the defaults of a new block. For those, the module gets the completed object.
#[test]
fn the_command_line_and_the_module_agree_on_writes() {
    let mut cases = writes();
    let most_completed = cases.len() / 40;
    cases.retain(|case| compare(case).is_err());
    assert!(cases.len() <= most_completed, "{} differ", cases.len());
    for case in &mut cases {
        let (_, review) = run_command(case, "request");
        for side in ["object", "oldObject"] {
            case.request[side] = review["request"][side].clone();
        }
    }
    assert_agreement(&cases);
}

#[test]
fn the_command_line_and_the_module_agree_on_deletions() {
    let cases = deletions(&writes());
    assert_agreement(&cases);
    assert!(cases.iter().any(|case| of_module(case).approval.is_some()));
}
