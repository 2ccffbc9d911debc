//! `poolwarden approve`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use clap::builder::NonEmptyStringValueParser;
use clap::{Args, ValueHint};
use poolwarden::keys::APPROVE_ROLLOUT;
use poolwarden_cli::output::log_line;
use poolwarden_cli::tasks::approve::{self, Drafts, Outcome, State};
use poolwarden_cli::{InputError, Report, Source};
use relative_path::RelativePathBuf;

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
        let (outcomes, report) = if let Some(base) = self.base {
            let (inputs, _, files) = inputs::load(&[], change, &policy, &exclude)?;
            let mut diff = self.rendering.against(base, paths);
            let root = diff.root()?.canonicalize()?;
            approve::approve(Some(&root), |drafts| {
                diff.drafts = BTreeMap::from_iter(drafts.iter().filter_map(|(file, bytes)| {
                    let name = RelativePathBuf::from_path(file.strip_prefix(&root).ok()?).ok()?;
                    Some((name.into_string(), bytes.clone()))
                }));
                diff.assess(&inputs, &files)
            })?
        } else {
            // Only the manifests are read again. The rest may come from a pipe, which gives it once.
            let (mut inputs, _, files) = inputs::load(&[], change, &policy, &exclude)?;
            approve::approve(None, |drafts| {
                let found = files.read(&paths)?;
                let sources = found.sources.into_iter();
                inputs.new = (sources.map(|it| or_draft(it, drafts))).collect::<Result<_, _>>()?;
                if inputs.old.is_none() && !inputs.new.iter().any(Source::has_objects) {
                    return Err("the input holds no Kubernetes objects; for overlays and charts, give --base".into());
                }
                let mut report = inputs.assess()?;
                found.left_out.tell(&mut report);
                Ok(report)
            })?
        };
        print::print(&describe(&outcomes))?;
        if outcomes.is_empty() && policy.settings.is_none() {
            print::note("Without --settings the defaults hold, and nothing needs approval.");
        }
        conclude(&outcomes, &report)
    }
}

fn or_draft(source: Source, drafts: &Drafts) -> Result<Source, InputError> {
    let file = Path::new(source.name()).canonicalize().ok();
    match file.and_then(|file| drafts.get(&file)) {
        Some(draft) => Source::read(source.name(), draft),
        None => Ok(source),
    }
}

fn describe(outcomes: &[Outcome]) -> String {
    let mut lines = Vec::new();
    for outcome in outcomes {
        let annotation = format!("{APPROVE_ROLLOUT}={}", outcome.value);
        lines.push(format!("{}: {}", outcome.object, outcome.change));
        match &outcome.state {
            State::Written(file) => lines.push(format!("  wrote {annotation} into {file}")),
            State::Failed(why) => {
                lines.push(format!("  not written: {why}. Set {annotation} yourself"));
            }
            State::NeedsStoredObject {
                is_deletion,
                command,
            } => {
                let advice = if *is_deletion {
                    "a deletion sends no manifest, so its token must be on the stored object first. Deploy the annotation in a change of its own before this one, or run:"
                } else {
                    "this requester may not approve the change (--as names another). Before it is deployed, an approver must run:"
                };
                lines.extend([format!("  not written: {advice}"), format!("    {command}")]);
            }
        }
    }
    let written = outcomes.iter().filter(|it| is_written(it)).count();
    lines.push(match outcomes.len() {
        0 => "No token is missing".into(),
        all => format!("Approved: {written} of {all}"),
    });
    lines.iter().map(|line| log_line(line)).collect()
}

fn is_written(outcome: &Outcome) -> bool {
    matches!(outcome.state, State::Written(_))
}

/// Shows the report only where it has more to say than the list of tokens.
fn conclude(outcomes: &[Outcome], report: &Report) -> Fallible<Status> {
    if !report.allowed() || !report.unchecked.is_empty() {
        print::tell(report);
    } else if !outcomes.is_empty() {
        report
            .remarks()
            .iter()
            .for_each(|remark| print::note(remark));
    }
    diff::require_complete(report)?;
    let is_done = report.allowed() && outcomes.iter().all(is_written);
    Ok(if is_done {
        Status::Passed
    } else {
        Status::Failed
    })
}
