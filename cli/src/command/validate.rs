//! `poolwarden validate`.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use poolwarden_cli::output::log_line;
use poolwarden_cli::repository::files;
use poolwarden_cli::{InputError, Validation};

use crate::{Fallible, Status, print};

#[derive(Args)]
pub struct Validate {
    /// Settings, Kubewarden policies or the chart's values; - for standard input
    #[arg(required = true, value_name = "FILE|-", value_hint = ValueHint::FilePath)]
    files: Vec<PathBuf>,
}

impl Validate {
    pub fn run(self) -> Fallible<Status> {
        files::refuse_second_stdin(self.files.iter())?;
        let mut status = Status::Passed;
        for path in &self.files {
            let source = files::read_one(path)?;
            // A pipe whose first command failed must not pass for valid settings.
            if source.is_empty() && path.as_os_str() == "-" {
                return Err("standard input is empty".into());
            }
            let found = Validation::of(&source)?;
            let problems = found.problems.iter().map(|it| line("error", it));
            let warnings = found.warnings.iter().map(|it| line("warning", it));
            let mut text = String::from_iter(problems.chain(warnings));
            let verdict = if found.problems.is_empty() {
                "Valid"
            } else {
                status = Status::Failed;
                "Invalid"
            };
            text += &log_line(&format!(
                "{verdict}: {} in {}",
                found.subject,
                source.name()
            ));
            print::print(&text)?;
        }
        Ok(status)
    }
}

fn line(level: &str, InputError { file, line, cause }: &InputError) -> String {
    log_line(&format!("{file}:{}: {level}: {cause}", line.unwrap_or(1)))
}
