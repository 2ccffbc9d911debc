//! The released commands, flags, exit codes and JSON keys.

use std::fs::File;
use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;

/// Runs in `manifests/`, with `new.yaml` on standard input.
fn run(arguments: &str) -> Output {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/manifests");
    let mut command = Command::new(env!("CARGO_BIN_EXE_poolwarden"));
    command.stdin(File::open(folder.join("new.yaml")).unwrap());
    command.args(arguments.split_whitespace());
    command.current_dir(folder).output().unwrap()
}

#[test]
fn flags_and_exit_codes_stay() {
    let change = "--old old.yaml --old gone.yaml --namespace docs --as alice";
    let policy = "--settings gate.yaml --context old.yaml --context gone.yaml";
    for (status, arguments) in [
        (0, "--help"),
        (0, "-h"),
        (0, "--version"),
        (0, "-V"),
        (0, "help check"),
        (0, "check new.yaml"),
        (0, "check new.yaml gone.yaml"),
        (0, "check - -n docs"),
        (0, "check new.yaml --output text"),
        (0, "check new.yaml --output json"),
        (0, "check new.yaml -o markdown"),
        (0, &format!("check new.yaml {change}")),
        (1, &format!("check new.yaml {change} {policy}")),
        (0, "fix"),
        (0, "fix - -n docs"),
        (0, &format!("fix new.yaml gone.yaml {change}")),
        (1, &format!("fix new.yaml {change} {policy}")),
        (0, "request - -n docs"),
        (0, &format!("request new.yaml gone.yaml {change}")),
        (0, "explain"),
        (0, "explain rollout"),
        (0, "explain [rollout]"),
        (0, "completions bash"),
        (0, "completions elvish"),
        (0, "completions fish"),
        (0, "completions powershell"),
        (0, "completions zsh"),
        (2, "check"),
        (2, "check missing.yaml"),
        (2, "check new.yaml --no-such-flag"),
        (2, "check new.yaml --settings missing.yaml"),
        (2, "fix missing.yaml"),
        (2, "request missing.yaml"),
        (2, "explain no-such-rule"),
    ] {
        let output = run(arguments);
        assert_eq!(
            output.status.code(),
            Some(status),
            "{arguments}: {output:?}"
        );
    }
}

/// Keys may be added and values may change, but each released key stays, with its type.
/// Of a list, the first item stands for all.
fn assert_has_shape(now: &Value, released: &Value, path: &str) {
    let is_same_type = std::mem::discriminant(now) == std::mem::discriminant(released);
    assert!(is_same_type, "{path} was {released}, and is {now}");
    for (key, value) in released.as_object().into_iter().flatten() {
        let path = format!("{path}.{key}");
        let found = now.get(key).unwrap_or_else(|| panic!("{path} is gone"));
        assert_has_shape(found, value, &path);
    }
    if let Some(first) = released.get(0) {
        assert_has_shape(&now[0], first, &format!("{path}[0]"));
    }
}

#[test]
fn json_keys_stay() {
    for (arguments, released) in [
        (
            "check new.yaml --old old.yaml --old gone.yaml --settings gate.yaml -o json",
            include_str!("output/update.json"),
        ),
        (
            "check gone.yaml -o json",
            include_str!("output/create.json"),
        ),
        (
            "request new.yaml --old old.yaml",
            include_str!("output/request.json"),
        ),
    ] {
        let now = serde_json::from_slice(&run(arguments).stdout).unwrap();
        assert_has_shape(&now, &serde_json::from_str(released).unwrap(), arguments);
    }
}
