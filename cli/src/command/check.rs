//! `poolwarden check`.

use std::path::PathBuf;

use clap::{Args, ValueHint};

use crate::arguments::{Change, Policy, Reporting};
use crate::{Fallible, Status, inputs, output};

#[derive(Args)]
pub struct Check {
    /// Manifest files, directories, or - for standard input
    #[arg(required = true, value_name = "FILE|DIR|-", value_hint = ValueHint::AnyPath)]
    manifests: Vec<PathBuf>,
    #[command(flatten)]
    change: Change,
    #[command(flatten)]
    policy: Policy,
    #[command(flatten)]
    reporting: Reporting,
}

impl Check {
    pub fn run(self) -> Fallible<Status> {
        let (inputs, skipped, _) = inputs::load(
            &self.manifests,
            self.change,
            &self.policy,
            &self.reporting.exclude,
        )?;
        let mut assessment = inputs.assess()?;
        // A pipe whose first command failed must not pass for a clean check.
        let has_objects = inputs.new.iter().any(|source| source.has_objects());
        // An emptied directory may, since a change can delete the last manifest.
        let is_emptied_directory = !assessment.report.disappearing.is_empty()
            && self.manifests.iter().all(|path| path.is_dir());
        let doubts = assessment.unchecked.len();
        skipped.tell(&mut assessment);
        if !has_objects && !is_emptied_directory && assessment.unchecked.len() == doubts {
            let mut message = vec!["the input holds no Kubernetes objects".to_owned()];
            message.extend(assessment.report.notes);
            return Err(message.join(". ").into());
        }
        // Freeing a large input node by node takes longer than leaving it to the exit.
        std::mem::forget(inputs);
        let status = output::report(&assessment, &self.reporting)?;
        if has_objects || is_emptied_directory {
            Ok(status)
        } else {
            Err("the input holds no Kubernetes objects, only what has to be rendered first".into())
        }
    }
}
