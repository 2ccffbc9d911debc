//! The flags and files that say where a fleet is. `plan`, `status` and `wait` share them.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use clap::Args;
use clap::builder::NonEmptyStringValueParser;
use poolwarden_cli::Report;
use poolwarden_cli::cluster::{Dump, Login, Objects};
use poolwarden_cli::estimate::time::{self, Time};
use poolwarden_cli::repository::files::{Excluded, Files};

use crate::Fallible;
use crate::print::note;

#[derive(Args)]
pub struct Workloads {
    /// The kubeconfig's context that has the Nodes and pods, if they are not beside the pools
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    workload_context: Option<String>,
}

impl Workloads {
    pub fn connect(self, pools: &Login) -> Fallible<Option<Rc<dyn Objects>>> {
        let Some(context) = self.workload_context else {
            return Ok(None);
        };
        let mut login = pools.clone();
        login.context = Some(context.clone());
        let cluster =
            (login.connect()).map_err(|error| format!("--workload-context {context}: {error}"))?;
        Ok(Some(Rc::new(cluster)))
    }
}

#[derive(Args)]
pub struct Namespaces {
    /// Read every namespace
    #[arg(long, short = 'A')]
    all_namespaces: bool,
    /// Read this namespace [default: the context's, or all of a dump]
    #[arg(long, short, value_parser = NonEmptyStringValueParser::new())]
    namespace: Option<String>,
}

impl Namespaces {
    /// `None` for all.
    pub fn of(self, objects: &dyn Objects) -> Option<String> {
        let default = (!objects.is_dump()).then(|| objects.default_namespace().to_owned());
        self.namespace.or(default).filter(|_| !self.all_namespaces)
    }
}

#[derive(Args)]
pub struct Clock {
    /// Take this for the present, such as 2026-03-01T08:00:00Z
    #[arg(long, value_name = "TIME", value_parser = instant)]
    at: Option<Time>,
}

impl Clock {
    pub fn now(&self) -> Time {
        self.at.unwrap_or_else(chrono::Utc::now)
    }
}

fn instant(text: &str) -> Result<Time, &'static str> {
    time::instant(text).ok_or("expected a time with its zone, such as 2026-03-01T08:00:00Z")
}

/// Reads files of any size, `-`, and directories.
pub fn dump(paths: &[PathBuf]) -> Fallible<Dump> {
    let mut dump = Dump::default();
    for path in paths {
        let name = path.to_string_lossy();
        if path == Path::new("-") {
            dump.read("<stdin>", &mut io::stdin().lock())?;
        } else if path.is_dir() {
            let found =
                (Files::new(None, Excluded::new(&[])?)?.0).read(std::slice::from_ref(path))?;
            found
                .sources
                .iter()
                .try_for_each(|source| dump.add(source))?;
            let mut skipped = Report::default();
            found.left_out.tell_unusable(&mut skipped);
            skipped.notes.iter().for_each(|text| note(text));
        } else {
            let mut file =
                File::open(path).map_err(|error| format!("{name}: cannot be read: {error}"))?;
            dump.read(&name, &mut file)?;
        }
    }
    // A pipe whose first command failed must not pass for an empty fleet.
    match dump.is_blank() {
        true => Err("the dump is empty".into()),
        false => Ok(dump),
    }
}
