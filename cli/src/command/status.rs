//! `poolwarden status`.

use std::path::PathBuf;

use clap::builder::NonEmptyStringValueParser;
use clap::{Args, ValueEnum, ValueHint};
use poolwarden_cli::repository::files::{self, Excluded, Files};
use poolwarden_cli::tasks::status::Fleet;
use poolwarden_cli::{Report, Source};

use crate::login::LoginFlags;
use crate::print::note;
use crate::{Fallible, Status, print};

#[derive(Args)]
// Those who come from kubectl know the flag by this name.
#[command(mut_arg("kube_context", |flag| flag.alias("context")))]
pub struct FleetStatus {
    /// Read every namespace
    #[arg(long, short = 'A')]
    all_namespaces: bool,
    /// Read this namespace [default: the context's, or all of a dump]
    #[arg(long, short, value_parser = NonEmptyStringValueParser::new())]
    namespace: Option<String>,
    /// Read what `kubectl get -o yaml` printed, and no cluster [repeatable]
    #[arg(long, short, value_name = "FILE|DIR|-", value_hint = ValueHint::AnyPath)]
    #[arg(conflicts_with_all = ["kube_context", "kubeconfig"])]
    filename: Vec<PathBuf>,
    /// Settings or policies, in place of those that are installed
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    settings: Option<PathBuf>,
    /// The form of the report
    #[arg(long, short, value_enum, default_value_t = Format::Text)]
    output: Format,
    #[command(flatten)]
    login: LoginFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

impl FleetStatus {
    pub fn run(self) -> Fallible<Status> {
        files::refuse_second_stdin(self.filename.iter().chain(&self.settings))?;
        let (files, settings) = Files::new(self.settings.as_deref(), Excluded::new(&[])?)?;
        let namespace = self.namespace.as_deref().filter(|_| !self.all_namespaces);
        let fleet = if self.filename.is_empty() {
            let login = self.login.login();
            let cluster = login.connect()?;
            let namespace = namespace.unwrap_or(cluster.default_namespace());
            let namespace = Some(namespace).filter(|_| !self.all_namespaces);
            let mut fleet = Fleet::of_cluster(&cluster, namespace, settings)?;
            fleet.aim_commands_at(&login);
            if let Some(namespace) = namespace.filter(|_| fleet.pools.is_empty()) {
                note(&format!(
                    "This is the namespace {namespace} alone; -A reads all."
                ));
            }
            fleet
        } else {
            Fleet::of_dump(&dump(&files, &self.filename)?, namespace, settings)?
        };
        print::print(&match self.output {
            Format::Text => fleet.text(),
            Format::Json => fleet.json(),
        })?;
        Ok(Status::Passed)
    }
}

fn dump(files: &Files, paths: &[PathBuf]) -> Fallible<Vec<Source>> {
    let found = files.read(paths)?;
    let mut skipped = Report::default();
    found.left_out.tell_unusable(&mut skipped);
    skipped.notes.iter().for_each(|text| note(text));
    // A pipe whose first command failed must not pass for an empty fleet.
    if found.sources.iter().all(Source::is_empty) {
        return Err("the dump is empty".into());
    }
    Ok(found.sources)
}
