//! `poolwarden request`.

use std::path::PathBuf;

use clap::{Args, ValueHint};

use crate::arguments::{Change, Policy};
use crate::{Fallible, Status, inputs, print};

#[derive(Args)]
pub struct Request {
    /// Manifest files, directories, or - for standard input
    #[arg(required = true, value_name = "FILE|DIR|-", value_hint = ValueHint::AnyPath)]
    manifests: Vec<PathBuf>,
    #[command(flatten)]
    change: Change,
    /// Settings that declare kinds, or a ClusterAdmissionPolicy that holds them
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    settings: Option<PathBuf>,
}

impl Request {
    pub fn run(self) -> Fallible<Status> {
        let policy = Policy {
            settings: self.settings,
            ..Policy::default()
        };
        let (inputs, ..) = inputs::load(&self.manifests, self.change, &policy, &[])?;
        let reviews = inputs.requests()?;
        if reviews.is_empty() {
            return Err("the input holds no object that the policy guards".into());
        }
        let lines = reviews.iter().map(|review| review.to_string() + "\n");
        print::print(&String::from_iter(lines))?;
        Ok(Status::Passed)
    }
}
