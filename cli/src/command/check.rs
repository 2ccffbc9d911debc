//! `poolwarden check`.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use poolwarden_cli::cluster::LiveCheck;

use crate::arguments::{Change, Policy, Reporting};
use crate::login::LoginFlags;
use crate::{Fallible, Status, inputs, print};

#[derive(Args)]
#[command(mut_group("LoginFlags", |flags| flags.requires("live")))]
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
    /// Take the old objects, the lookups and, without --settings, the settings from the cluster
    #[arg(long, conflicts_with_all = ["old", "context"])]
    live: bool,
    #[command(flatten)]
    login: LoginFlags,
}

impl Check {
    pub fn run(self) -> Fallible<Status> {
        let (mut live, mut installed) = (None, None);
        if self.live {
            let live = live.insert(LiveCheck::new(self.login.login().connect()?)?);
            if self.policy.settings.is_none() {
                installed = live.installed_settings()?;
            }
        }
        let (mut inputs, skipped, _) = inputs::load_with(
            installed,
            &self.manifests,
            self.change,
            &self.policy,
            &self.reporting.exclude,
        )?;
        let mut assessment = match live {
            Some(live) => live.assess(&mut inputs)?,
            None => inputs.assess()?,
        };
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
        let status = print::report(&assessment, &self.reporting)?;
        if has_objects || is_emptied_directory {
            Ok(status)
        } else {
            Err("the input holds no Kubernetes objects, only what has to be rendered first".into())
        }
    }
}
