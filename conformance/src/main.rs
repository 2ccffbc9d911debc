//! Replays upstream's recorded answers against the forecast: docs/develop/conformance.md.

mod grade;
mod listing;
mod pages;
mod record;
mod replay;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::panic::resume_unwind;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::thread;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use serde_json::json;

use grade::Flaw;
use listing::Listing;
use pages::Pages;
use record::{HELD_OUT, Record};
use replay::Replay;

/// Compares the forecast with upstream's recorded answers. Exits 1 if they disagree.
#[derive(Parser)]
struct Arguments {
    /// The systems to replay. Without any, all that have a record.
    systems: Vec<String>,
    #[command(flatten)]
    listing: Listing,
    /// In place of the report, write or check the figures in the docs.
    #[arg(long, conflicts_with = "systems")]
    pages: Option<Pages>,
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
    let mut records = BTreeMap::new();
    for system in &recorded {
        let is_named =
            |name: &String| [system, system.trim_end_matches(HELD_OUT)].contains(&&**name);
        if arguments.systems.is_empty() || arguments.systems.iter().any(is_named) {
            let path = arguments.records.join(format!("{system}.jsonl"));
            let record = Record::read(&path).with_context(|| path.display().to_string())?;
            records.insert(system.as_str(), record);
        }
    }
    let replays = replay_all(&records)?;
    if let Some(pages) = arguments.pages {
        return pages.apply(&replays).map(|()| true);
    }
    for (system, replay) in &replays {
        report(system, replay, &arguments.listing)?;
    }
    Ok(replays.values().all(|replay| replay.failures().is_empty()))
}

fn replay_all<'r>(records: &'r BTreeMap<&str, Record>) -> Result<BTreeMap<&'r str, Replay<'r>>> {
    thread::scope(|scope| {
        let start = |record| scope.spawn(move || Replay::of(record, json!({})));
        let running: Vec<_> = records.values().map(start).collect();
        let mut replays = BTreeMap::new();
        for (&system, thread) in records.keys().zip(running) {
            let replay = thread.join().unwrap_or_else(|cause| resume_unwind(cause));
            replays.insert(system, replay.with_context(|| system.to_owned())?);
        }
        Ok(replays)
    })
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

fn report(system: &str, replay: &Replay<'_>, listing: &Listing) -> io::Result<()> {
    let out = &mut io::stdout().lock();
    writeln!(out, "{system} {replay}")?;
    for (source, version) in &replay.record.header.upstream {
        writeln!(out, "  against {source} {version}")?;
    }
    let [likely, may] = [Flaw::FalseLikely, Flaw::FalseMay].map(|flaw| replay.count(flaw));
    writeln!(out, "  forecast but not rolled: likely={likely} may={may}")?;
    if let missed @ 1.. = replay.count(Flaw::NeedsLookup) {
        writeln!(out, "  missed without the ClusterClass lookup: {missed}")?;
    }
    listing::write(out, &replay.disagreements, listing)?;
    for failure in replay.failures() {
        writeln!(out, "  FAILED: {failure}")?;
    }
    Ok(())
}
