//! `poolwarden diff`.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::NonEmptyStringValueParser;
use clap::{Args, ValueHint};
use poolwarden_cli::tasks::diff;
use poolwarden_cli::tasks::terraform::TerraformPlan;
use poolwarden_cli::{Cause, Limits, Report};

use crate::arguments::{Change, Policy, Reporting, Requester};
use crate::{Fallible, Status, inputs, print};

#[derive(Args)]
pub struct Diff {
    /// The Git revision to compare the working tree with, such as origin/main
    #[arg(long, value_name = "REF", value_parser = NonEmptyStringValueParser::new())]
    base: String,
    /// Judge only what is in these, or is built or deployed from them
    #[arg(value_name = "PATH", value_hint = ValueHint::AnyPath)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    rendering: Rendering,
    #[command(flatten)]
    requester: Requester,
    #[command(flatten)]
    policy: Policy,
    #[command(flatten)]
    reporting: Reporting,
}

#[derive(Args)]
#[command(mut_group("Tools", |tools| tools.requires("base")))]
pub struct Rendering {
    /// A value for ${KEY}, where the repository has none [repeatable]
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment, requires = "base")]
    var: Vec<(String, String)>,
    /// Values for the charts that no release names, as in Helm [repeatable]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, requires = "base")]
    values: Vec<PathBuf>,
    /// One value for those charts, as in Helm [repeatable]
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment, requires = "base")]
    set: Vec<(String, String)>,
    #[command(flatten)]
    tools: Tools,
}

// How Helm and kustomize are run, for a revision or for a Terraform plan.
#[derive(Args)]
pub struct Tools {
    /// Take the chart NAME from here; {version} stands for its version [repeatable]
    #[arg(long, value_name = "NAME=PATH|URL", value_parser = assignment)]
    chart: Vec<(String, String)>,
    /// The Kubernetes version that charts see, where nothing else gives one
    #[arg(long, value_name = "VERSION", value_parser = kube_version)]
    kube_version: Option<String>,
    /// An API that charts see, where nothing else gives one [repeatable]
    #[arg(long, value_name = "GROUP/VERSION", value_delimiter = ',')]
    api_versions: Vec<String>,
    /// Pull no chart and fetch no remote base
    #[arg(long)]
    offline: bool,
    /// Let helm and kustomize use your files and logins; only for a branch that you trust
    #[arg(long)]
    unconfined: bool,
    /// Stop a run of helm or kustomize that takes longer than this
    #[arg(long, value_name = "SECONDS", default_value_t = Limits::SECONDS)]
    render_timeout: u64,
}

impl Rendering {
    pub fn against(self, base: String, paths: Vec<PathBuf>) -> diff::Diff {
        let mut diff = diff::Diff::default();
        diff.base = base;
        diff.paths = paths;
        diff.variables = self.var.into_iter().collect();
        diff.values = self.values;
        diff.parameters = Vec::from_iter(self.set.iter().map(|(key, it)| format!("{key}={it}")));
        diff.limits = self.tools.limits();
        diff.charts = self.tools.chart.into_iter().collect();
        diff.kube_version = self.tools.kube_version;
        diff.api_versions = self.tools.api_versions;
        diff
    }
}

impl Tools {
    pub fn for_plan(self, file: PathBuf) -> TerraformPlan {
        TerraformPlan {
            file,
            limits: self.limits(),
            charts: self.chart.into_iter().collect(),
            kube_version: self.kube_version,
            api_versions: self.api_versions,
        }
    }

    fn limits(&self) -> Limits {
        Limits {
            is_offline: self.offline,
            is_unconfined: self.unconfined,
            deadline: Duration::from_secs(self.render_timeout),
        }
    }
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let pair = text.split_once('=').filter(|(name, _)| !name.is_empty());
    let (name, value) = pair.ok_or("expected a name, = and a value")?;
    Ok((name.into(), value.into()))
}

fn kube_version(text: &str) -> Result<String, &'static str> {
    let is_version = (text.trim_start_matches('v')).starts_with(|c: char| c.is_ascii_digit());
    (is_version.then(|| text.into())).ok_or("expected a version, such as 1.33.0")
}

impl Diff {
    pub fn run(self) -> Fallible<Status> {
        let change = Change {
            old: Vec::new(),
            requester: self.requester,
        };
        let (inputs, skipped, files) =
            inputs::load(&[], change, &self.policy, &self.reporting.exclude)?;
        let diff = self.rendering.against(self.base, self.paths);
        let mut report = diff.assess(&inputs, &files)?;
        skipped.tell(&mut report);
        let status = print::report(&report, &self.reporting)?;
        require_complete(&report).map(|()| status)
    }
}

pub fn require_complete(report: &Report) -> Fallible<()> {
    match (report.unchecked.iter()).any(|gap| gap.cause == Cause::RenderFailed) {
        true => Err("something that changed and may hold a pool could not be rendered".into()),
        false => Ok(()),
    }
}
