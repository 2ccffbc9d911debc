//! Starts a renderer so that it can read its job's files and little else.
//!
//! A kustomization or a chart can name any file or URL, in more ways than we could list. So the
//! operating system enforces the limit, and nothing here looks at what the files say.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(any(not(target_os = "linux"), test))]
mod macos;

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

#[cfg(target_os = "linux")]
use linux as system;
#[cfg(not(target_os = "linux"))]
use macos as system;
pub(super) use system::spawn;

/// What a program needs in order to reach a host over HTTPS.
const NETWORK_VARIABLES: [&str; 6] = [
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "NO_PROXY",
    "http_proxy",
    "https_proxy",
    "no_proxy",
];
/// These name a company's own certificate authorities.
const CERTIFICATE_VARIABLES: [&str; 3] = ["SSL_CERT_FILE", "SSL_CERT_DIR", "GIT_SSL_CAINFO"];

/// All that a confined program may use.
pub(super) struct Access<'a> {
    /// The files that it may read and run.
    programs: Vec<PathBuf>,
    readable: Vec<PathBuf>,
    /// An empty directory, and the only one that it may write to.
    home: &'a Path,
    has_network: bool,
}

impl<'a> Access<'a> {
    pub fn new(program: &str, folder: &Path, home: &'a Path, has_network: bool) -> Self {
        // The first of a name can be a script that runs a later one.
        let mut programs = Vec::from_iter(on_path(program));
        programs.extend(system::PROGRAMS.iter().map(PathBuf::from));
        let mut readable = vec![folder.to_owned()];
        if has_network {
            // Kustomize fetches a remote base with Git.
            programs.extend(on_path("git"));
            readable.extend(system::NETWORK_FILES.iter().map(PathBuf::from));
            let certificates = CERTIFICATE_VARIABLES.iter().filter_map(env::var_os);
            readable.extend(certificates.map(PathBuf::from));
        }
        Self {
            programs,
            readable,
            home,
            has_network,
        }
    }

    /// A command without the user's environment, which in CI holds tokens. It is for [`spawn`].
    pub fn command(&self, program: &Path) -> Command {
        let mut command = system::command(program, self);
        let for_network = NETWORK_VARIABLES.iter().chain(&CERTIFICATE_VARIABLES);
        let kept = for_network.filter(|_| self.has_network).chain(&["PATH"]);
        command
            .env_clear()
            .envs(kept.filter_map(|name| Some((name, env::var_os(name)?))))
            .envs([("HOME", self.home), ("TMPDIR", self.home)])
            .env("GIT_CONFIG_NOSYSTEM", "1");
        command
    }
}

/// Each program of this name on `PATH`. A relative directory is left out, as it could be one of
/// the branch.
pub(super) fn on_path(program: &str) -> impl Iterator<Item = PathBuf> + use<> {
    let name = format!("{program}{}", env::consts::EXE_SUFFIX);
    let directories = Vec::from_iter(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
    (directories.into_iter().map(move |it| it.join(&name)))
        .filter(|file| file.is_absolute() && file.is_file())
}
