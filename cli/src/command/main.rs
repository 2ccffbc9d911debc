//! The `poolwarden` command.

#![forbid(unsafe_code)]

mod arguments;
mod explain;
mod files;

use std::error::Error;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::{panic, thread};

use clap::{CommandFactory, Parser};
use poolwarden_cli::{Inputs, Report, render};

use arguments::{Change, Command, Format, Policy};
use files::Files;

const DENIED: u8 = 1;
const UNUSABLE: u8 = 2;

type Fallible<T> = Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    match run(Command::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(DENIED),
        Err(error) => {
            let _ = writeln!(
                io::stderr(),
                "error: {}",
                render::printable(&error.to_string())
            );
            ExitCode::from(UNUSABLE)
        }
    }
}

/// Tells whether everything was admitted.
fn run(command: Command) -> Fallible<bool> {
    match command {
        Command::Check {
            manifests,
            change,
            policy,
            output,
        } => return check(&manifests, change, &policy, output),
        Command::Fix {
            manifests,
            change,
            policy,
        } => return fix(&manifests, change, &policy),
        Command::Request { manifests, change } => request(&manifests, change)?,
        Command::Explain { rule } => print(&rule.map_or_else(explain::all, explain::one))?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "poolwarden", &mut script);
            print(&String::from_utf8_lossy(&script))?;
        }
    }
    Ok(true)
}

fn check(manifests: &[PathBuf], change: Change, policy: &Policy, format: Format) -> Fallible<bool> {
    let (inputs, notes) = load(manifests, change, policy)?;
    let mut report = inputs.check()?;
    // A pipe whose first command failed must not pass for a clean check.
    // An emptied directory may, since a change can delete the last manifest.
    let is_emptied_directory =
        !report.disappearing.is_empty() && manifests.iter().all(|path| path.is_dir());
    if report.objects.is_empty() && report.unguarded == 0 && !is_emptied_directory {
        return Err("the input holds no Kubernetes objects".into());
    }
    report.notes.extend(notes);
    print(&match format {
        Format::Text => render::text(&report, wants_colour(&io::stdout())),
        Format::Json => serde_json::to_string_pretty(&report)? + "\n",
        Format::Markdown => render::markdown(&report),
    })?;
    // Freeing a large input node by node takes longer than leaving it to the exit.
    std::mem::forget(inputs);
    Ok(report.allowed)
}

fn fix(manifests: &[PathBuf], change: Change, policy: &Policy) -> Fallible<bool> {
    let (inputs, notes) = load(manifests, change, policy)?;
    let (mut report, fixed) = inputs.fix()?;
    report.notes.extend(notes);
    if !report.notes.is_empty() || report.objects.iter().any(|object| object.is_notable()) {
        tell(&report);
    }
    // After a denial nothing is printed, so that a pipe into kubectl applies no half of a change.
    if report.allowed {
        print(&fixed)?;
    }
    Ok(report.allowed)
}

fn request(manifests: &[PathBuf], change: Change) -> Fallible<()> {
    let reviews = load(manifests, change, &Policy::default())?.0.requests()?;
    if reviews.is_empty() {
        return Err("the input holds no object that the policy guards".into());
    }
    print(
        &reviews
            .iter()
            .map(|review| review.to_string() + "\n")
            .collect::<String>(),
    )
}

/// The inputs, and notes on what was left out of them.
fn load(manifests: &[PathBuf], change: Change, policy: &Policy) -> Fallible<(Inputs, Vec<String>)> {
    let mut files = Files::default();
    files::refuse_second_stdin(
        [
            manifests,
            &change.old,
            &policy.context,
            policy.settings.as_slice(),
        ]
        .into_iter()
        .flatten(),
    )?;
    // Parsing is half the work, and the two sides need nothing of each other.
    let (new, old) = thread::scope(|scope| {
        let old = scope.spawn(|| Files::default().optional(&change.old));
        (
            files.all(manifests),
            old.join()
                .unwrap_or_else(|payload| panic::resume_unwind(payload)),
        )
    });
    let notes = match &files.skipped[..] {
        [] => Vec::new(),
        skipped => vec![format!(
            "Skipped, as no Kubernetes objects: {}",
            skipped.join(", ")
        )],
    };
    let inputs = Inputs {
        new: new?,
        old: old?,
        settings: policy.settings.as_deref().map(Files::one).transpose()?,
        context: files.optional(&policy.context)?,
        namespace: change.namespace,
        user: change.user,
    };
    Ok((inputs, notes))
}

fn wants_colour(stream: &impl IsTerminal) -> bool {
    let variable = |name| std::env::var_os(name).unwrap_or_default();
    stream.is_terminal() && variable("NO_COLOR").is_empty() && variable("TERM") != "dumb"
}

fn tell(report: &Report) {
    let _ = io::stderr().write_all(render::text(report, wants_colour(&io::stderr())).as_bytes());
}

fn print(text: &str) -> Fallible<()> {
    let mut stdout = io::stdout().lock();
    match stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush())
    {
        // `| head` has seen enough; the exit status still tells the verdict.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot write the output: {error}").into())
        }
        _ => Ok(()),
    }
}
