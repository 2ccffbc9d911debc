//! `poolwarden wait`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::builder::NonEmptyStringValueParser;
use clap::{Args, ValueHint};
use poolwarden_cli::estimate::time;
use poolwarden_cli::output::{Progress, log_line};
use poolwarden_cli::repository::files;
use poolwarden_cli::tasks::status::Scope;
use poolwarden_cli::tasks::wait::{self, Ending, Step, Target};

use crate::fleet::{Namespaces, Workloads};
use crate::login::LoginFlags;
use crate::print::print;
use crate::{Fallible, Status};

#[derive(Args)]
#[command(mut_arg("kube_context", |flag| flag.alias("context")))]
pub struct Wait {
    /// The pools to wait for, or a node class for all pools that use it [default: all]
    #[arg(value_name = "KIND/NAME")]
    targets: Vec<Target>,
    #[command(flatten)]
    namespaces: Namespaces,
    /// Only the objects with these labels, as for kubectl
    #[arg(long, short = 'l', value_name = "SELECTOR", value_parser = NonEmptyStringValueParser::new())]
    selector: Option<String>,
    /// Give up when a pool has made no step for this long
    #[arg(long, value_name = "DURATION", default_value = "15m", value_parser = duration)]
    stuck_after: Duration,
    /// Give up after this long; 0 looks once [default: never]
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    timeout: Option<Duration>,
    /// Settings or policies that declare kinds, in place of those that are installed
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    settings: Option<PathBuf>,
    #[command(flatten)]
    login: LoginFlags,
    #[command(flatten)]
    workloads: Workloads,
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    let duration = time::duration(text).and_then(|it| it.to_std().ok());
    duration.ok_or("expected a duration such as 90s, 15m or 2h30m")
}

impl Wait {
    pub fn run(self) -> Fallible<Status> {
        let started = Instant::now();
        let settings = self.settings.as_deref().map(files::read_one).transpose()?;
        let login = self.login.login();
        let cluster = login.connect()?;
        let workloads = self.workloads.connect(&login)?;
        let namespace = self.namespaces.of(&cluster);
        let wait = wait::Wait {
            scope: Scope {
                namespace,
                settings,
            },
            targets: self.targets,
            labels: self.selector,
            stuck_after: self.stuck_after,
            timeout: self.timeout,
        };
        let stamped = |text: &str| {
            let seconds = started.elapsed().as_secs();
            log_line(&format!("[{}m{:02}s] {text}", seconds / 60, seconds % 60))
        };
        // On a terminal, one line that changes takes the place of a line for each step.
        let is_terminal = io::stdout().is_terminal() && io::stderr().is_terminal();
        let progress = Progress::start("Waiting");
        let ending = wait.run(&cluster, workloads.as_deref(), &mut |step| match step {
            Step::Totals(text) => progress.update(text),
            Step::Pool(_) if is_terminal => {}
            Step::Pool(text) | Step::Connection(text) => {
                _ = Progress::suspend(|| print(&stamped(text)))
            }
        });
        drop(progress);
        let (verdict, mut survey) = match ending? {
            Ending::Converged(count) => {
                let pools = if count == 1 { "pool has" } else { "pools have" };
                print(&stamped(&format!("Done: {count} {pools} converged")))?;
                return Ok(Status::Passed);
            }
            Ending::Stuck(survey) => ("Stuck: no step within --stuck-after", survey),
            Ending::TimedOut(survey) => ("Timed out: not converged within --timeout", survey),
        };
        survey.aim_commands_at(&login);
        print(&(stamped(verdict) + "\n" + &survey.reasons(chrono::Utc::now())))?;
        Ok(Status::Failed)
    }
}
