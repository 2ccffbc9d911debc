//! `make corpus`: records a module's answers to the new lines of `tests/corpus/cases/`.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use poolwarden_e2e::host::{Capabilities, Module, Objects};
use poolwarden_testkit::Case;
use poolwarden_testkit::corpus::{Volume, volumes};

fn main() -> Result<()> {
    let path = std::env::args().nth(1).context("usage: corpus MODULE")?;
    let module = Module::load(Path::new(&path))?;
    for volume in volumes() {
        record(&module, &volume)?;
    }
    Ok(())
}

fn record(module: &Module, volume: &Volume) -> Result<()> {
    let policy = |case: &Case| {
        let cluster = Capabilities::new(Objects(case.context.clone()));
        let outcome = module.validate(&case.request, &case.settings, &cluster);
        outcome.expect("a complete request").reply
    };
    let written = fs::read_to_string(&volume.cases_file)?;
    let mut cases = String::new();
    let mut replies = fs::read_to_string(&volume.replies_file).unwrap_or_default();
    for (line, recording) in written.lines().zip(&volume.recordings) {
        if recording.stored.is_some() {
            cases += &format!("{line}\n");
            continue;
        }
        module.validate_settings(&recording.gated.settings)?;
        let answers = recording.replay(policy);
        // The line is extended as text, which keeps the spelling of its numbers.
        let start = line.trim_end().strip_suffix('}').context("a JSON object")?;
        let stored = serde_json::to_string(&answers.stored())?;
        cases += &format!("{start},\"stored\":{stored}}}\n");
        replies += &format!("{}\n", answers.line());
        println!("Recorded {}", recording.open.name);
    }
    fs::write(&volume.cases_file, cases)?;
    Ok(fs::write(&volume.replies_file, replies)?)
}
