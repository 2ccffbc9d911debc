//! The command line's grammar.

use std::path::PathBuf;

use clap::builder::NonEmptyStringValueParser;
use clap::{Args, Parser, ValueEnum, ValueHint};
use poolwarden::Rule;

use crate::approve::Approve;
use crate::check::Check;
use crate::diff::Diff;
use crate::fix::Fix;
use crate::plan::Plan;
use crate::policies::Policies;
use crate::request::Request;
use crate::status::FleetStatus;
use crate::validate::Validate;
use crate::wait::Wait;

/// The poolwarden policy's verdict on manifests, and the state of a cluster's pools.
#[derive(Parser)]
#[command(
    name = "poolwarden",
    version,
    after_help = "Exit status: 0 admitted, 1 denied or --fail-on matched, 2 unusable input."
)]
pub enum Command {
    /// Say what the policy would deny, fix and forecast
    #[command(after_help = examples(&[
        "check new.yaml --old old.yaml",
        "check manifests/ --live --fail-on rollout",
    ]))]
    Check(Check),
    /// Judge the working tree against a Git revision, rendering overlays and charts
    #[command(after_help = examples(&[
        "diff --base origin/main",
        "diff --base origin/main clusters/prod --settings values.yaml -o markdown",
    ]))]
    Diff(Diff),
    /// Say which running nodes and runners a change takes, how many at once, and what blocks them
    #[command(after_help = examples(&[
        "plan nodeclass.yaml",
        "plan --base origin/main -o markdown --fail-on blocked,downtime",
    ]))]
    Plan(Plan),
    /// Write the approval tokens that a change needs into its manifests, patches and values
    #[command(after_help = examples(&[
        "approve --base origin/main --settings values.yaml",
        "approve new.yaml --old old.yaml --settings values.yaml",
    ]))]
    Approve(Approve),
    /// Print the manifests with the policy's mutations; works as a Helm post-renderer
    #[command(after_help = examples(&["fix new.yaml > fixed.yaml"]))]
    Fix(Fix),
    /// Print each guarded object's AdmissionReview, one a line, for `kwctl run`
    #[command(after_help = examples(&["request new.yaml --old old.yaml > request.json"]))]
    Request(Request),
    /// Show every pool of a cluster, and which are rolling, stuck, held or faulty
    #[command(after_help = examples(&[
        "status --all-namespaces",
        "status -n ci -o json",
    ]))]
    Status(FleetStatus),
    /// Wait until a rollout has ended; exit with 1 and the reason if it is stuck
    #[command(after_help = examples(&[
        "wait nodepool/general --timeout 2h",
        "wait machinedeployments -n fleet --workload-context shop",
    ]))]
    Wait(Wait),
    /// Check settings, policies or the chart's values before they reach a PolicyServer
    #[command(after_help = examples(&["validate values.yaml"]))]
    Validate(Validate),
    /// Print the Kubewarden policies for the kinds that settings declare
    #[command(after_help = examples(&["policies --settings settings.yaml --monitor > policies.yaml"]))]
    Policies(Policies),
    /// List the rules, or explain one
    #[command(after_help = examples(&[
        "explain",
        "explain selector-mismatch",
    ]))]
    Explain {
        /// A rule's id, such as selector-mismatch
        #[arg(value_parser = RuleParser, hide_possible_values = true)]
        rule: Option<Rule>,
    },
    /// Print a shell's completion script
    #[command(after_help = examples(&["completions bash > poolwarden.bash"]))]
    Completions {
        /// The shell to write it for
        shell: clap_complete::Shell,
    },
}

/// The end of a command's help.
fn examples(arguments: &[&str]) -> String {
    let lines = arguments.iter().map(|it| format!("\n  poolwarden {it}"));
    format!("Examples:{}", String::from_iter(lines))
}

#[derive(Args)]
pub struct Change {
    /// What the manifests replace: earlier ones, or `kubectl get -o yaml` output [repeatable]
    #[arg(long, value_name = "FILE|DIR", value_hint = ValueHint::AnyPath)]
    pub old: Vec<PathBuf>,
    #[command(flatten)]
    pub requester: Requester,
}

#[derive(Args)]
pub struct Requester {
    /// The namespace of objects that name none
    #[arg(long, short, value_parser = NonEmptyStringValueParser::new())]
    pub namespace: Option<String>,
    /// The requester's name [default: an ordinary person, or against a cluster your own]
    #[arg(long = "as", value_name = "USER")]
    pub user: Option<String>,
    /// A group of the requester's [repeatable]
    #[arg(long = "as-group", value_name = "GROUP", value_parser = NonEmptyStringValueParser::new())]
    pub groups: Vec<String>,
}

#[derive(Args, Default)]
pub struct Policy {
    /// The policy's settings, the chart's values, or the policies as they are installed
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub settings: Option<PathBuf>,
    /// The objects that lookups see besides the input [repeatable]
    #[arg(long, value_name = "FILE|DIR", value_hint = ValueHint::AnyPath)]
    pub context: Vec<PathBuf>,
}

#[derive(Args)]
pub struct Reporting {
    /// The form of the report
    #[arg(long, short, value_enum, default_value_t = Format::Text)]
    pub output: Format,
    /// Exit with 1 on any of these, as on a denial [comma-separated]
    #[arg(long, value_enum, value_delimiter = ',', value_name = "WHAT")]
    pub fail_on: Vec<FailOn>,
    /// Leave out the files and directories that match [repeatable]
    #[arg(long, value_name = "GLOB", value_parser = NonEmptyStringValueParser::new())]
    pub exclude: Vec<String>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum FailOn {
    /// Something was not judged
    Unchecked,
    /// A rule warns, as every forecast does
    Warning,
    /// Runners or nodes are replaced, drained or removed
    Rollout,
    /// A pool, or an object with pools, goes away
    Removal,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Markdown,
}

/// Gives shells the ids to complete, and people the policy's own "did you mean".
#[derive(Clone)]
struct RuleParser;

impl clap::builder::TypedValueParser for RuleParser {
    type Value = Rule;

    fn parse_ref(
        &self,
        command: &clap::Command,
        argument: Option<&clap::Arg>,
        id: &std::ffi::OsStr,
    ) -> Result<Rule, clap::Error> {
        let parse = |id: &str| {
            let id = id.trim_matches(['[', ']', '(', ')']);
            let rule = match poolwarden::ConfigCheck::from_id(id) {
                Some(check) => check.map(|_| Rule::SuspectConfig),
                None => Rule::from_id(id),
            };
            rule.map_err(|unknown| unknown.to_string())
        };
        parse.parse_ref(command, argument, id)
    }

    fn possible_values(
        &self,
    ) -> Option<Box<dyn Iterator<Item = clap::builder::PossibleValue> + '_>> {
        Some(Box::new(Rule::ALL.iter().map(|rule| rule.id().into())))
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn each_commands_help_has_examples_that_it_accepts() {
        for command in Command::command().get_subcommands() {
            let help = command.get_after_help().map(ToString::to_string);
            let help = help.unwrap_or_else(|| panic!("{command} has no example"));
            for example in help.lines().skip(1) {
                let words = example.split_whitespace().take_while(|word| *word != ">");
                let matches = Command::command().try_get_matches_from(words);
                let matches = matches.unwrap_or_else(|error| panic!("{example}: {error}"));
                assert_eq!(matches.subcommand_name(), Some(command.get_name()));
            }
        }
    }
}
