//! The `poolwarden` command. Each subcommand has a file of its own.

#![forbid(unsafe_code)]

mod approve;
mod arguments;
mod check;
mod diff;
mod explain;
mod fix;
mod fleet;
mod inputs;
mod login;
mod plan;
mod policies;
mod print;
mod request;
mod status;
mod validate;
mod wait;

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use poolwarden_cli::output;

use arguments::Command;

type Fallible<T> = Result<T, Box<dyn Error>>;

/// The exit status.
enum Status {
    Passed = 0,
    /// Something is denied, or `--fail-on` matches.
    Failed = 1,
    Unusable = 2,
}

fn main() -> ExitCode {
    let status = run(Command::parse()).unwrap_or_else(|error| {
        let message = error.to_string();
        let _ = writeln!(io::stderr(), "error: {}", output::printable(&message));
        Status::Unusable
    });
    ExitCode::from(status as u8)
}

fn run(command: Command) -> Fallible<Status> {
    let text = match command {
        Command::Check(check) => return check.run(),
        Command::Diff(diff) => return diff.run(),
        Command::Plan(plan) => return plan.run(),
        Command::Approve(approve) => return approve.run(),
        Command::Fix(fix) => return fix.run(),
        Command::Request(request) => return request.run(),
        Command::Status(status) => return status.run(),
        Command::Wait(wait) => return wait.run(),
        Command::Validate(validate) => return validate.run(),
        Command::Policies(policies) => return policies.run(),
        Command::Explain { rule } => rule.map_or_else(explain::all, explain::one),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "poolwarden", &mut script);
            String::from_utf8_lossy(&script).into_owned()
        }
    };
    print::print(&text)?;
    Ok(Status::Passed)
}
