//! `kubectl-poolwarden`: under this name on `PATH`, kubectl runs it as `kubectl poolwarden`.
//! It hands over to the `poolwarden` that is installed beside it.

#![forbid(unsafe_code)]

use std::process::{Command, ExitCode};
use std::{env, io};

const UNUSABLE: u8 = 2;

fn main() -> ExitCode {
    let status = run().unwrap_or_else(|error| {
        eprintln!("error: cannot run the poolwarden beside kubectl-poolwarden: {error}");
        UNUSABLE
    });
    ExitCode::from(status)
}

fn run() -> io::Result<u8> {
    let name = format!("poolwarden{}", env::consts::EXE_SUFFIX);
    let program = env::current_exe()?.canonicalize()?.with_file_name(name);
    let status = Command::new(program)
        .args(env::args_os().skip(1))
        .status()?;
    let code = status.code().and_then(|code| u8::try_from(code).ok());
    Ok(code.unwrap_or(UNUSABLE))
}
