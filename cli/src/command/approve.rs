//! `poolwarden approve`.

use std::path::{Path, PathBuf};

use clap::builder::NonEmptyStringValueParser;
use clap::{Args, ValueHint};
use poolwarden::keys::APPROVE_ROLLOUT;
use poolwarden_cli::Report;
use poolwarden_cli::output::log_line;
use poolwarden_cli::tasks::approve::{self, Approval};

use crate::arguments::{Change, Policy};
use crate::diff::{self, Rendering};
use crate::{Fallible, Status, inputs, print};

#[derive(Args)]
pub struct Approve {
    /// Manifest files and directories, as for check; with --base, the paths of diff
    #[arg(value_name = "PATH", required_unless_present = "base", value_hint = ValueHint::AnyPath)]
    paths: Vec<PathBuf>,
    /// Approve the working tree's changes since this Git revision, as diff sees them
    #[arg(long, value_name = "REF", conflicts_with = "old", value_parser = NonEmptyStringValueParser::new())]
    base: Option<String>,
    #[command(flatten)]
    rendering: Rendering,
    #[command(flatten)]
    change: Change,
    #[command(flatten)]
    policy: Policy,
    /// Leave out the files and directories that match [repeatable]
    #[arg(long, value_name = "GLOB", value_parser = NonEmptyStringValueParser::new())]
    exclude: Vec<String>,
}

impl Approve {
    pub fn run(self) -> Fallible<Status> {
        let Self {
            paths,
            change,
            policy,
            exclude,
            ..
        } = self;
        if paths.iter().any(|path| path == Path::new("-")) {
            return Err(
                "approve edits files, so it cannot take manifests from standard input".into(),
            );
        }
        // Only the manifests are read again. The rest may come from a pipe, which gives it once.
        let (approvals, report) = if let Some(base) = self.base {
            let (inputs, _, files) = inputs::load(&[], change, &policy, &exclude)?;
            let diff = self.rendering.against(base, paths);
            approve::approve(&diff.root()?, || diff.assess(&inputs, &files))?
        } else {
            let (mut inputs, _, files) = inputs::load(&[], change, &policy, &exclude)?;
            let mut is_first = true;
            approve::approve(Path::new(""), || {
                let found = files.read(&paths)?;
                inputs.new = found.sources;
                if std::mem::take(&mut is_first) && !inputs.new.iter().any(|it| it.has_objects()) {
                    return Err("the input holds no Kubernetes objects; for overlays and charts, give --base".into());
                }
                let mut report = inputs.assess()?;
                found.left_out.tell(&mut report);
                Ok(report)
            })?
        };
        print::print(&describe(&approvals))?;
        if approvals.is_empty() && policy.settings.is_none() {
            print::note("Without --settings the defaults hold, and nothing needs approval.");
        }
        conclude(&approvals, &report)
    }
}

fn describe(approvals: &[Approval]) -> String {
    let mut text = String::new();
    for Approval {
        object,
        change,
        value,
        file,
        ..
    } in approvals
    {
        text += &log_line(&format!("{object}: {change}"));
        text += &log_line(&match file {
            Ok(file) => format!("  wrote {APPROVE_ROLLOUT}={value} into {file}"),
            Err(why) => format!("  not written: {why}. Set {APPROVE_ROLLOUT}={value} yourself"),
        });
    }
    let written = approvals.iter().filter(|it| it.file.is_ok()).count();
    text + &match approvals.len() {
        0 => "No token is missing\n".into(),
        all => format!("Approved: {written} of {all}\n"),
    }
}

/// Shows the report only where it has more to say than the list of tokens.
fn conclude(approvals: &[Approval], report: &Report) -> Fallible<Status> {
    if !report.allowed() || !report.unchecked.is_empty() {
        print::tell(report);
    } else if !approvals.is_empty() {
        report
            .remarks()
            .iter()
            .for_each(|remark| print::note(remark));
    }
    diff::require_complete(report)?;
    let is_done = report.allowed() && approvals.iter().all(|it| it.file.is_ok());
    Ok(if is_done {
        Status::Passed
    } else {
        Status::Failed
    })
}
