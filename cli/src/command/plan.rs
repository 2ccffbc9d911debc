//! `poolwarden plan`.

use std::io;
use std::path::PathBuf;
use std::rc::Rc;

use clap::builder::NonEmptyStringValueParser;
use clap::{Args, ValueEnum, ValueHint};
use poolwarden::Effect;
use poolwarden_cli::cluster::{LiveCheck, Objects};
use poolwarden_cli::estimate::plan::{self, PoolPlan};
use poolwarden_cli::output;
use poolwarden_cli::repository::files;
use poolwarden_cli::tasks::plan::Planner;
use poolwarden_cli::{Cause, Source};

use crate::arguments::{Change, Format, Policy};
use crate::diff::{Rendering, require_complete};
use crate::fleet::{self, Clock, Workloads};
use crate::login::LoginFlags;
use crate::{Fallible, Status, inputs, print};

#[derive(Args)]
#[command(mut_arg("kube_context", |flag| flag.alias("context")))]
pub struct Plan {
    /// Manifest files, directories, or -; with --base, the paths to keep to
    #[arg(required_unless_present = "base", value_name = "FILE|DIR|-", value_hint = ValueHint::AnyPath)]
    manifests: Vec<PathBuf>,
    /// Plan what the working tree changes against this Git revision, such as origin/main
    #[arg(long, value_name = "REF", conflicts_with = "old", value_parser = NonEmptyStringValueParser::new())]
    base: Option<String>,
    /// Read what `kubectl get -o yaml` or `-o json` printed, and no cluster [repeatable]
    #[arg(long, value_name = "FILE", conflicts_with = "kube_context", value_hint = ValueHint::AnyPath)]
    dump: Vec<PathBuf>,
    /// Settings or policies, in place of those that are installed
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    settings: Option<PathBuf>,
    /// The form of the plan
    #[arg(long, short, value_enum, default_value_t = Format::Text)]
    output: Format,
    /// Exit with 1 on any of these, as on a denial [comma-separated]
    #[arg(long, value_enum, value_delimiter = ',', value_name = "WHAT")]
    fail_on: Vec<FailOn>,
    /// Leave out the files and directories that match [repeatable]
    #[arg(long, value_name = "GLOB", value_parser = NonEmptyStringValueParser::new())]
    exclude: Vec<String>,
    #[command(flatten)]
    clock: Clock,
    #[command(flatten)]
    login: LoginFlags,
    #[command(flatten)]
    workloads: Workloads,
    #[command(flatten)]
    change: Change,
    #[command(flatten)]
    rendering: Rendering,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum FailOn {
    /// A member is blocked, or its pods could not be read
    Blocked,
    /// A workload can lose all its ready pods, or the pods could not be read
    Downtime,
    /// Something was not judged or not read
    Unchecked,
    /// A rule warns, as every forecast does
    Warning,
    /// Runners or nodes are replaced, drained or removed
    Rollout,
    /// Runners or nodes are removed
    Removal,
}

impl FailOn {
    fn is_met(self, plan: &plan::Plan) -> bool {
        let mut losing = plan.pools.iter().filter(|pool| pool.count != Some(0));
        let totals = plan.totals();
        match self {
            Self::Blocked => totals.blocked > 0 || losing.any(PoolPlan::may_hide_blockers),
            Self::Downtime => totals.downtime > 0 || losing.any(PoolPlan::may_hide_blockers),
            Self::Unchecked => totals.unchecked > 0,
            Self::Warning => plan.report.totals().warnings > 0,
            Self::Rollout => losing.next().is_some(),
            Self::Removal => losing.any(|pool| pool.effect == Effect::Remove),
        }
    }
}

impl Plan {
    pub fn run(self) -> Fallible<Status> {
        let named = [&self.manifests, &self.dump, &self.change.old];
        files::refuse_second_stdin(named.into_iter().flatten().chain(&self.settings))?;
        let login = self.login.login();
        let pools: Rc<dyn Objects> = match self.dump.is_empty() {
            true => Rc::new(login.connect()?),
            false => Rc::new(fleet::dump(&self.dump)?),
        };
        let mut live = LiveCheck::new(pools.clone());
        let installed = match self.settings {
            Some(_) => None,
            None => installed_settings(&mut live)?,
        };
        let policy = Policy {
            settings: self.settings,
            ..Policy::default()
        };
        let manifests = if self.base.is_some() {
            &[][..]
        } else {
            &self.manifests
        };
        let (mut inputs, skipped, files) =
            inputs::load_with(installed, manifests, self.change, &policy, &self.exclude)?;
        live.complete(&mut inputs);
        let planner = Planner {
            pools,
            workloads: self.workloads.connect(&login)?,
            now: self.clock.now(),
        };
        let is_empty = self.base.is_none()
            && inputs.old.is_none()
            && !inputs.new.iter().any(Source::has_objects);
        let mut plan = match self.base {
            Some(base) => planner.plan_diff(
                live,
                &inputs,
                &self.rendering.against(base, self.manifests),
                &files,
            )?,
            // A pipe whose first command failed must not pass for a harmless change.
            None if is_empty => {
                return Err(
                    "the input holds no Kubernetes objects; --base renders overlays and charts"
                        .into(),
                );
            }
            None => planner.plan(live, &inputs)?,
        };
        skipped.tell(&mut plan.report);

        print::print(&match self.output {
            Format::Text => output::plan::text(&plan, print::wants_colour(&io::stdout())),
            Format::Json => output::plan::json(&plan),
            Format::Markdown => output::plan::markdown(&plan),
        })?;
        let met = self.fail_on.iter().filter(|it| it.is_met(&plan));
        let status = print::verdict(&plan.report, met);
        require_complete(&plan.report).map(|()| status)
    }
}

/// Unlike a verdict, a plan is of use to someone who may not read the policies.
fn installed_settings(live: &mut LiveCheck) -> Fallible<Option<Source>> {
    match live.installed_settings() {
        Err(error) if error.is_local() => {
            live.lacks_settings(Cause::Unreadable, &error.to_string());
            Ok(None)
        }
        installed => Ok(installed?),
    }
}
