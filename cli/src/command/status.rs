//! `poolwarden status`.

use std::path::PathBuf;
use std::rc::Rc;

use clap::{Args, ValueEnum, ValueHint};
use poolwarden_cli::cluster::Objects;
use poolwarden_cli::repository::files;
use poolwarden_cli::tasks::status::Scope;

use crate::fleet::{self, Clock, Namespaces, Workloads};
use crate::login::LoginFlags;
use crate::print::{note, print};
use crate::{Fallible, Status};

#[derive(Args)]
// Those who come from kubectl know the flag by this name.
#[command(mut_arg("kube_context", |flag| flag.alias("context")))]
pub struct FleetStatus {
    #[command(flatten)]
    namespaces: Namespaces,
    /// Read what `kubectl get -o yaml` printed, and no cluster [repeatable]
    #[arg(long, short, alias = "dump", value_name = "FILE|DIR|-", value_hint = ValueHint::AnyPath)]
    #[arg(conflicts_with = "kube_context")]
    filename: Vec<PathBuf>,
    /// Settings or policies, in place of those that are installed
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    settings: Option<PathBuf>,
    /// The form of the report
    #[arg(long, short, value_enum, default_value_t = Format::Text)]
    output: Format,
    #[command(flatten)]
    clock: Clock,
    #[command(flatten)]
    login: LoginFlags,
    #[command(flatten)]
    workloads: Workloads,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

impl FleetStatus {
    pub fn run(self) -> Fallible<Status> {
        files::refuse_second_stdin(self.filename.iter().chain(&self.settings))?;
        let settings = self.settings.as_deref().map(files::read_one).transpose()?;
        let login = self.login.login();
        let objects: Rc<dyn Objects> = match self.filename.is_empty() {
            true => Rc::new(login.connect()?),
            false => Rc::new(fleet::dump(&self.filename)?),
        };
        let workloads = self.workloads.connect(&login)?;
        let scope = Scope {
            namespace: self.namespaces.of(&*objects),
            settings,
        };
        let now = self.clock.now();
        let mut survey = scope.survey(objects, workloads.as_deref(), now)?;
        survey.aim_commands_at(&login);
        if let Some(namespace) = scope.namespace.filter(|_| survey.pools.is_empty()) {
            note(&format!(
                "This is the namespace {namespace} alone; -A reads all."
            ));
        }
        print(&match self.output {
            Format::Text => survey.text(now),
            Format::Json => survey.json(),
        })?;
        Ok(Status::Passed)
    }
}
