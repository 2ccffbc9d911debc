//! Runs `helm` and `kustomize`, confined and within a deadline.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use wait_timeout::ChildExt;

use super::complaint;
use super::confine::{self, Access};
use crate::interrupt;
use crate::report::secrets::Secrets;

/// How soon a running tool is stopped after an interrupt.
const REACTION: Duration = Duration::from_millis(100);
const WAY_OUT: &str = "if you trust the branch, give --unconfined";
/// What an error shows for the directory that holds the copy of the repository.
const ABOVE_ROOT: &str = "<root>/../";

/// What `helm` and `kustomize` may do.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Whether the network is out of bounds.
    pub is_offline: bool,
    /// Whether they render with the user's own files and logins in reach.
    pub is_unconfined: bool,
    /// How long one run may take.
    pub deadline: Duration,
}

impl Limits {
    /// The default deadline. A large overlay builds in a few seconds.
    pub const SECONDS: u64 = 60;
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            is_offline: false,
            is_unconfined: false,
            deadline: Duration::from_secs(Self::SECONDS),
        }
    }
}

/// A program on `PATH`.
pub(super) struct Tool {
    name: &'static str,
    program: PathBuf,
    limits: Limits,
}

impl Tool {
    pub fn find(name: &'static str, limits: Limits) -> Result<Self, String> {
        let program = confine::on_path(name).next();
        Ok(Self {
            name,
            program: program.ok_or_else(|| format!("{name} is not on PATH"))?,
            limits,
        })
    }

    /// Runs it in `folder`, and gives its output. `private` gives what its error must not show.
    pub fn run(
        &self,
        arguments: &[String],
        folder: &Path,
        private: impl FnOnce() -> Secrets,
    ) -> Result<String, String> {
        let Self { name, limits, .. } = self;
        if interrupt::is_pending() {
            return Err("interrupted".into());
        }
        let cannot_run = |error: io::Error| format!("cannot run {name}: {error}");
        // Its home is apart from the branch's files, which could otherwise configure it.
        let scratch = folder.parent().unwrap_or(folder);
        let home = tempfile::tempdir_in(scratch).map_err(cannot_run)?;
        let access = Access::new(name, folder, home.path(), !limits.is_offline);
        let mut command = match limits.is_unconfined {
            true => Command::new(&self.program),
            false => access.command(&self.program),
        };
        // A pipe would stay open, and keep us waiting, for as long as any child of the tool lives.
        let [stdout, stderr] = ["stdout", "stderr"].map(|file| home.path().join(file));
        command
            .args(arguments)
            .current_dir(folder)
            // Nobody is there to answer if a remote base asks for a password.
            .env("GIT_TERMINAL_PROMPT", "0")
            .stdin(Stdio::null())
            .stdout(File::create(&stdout).map_err(cannot_run)?)
            .stderr(File::create(&stderr).map_err(cannot_run)?);
        let child = match limits.is_unconfined {
            true => command.spawn(),
            false => confine::spawn(&mut command, &access).map_err(|reason| {
                format!("{name} is not run, because it cannot be confined to the repository's files: {reason}; {WAY_OUT}")
            })?,
        };
        let read = |file| Ok(String::from_utf8_lossy(&fs::read(file)?).into_owned());
        match child
            .and_then(|child| self.wait(child))
            .map_err(cannot_run)?
        {
            Some(true) => read(stdout).map_err(cannot_run),
            Some(false) => {
                let said = read(stderr).map_err(cannot_run)?;
                let said = said.replace(&format!("{}/", folder.display()), "");
                let said = said.replace(&format!("{}/", scratch.display()), ABOVE_ROOT);
                let gist = complaint::gist(&said, &private());
                Err(format!("{name}: {gist}{}", self.hint(&said)))
            }
            None => Err(format!(
                "{name} did not finish in {} s; --render-timeout gives it longer",
                limits.deadline.as_secs()
            )),
        }
    }

    /// Whether it succeeded, or nothing if it had to be stopped.
    fn wait(&self, mut child: Child) -> io::Result<Option<bool>> {
        let start = Instant::now();
        while start.elapsed() < self.limits.deadline && !interrupt::is_pending() {
            if let Some(status) = child.wait_timeout(REACTION)? {
                return Ok(Some(status.success()));
            }
        }
        child.kill()?;
        child.wait()?;
        Ok(None)
    }

    /// The tool does not know that it is confined, so its own words can leave the user puzzled.
    fn hint(&self, said: &str) -> String {
        let is_refused = ["permission denied", "operation not permitted", ABOVE_ROOT]
            .iter()
            .any(|words| said.to_lowercase().contains(words));
        let hint = if self.limits.is_unconfined {
            return String::new();
        } else if complaint::error_in(said).is_none() {
            "a snap or a version manager's shim cannot start when confined, so put the program itself first on PATH"
        } else if is_refused && self.limits.is_offline {
            "it can read nothing outside the repository, and --offline forbids fetching"
        } else if is_refused || said.contains("git fetch") {
            "it can read nothing outside the repository, and has none of your logins"
        } else {
            return String::new();
        };
        format!(" ({hint}; {WAY_OUT})")
    }
}
