//! macOS confines a program with `sandbox-exec`. A system without that cannot confine one.

// Linux compiles this file only for its test.
#![cfg_attr(target_os = "linux", allow(dead_code))]

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::{Child, Command};

use super::Access;

const SANDBOX: &str = "/usr/bin/sandbox-exec";

/// Where the system, Xcode and the package managers put their programs and libraries.
pub const PROGRAMS: &[&str] = &[
    "/bin",
    "/usr/bin",
    "/usr/lib",
    "/usr/libexec",
    "/usr/share",
    "/System/Library",
    "/System/Volumes/Preboot/Cryptexes",
    "/private/var/db/dyld",
    "/private/var/select",
    "/Library/Apple",
    "/Library/Developer/CommandLineTools",
    "/Applications/Xcode.app",
    "/opt/homebrew/Cellar",
    "/usr/local/Cellar",
    "/nix/store",
    "/dev/urandom",
];
pub const NETWORK_FILES: &[&str] = &[
    "/etc/hosts",
    "/etc/resolv.conf",
    "/etc/ssl/cert.pem",
    "/etc/ssl/openssl.cnf",
];

pub fn command(program: &Path, access: &Access<'_>) -> Command {
    let mut command = Command::new(SANDBOX);
    // The last rule that matches counts. The loader lists the root directory.
    let mut profile = String::from(
        r#"(version 1) (allow default) (deny file-read-data file-write*)
(allow file-read-data (literal "/")) (allow file-read-data file-write-data (literal "/dev/null"))"#,
    );
    let readable = access.programs.iter().chain(&access.readable);
    let rules = (readable.map(|path| ("file-read-data", &**path)))
        .chain([("file-read-data file-write*", access.home)]);
    for (index, (rights, path)) in rules.enumerate() {
        // The sandbox compares real paths. As a parameter, a path cannot be taken for a rule.
        if let Ok(path) = path.canonicalize() {
            let mut parameter = OsString::from(format!("PATH{index}="));
            parameter.push(path);
            command.arg("-D").arg(parameter);
            profile += &format!("\n(allow {rights} (subpath (param \"PATH{index}\")))");
        }
    }
    if !access.has_network {
        profile += "\n(deny network*)";
    }
    command.args(["-p", &profile]).arg(program);
    command
}

/// The outer error says why this system cannot confine a program, which is then not started.
pub fn spawn(command: &mut Command, _: &Access<'_>) -> Result<io::Result<Child>, String> {
    match Path::new(SANDBOX).exists() {
        true => Ok(command.spawn()),
        false => Err("this system has neither Landlock nor sandbox-exec".into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_never_becomes_part_of_the_profile() {
        let folder = tempfile::Builder::new()
            .prefix("a\") (allow default")
            .tempdir()
            .unwrap();
        let access = Access::new("helm", folder.path(), folder.path(), false);
        let command = command("/bin/helm".as_ref(), &access);
        let arguments = Vec::from_iter(command.get_args().map(|it| it.to_str().unwrap()));
        let [parameters @ .., "-p", profile, "/bin/helm"] = &arguments[..] else {
            panic!("{arguments:?}");
        };
        assert!(parameters.last().unwrap().contains("a\") (allow default"));
        assert_eq!(profile.matches("(allow default").count(), 1);
        assert!(profile.ends_with("(deny network*)"));
    }
}
