//! `poolwarden policies`.

use std::path::PathBuf;

use clap::builder::NonEmptyStringValueParser;
use clap::{Args, ValueHint};
use poolwarden_cli::deploy::{DeclaredPolicies, PolicyOptions, settings_component};
use poolwarden_cli::repository::files;

use crate::{Fallible, Status, print};

#[derive(Args)]
pub struct Policies {
    /// Settings that declare kinds, or any settings with --component
    #[arg(long, value_name = "FILE|-", value_hint = ValueHint::FilePath)]
    settings: PathBuf,
    /// The module's URL, as `make push` prints it [default: a placeholder]
    #[arg(long, value_name = "URL", value_parser = NonEmptyStringValueParser::new())]
    module: Option<String>,
    /// Put the policies into monitor mode, where they change and deny nothing
    #[arg(long)]
    monitor: bool,
    /// Print a Kustomize component that gives all this to the policies of deploy/
    #[arg(long)]
    component: bool,
}

impl Policies {
    pub fn run(self) -> Fallible<Status> {
        let mut options = PolicyOptions::default();
        options.module = self.module;
        options.is_monitor = self.monitor;
        let source = files::read_one(&self.settings)?;
        if self.component {
            print::print(&settings_component(&source, &options)?)?;
            return Ok(Status::Passed);
        }
        let declared = DeclaredPolicies::new(&source, &options)?;
        declared.notes.iter().for_each(|text| print::note(text));
        print::print(&declared.as_yaml())?;
        Ok(Status::Passed)
    }
}
