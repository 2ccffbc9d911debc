//! `poolwarden request`.

use std::path::PathBuf;

use clap::{Args, ValueHint};

use crate::arguments::{Change, Policy};
use crate::{Fallible, Status, inputs, output};

#[derive(Args)]
pub struct Request {
    /// Manifest files, directories, or - for standard input
    #[arg(required = true, value_name = "FILE|DIR|-", value_hint = ValueHint::AnyPath)]
    manifests: Vec<PathBuf>,
    #[command(flatten)]
    change: Change,
}

impl Request {
    pub fn run(self) -> Fallible<Status> {
        let (inputs, ..) = inputs::load(&self.manifests, self.change, &Policy::default(), &[])?;
        let reviews = inputs.requests()?;
        if reviews.is_empty() {
            return Err("the input holds no object that the policy guards".into());
        }
        let lines = reviews.iter().map(|review| review.to_string() + "\n");
        output::print(&String::from_iter(lines))?;
        Ok(Status::Passed)
    }
}
