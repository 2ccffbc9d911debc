//! Runs `helm` and `kustomize`.

use std::io::ErrorKind;
use std::path::Path;
use std::process::{Command, Stdio};

const MESSAGE_CHARS: usize = 500;

pub(super) enum Failure {
    NotInstalled,
    Said(String),
}

/// The program's output. `scratch` is taken off the paths in its complaint.
pub(super) fn run(command: &mut Command, scratch: &Path) -> Result<String, Failure> {
    let program = command.get_program().to_string_lossy().into_owned();
    // Nobody is there to answer if a remote base asks for a password.
    command.stdin(Stdio::null()).env("GIT_TERMINAL_PROMPT", "0");
    let output = command.output().map_err(|error| match error.kind() {
        ErrorKind::NotFound => Failure::NotInstalled,
        _ => Failure::Said(format!("cannot run {program}: {error}")),
    })?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
    }
    let complaint = String::from_utf8_lossy(&output.stderr);
    let complaint = complaint.replace(&format!("{}/", scratch.display()), "");
    Err(Failure::Said(format!("{program}: {}", gist(&complaint))))
}

pub(super) fn helm(command: &mut Command, scratch: &Path) -> Result<String, String> {
    run(command, scratch).map_err(|failure| match failure {
        Failure::NotInstalled => "helm is not on PATH".into(),
        Failure::Said(complaint) => complaint,
    })
}

/// The error on one line. It ends where the tool begins to quote an object, which may be a Secret.
fn gist(complaint: &str) -> String {
    let start = complaint.find("Error: ").or(complaint.find("error: "));
    let error = start.map_or(complaint, |at| &complaint[at + "Error: ".len()..]);
    let unquoted = String::from_iter(error.split('`').step_by(2));
    let error = &*unquoted;
    let ends = [
        " from [",
        "{",
        "map[",
        "apiVersion:",
        "\"apiVersion",
        "Use --debug",
    ];
    let end = ends.iter().filter_map(|mark| error.find(mark)).min();
    let words = Vec::from_iter(error[..end.unwrap_or(error.len())].split_whitespace());
    let line = words.join(" ");
    // Kustomize puts the cause last, after the way that led to it.
    match line.char_indices().nth_back(MESSAGE_CHARS) {
        Some((at, _)) => format!("…{}", &line[at..]),
        None => line,
    }
}
