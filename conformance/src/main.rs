//! Replays upstream's recorded answers against the forecast: docs/develop/conformance.md.

mod grade;
mod listing;
mod record;
mod replay;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::Parser;

use grade::Flaw;
use listing::Listing;
use record::Record;
use replay::Replay;

/// Compares the forecast with upstream's recorded answers. Exits 1 if they disagree.
#[derive(Parser)]
struct Arguments {
    /// The systems to replay. Without any, all that have a record.
    systems: Vec<String>,
    #[command(flatten)]
    listing: Listing,
    /// The folder of the records.
    #[arg(long, default_value = "conformance/records")]
    records: PathBuf,
}

fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}

fn run(arguments: &Arguments) -> Result<bool> {
    let folder = arguments.records.display();
    let recorded = systems_in(&arguments.records).with_context(|| folder.to_string())?;
    ensure!(!recorded.is_empty(), "{folder} holds no record");
    for system in &arguments.systems {
        let known = recorded.join(", ");
        ensure!(
            recorded.contains(system),
            "{system} has no record; these do: {known}"
        );
    }
    let mut passes = true;
    for system in &recorded {
        if arguments.systems.is_empty() || arguments.systems.contains(system) {
            let path = arguments.records.join(format!("{system}.jsonl"));
            passes &= report(system, &path, &arguments.listing)
                .with_context(|| path.display().to_string())?;
        }
    }
    Ok(passes)
}

fn systems_in(folder: &Path) -> io::Result<Vec<String>> {
    let mut systems = Vec::new();
    for entry in fs::read_dir(folder)? {
        let name = entry?.file_name();
        let system = name.to_str().and_then(|name| name.strip_suffix(".jsonl"));
        systems.extend(system.map(str::to_owned));
    }
    systems.sort();
    Ok(systems)
}

fn report(system: &str, path: &Path, listing: &Listing) -> Result<bool> {
    let record = Record::parse(&fs::read_to_string(path)?)?;
    let replay = Replay::of(&record)?;
    let out = &mut io::stdout().lock();
    writeln!(out, "{system} {replay}")?;
    for (source, version) in &record.header.upstream {
        writeln!(out, "  against {source} {version}")?;
    }
    let [likely, may] = [Flaw::FalseLikely, Flaw::FalseMay].map(|flaw| replay.count(flaw));
    writeln!(out, "  forecast but not rolled: likely={likely} may={may}")?;
    listing::write(out, &replay.disagreements, listing)?;
    let failures = replay.failures();
    for failure in &failures {
        writeln!(out, "  FAILED: {failure}")?;
    }
    Ok(failures.is_empty())
}
