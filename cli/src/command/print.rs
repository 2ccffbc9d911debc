//! Printing, and the exit status that goes with a report.

use std::fmt::Debug;
use std::io::{self, Write};

use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};
use poolwarden::Effect;
use poolwarden_cli::Report;
use poolwarden_cli::output;

use crate::arguments::{FailOn, Format, Reporting};
use crate::{Fallible, Status};

/// Prints the report in the chosen form, and tells whether it passes.
pub fn report(report: &Report, reporting: &Reporting) -> Fallible<Status> {
    print(&match reporting.output {
        Format::Text => output::text(report, wants_colour(&io::stdout())),
        Format::Json => output::json(report),
        Format::Markdown => output::markdown(report),
    })?;
    let totals = report.totals();
    let is_met = |condition: &&FailOn| match condition {
        FailOn::Unchecked => totals.unchecked > 0,
        FailOn::Warning => totals.warnings > 0,
        FailOn::Rollout => totals.pools_disrupted > 0,
        FailOn::Removal => {
            let mut entries = report.objects.iter().flat_map(|object| &object.forecast);
            totals.removed > 0 || entries.any(|entry| entry.effect == Effect::Remove)
        }
    };
    Ok(verdict(report, reporting.fail_on.iter().filter(is_met)))
}

/// Names the conditions of `--fail-on` that are met, and tells whether the report passes.
pub fn verdict(report: &Report, met: impl Iterator<Item = impl Debug>) -> Status {
    let met = Vec::from_iter(met);
    for condition in &met {
        let condition = format!("{condition:?}").to_lowercase();
        let _ = writeln!(io::stderr(), "failed: --fail-on {condition}");
    }
    if report.allowed() && met.is_empty() {
        Status::Passed
    } else {
        Status::Failed
    }
}

/// Prints the report on standard error.
pub fn tell(report: &Report) {
    let text = output::text(report, wants_colour(&io::stderr()));
    let _ = io::stderr().write_all(text.as_bytes());
}

/// Prints a remark on standard error, beside output that is meant for a program.
pub fn note(text: &str) {
    let _ = writeln!(io::stderr(), "note: {}", output::printable(text));
}

pub fn wants_colour(stream: &impl RawStream) -> bool {
    AutoStream::choice(stream) != ColorChoice::Never
}

pub fn print(text: &str) -> Fallible<()> {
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
