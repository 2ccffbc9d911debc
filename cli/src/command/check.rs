//! `poolwarden check`.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use clap::{Args, ValueHint};
use poolwarden_cli::Cause;
use poolwarden_cli::cluster::LiveCheck;

use crate::arguments::{Change, Policy, Reporting};
use crate::diff::{Tools, require_complete};
use crate::login::LoginFlags;
use crate::{Fallible, Status, inputs, print};

const NO_OBJECTS: &str = "the input holds no Kubernetes objects";

#[derive(Args)]
#[command(mut_group("LoginFlags", |flags| flags.requires("live")))]
#[command(mut_group("Tools", |tools| tools.requires("terraform_plan").conflicts_with("manifests")))]
pub struct Check {
    /// Manifest files, directories, or - for standard input
    #[arg(required_unless_present = "terraform_plan", value_name = "FILE|DIR|-", value_hint = ValueHint::AnyPath)]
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
    /// Judge this output of `terraform show -json` or `tofu show -json`; - is standard input
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, conflicts_with_all = ["manifests", "old", "live"], help_heading = "Terraform")]
    terraform_plan: Option<PathBuf>,
    #[command(flatten, next_help_heading = "Terraform")]
    tools: Tools,
}

impl Check {
    pub fn run(self) -> Fallible<Status> {
        if let Some(file) = self.terraform_plan {
            let (inputs, skipped, _) =
                inputs::load(&[], self.change, &self.policy, &self.reporting.exclude)?;
            let mut report = self.tools.for_plan(file).assess(&inputs)?;
            skipped.tell(&mut report);
            let status = print::report(&report, &self.reporting)?;
            return require_complete(&report).map(|()| status);
        }
        let (mut live, mut installed) = (None, None);
        if self.live {
            let live = live.insert(LiveCheck::new(Rc::new(self.login.login().connect()?)));
            if self.policy.settings.is_none() {
                installed = live.installed_settings()?;
                if installed.is_none() {
                    live.lacks_settings(
                        Cause::EmptyInput,
                        "the cluster has no policy of poolwarden's",
                    );
                }
            }
        }
        let (mut inputs, skipped, _) = inputs::load_with(
            installed,
            &self.manifests,
            self.change,
            &self.policy,
            &self.reporting.exclude,
        )?;
        let mut report = match live {
            Some(live) => live.assess(&mut inputs)?,
            None => inputs.assess()?,
        };
        let has_objects = inputs.new.iter().any(|source| source.has_objects());
        let gaps = report.unchecked.len();
        skipped.tell(&mut report);
        let must_be_rendered = report.unchecked.len() > gaps;
        if !has_objects && report.disappearing.is_empty() && !must_be_rendered {
            let mut message = vec![NO_OBJECTS.to_owned()];
            message.extend(report.notes);
            return Err(message.join(". ").into());
        }
        // A change can delete the last manifest, but a pipe whose first command failed must not
        // pass for that.
        let is_admitted_wipe = !has_objects && !report.disappearing.is_empty() && report.allowed();
        if is_admitted_wipe && self.manifests.iter().any(|path| is_pipe(path)) {
            let remedy = "if everything is meant to go, give an empty file";
            return Err(format!("{NO_OBJECTS}; {remedy}").into());
        }
        // Freeing a large input node by node takes longer than leaving it to the exit.
        std::mem::forget(inputs);
        let status = print::report(&report, &self.reporting)?;
        if !has_objects && report.disappearing.is_empty() {
            return Err(format!("{NO_OBJECTS}, only what has to be rendered first").into());
        }
        Ok(status)
    }
}

fn is_pipe(path: &Path) -> bool {
    !path.is_dir() && !path.is_file() && path != Path::new("/dev/null")
}
