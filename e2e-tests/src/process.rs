//! Other programs: those that finish, and those that serve until they are dropped.

use std::fs::{self, File};
use std::io::{Seek, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

/// Generous, since a loaded CI machine starts servers slowly.
const PATIENCE: Duration = Duration::from_secs(240);

pub fn is_on_path(program: &str) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path).any(|folder| folder.join(program).is_file())
}

/// A command that sees none of the user's clusters, credentials or proxies.
pub fn isolated(program: &str, home: &Path) -> Command {
    let mut command = Command::new(program);
    command.env_clear().env("HOME", home).current_dir(home);
    command.envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    command
}

/// Distinct loopback ports that were free a moment ago.
pub fn free_ports<const N: usize>() -> Result<[u16; N]> {
    let mut held = Vec::new();
    let mut ports = [0; N];
    for port in &mut ports {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        *port = listener.local_addr()?.port();
        held.push(listener);
    }
    Ok(ports)
}

/// Polls until the condition holds.
pub fn wait_until(what: &str, mut condition: impl FnMut() -> Result<bool>) -> Result<()> {
    let start = Instant::now();
    while !condition()? {
        ensure!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
    Ok(())
}

/// What a program printed.
#[derive(Debug)]
pub struct Output {
    command: String,
    pub success: bool,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    /// Runs a command to its end. Fails only if it cannot start.
    pub fn of(command: &mut Command, input: &str) -> Result<Self> {
        let words = std::iter::once(command.get_program()).chain(command.get_args());
        let words: Vec<_> = words.map(|word| word.to_string_lossy()).collect();
        let line = words.join(" ");
        // A file, since a pipe would block once it is full.
        let mut stdin = tempfile::tempfile()?;
        stdin.write_all(input.as_bytes())?;
        stdin.rewind()?;
        let output = command.stdin(stdin).output();
        let output = output.with_context(|| format!("cannot start `{line}`"))?;
        Ok(Self {
            command: line,
            success: output.status.success(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        })
    }

    pub fn succeeded(self) -> Result<Self> {
        ensure!(self.success, "`{}` failed:\n{}", self.command, self.stderr);
        Ok(self)
    }

    pub fn failed(self) -> Result<Self> {
        ensure!(!self.success, "`{}` passed:\n{}", self.command, self.stderr);
        Ok(self)
    }

    pub fn json(&self) -> Result<Value> {
        serde_json::from_str(&self.stdout)
            .with_context(|| format!("`{}` printed no JSON:\n{}", self.command, self.stdout))
    }
}

/// A server, killed when this is dropped.
pub struct Daemon {
    program: String,
    child: Child,
    log: PathBuf,
}

impl Daemon {
    /// Starts the command and waits until it is ready, or fails with the end of its log.
    pub fn start(command: &mut Command, folder: &Path, ready: impl Fn() -> bool) -> Result<Self> {
        let program = Path::new(command.get_program()).file_name();
        let program = program.unwrap_or_default().to_string_lossy().into_owned();
        let log = folder.join(format!("{program}.log"));
        let file = File::create(&log)?;
        command.stdin(Stdio::null());
        let child = command.stdout(file.try_clone()?).stderr(file).spawn();
        let child = child.with_context(|| format!("cannot start {program}"))?;
        let mut daemon = Self {
            program,
            child,
            log,
        };
        let waited = wait_until("it to be ready", || match daemon.child.try_wait()? {
            Some(status) => bail!("it ended with {status}"),
            None => Ok(ready()),
        });
        if let Err(error) = waited {
            let log = daemon.log()?;
            let lines: Vec<_> = log.lines().collect();
            let end = lines[lines.len().saturating_sub(15)..].join("\n");
            bail!("{}: {error}\n{end}", daemon.program);
        }
        Ok(daemon)
    }

    pub fn log(&self) -> Result<String> {
        Ok(String::from_utf8_lossy(&fs::read(&self.log)?).into_owned())
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        // These fail only if it has ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
