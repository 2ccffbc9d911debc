//! `poolwarden fix`.

use std::path::PathBuf;

use clap::{Args, ValueHint};

use crate::arguments::{Change, Policy};
use crate::{Fallible, Status, inputs, print};

#[derive(Args)]
pub struct Fix {
    /// Manifest files, directories, or - for standard input
    #[arg(default_value = "-", value_name = "FILE|DIR|-", value_hint = ValueHint::AnyPath)]
    manifests: Vec<PathBuf>,
    #[command(flatten)]
    change: Change,
    #[command(flatten)]
    policy: Policy,
}

impl Fix {
    pub fn run(self) -> Fallible<Status> {
        let (inputs, skipped, _) = inputs::load(&self.manifests, self.change, &self.policy, &[])?;
        let (mut report, fixed) = inputs.fix()?;
        skipped.tell(&mut report);
        // Applying what this prints deletes nothing.
        report.objects.retain(|object| !object.is_deletion());
        let is_notable = report.objects.iter().any(|object| object.is_notable());
        if is_notable || !report.notes.is_empty() || !report.unchecked.is_empty() {
            print::tell(&report);
        }
        // After a denial nothing is printed, so that a pipe into kubectl applies no half of a change.
        if !report.allowed() {
            return Ok(Status::Failed);
        }
        print::print(&fixed)?;
        Ok(Status::Passed)
    }
}
