//! `poolwarden policies`.

use std::path::PathBuf;

use clap::builder::NonEmptyStringValueParser;
use clap::{Args, ValueHint};
use poolwarden_cli::deploy::{DeclaredPolicies, PolicyOptions};
use poolwarden_cli::repository::files;

use crate::{Fallible, Status, print};

#[derive(Args)]
pub struct Policies {
    /// Settings that declare kinds
    #[arg(long, value_name = "FILE|-", value_hint = ValueHint::FilePath)]
    settings: PathBuf,
    /// The module's URL, as `make push` prints it [default: a placeholder]
    #[arg(long, value_name = "URL", value_parser = NonEmptyStringValueParser::new())]
    module: Option<String>,
    /// Put the policies into monitor mode, where they change and deny nothing
    #[arg(long)]
    monitor: bool,
}

impl Policies {
    pub fn run(self) -> Fallible<Status> {
        let mut options = PolicyOptions::default();
        options.module = self.module;
        options.is_monitor = self.monitor;
        let declared = DeclaredPolicies::new(&files::read_one(&self.settings)?, &options)?;
        declared.notes.iter().for_each(|text| print::note(text));
        print::print(&declared.as_yaml())?;
        Ok(Status::Passed)
    }
}
