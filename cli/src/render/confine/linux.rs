//! Landlock limits the files, and seccomp the network. Unlike namespaces, both are open to any
//! user, also in a container and on Ubuntu.

use std::error::Error;
use std::path::Path;
use std::process::{Child, Command};
use std::{env, io, panic, thread};

use landlock::{
    ABI, Access as _, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetStatus,
    path_beneath_rules,
};
use nix::libc;
use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

use super::Access;

/// Where packages put their programs and libraries.
pub const PROGRAMS: &[&str] = &[
    "/bin",
    "/lib",
    "/lib64",
    "/usr/bin",
    "/usr/lib",
    "/usr/lib64",
    "/usr/libexec",
    "/etc/ld.so.cache",
    "/nix/store",
];
/// The resolver's settings and the certificate authorities, without the private keys beside them.
pub const NETWORK_FILES: &[&str] = &[
    "/dev/urandom",
    "/etc/hosts",
    "/etc/nsswitch.conf",
    "/etc/resolv.conf",
    "/etc/ca-certificates",
    "/etc/crypto-policies",
    "/etc/pki/ca-trust",
    "/etc/pki/tls/certs",
    "/etc/pki/tls/openssl.cnf",
    "/etc/ssl/certs",
    "/etc/ssl/openssl.cnf",
    "/usr/local/share/ca-certificates",
    "/usr/share/ca-certificates",
    "/usr/share/crypto-policies",
    "/usr/share/git-core",
];

pub fn command(program: &Path, _: &Access<'_>) -> Command {
    Command::new(program)
}

/// The outer error says why this system cannot confine a program, which is then not started.
pub fn spawn(command: &mut Command, access: &Access<'_>) -> Result<io::Result<Child>, String> {
    // The limits hold for the thread that sets them and for what it starts, and cannot be lifted.
    let confined = || {
        restrict(access).map_err(|error| error.to_string())?;
        Ok(command.spawn())
    };
    thread::scope(|scope| scope.spawn(confined).join())
        .unwrap_or_else(|payload| panic::resume_unwind(payload))
}

fn restrict(access: &Access<'_>) -> Result<(), Box<dyn Error>> {
    // An older kernel enforces the rights that it knows, and reading has always been among them.
    let all = AccessFs::from_all(ABI::V3);
    let read = AccessFs::ReadFile | AccessFs::ReadDir;
    let writable = [access.home, "/dev/null".as_ref()];
    let status = Ruleset::default()
        .handle_access(all)?
        .create()?
        .add_rules(path_beneath_rules(
            &access.programs,
            read | AccessFs::Execute,
        ))?
        .add_rules(path_beneath_rules(&access.readable, read))?
        .add_rules(path_beneath_rules(writable, all & !AccessFs::Execute))?
        .restrict_self()?;
    if status.ruleset == RulesetStatus::NotEnforced {
        return Err("this kernel offers no Landlock".into());
    }
    if !access.has_network {
        // Landlock alone would leave UDP open, and before Linux 6.7 TCP too.
        let calls = [libc::SYS_socket, libc::SYS_io_uring_setup];
        let filter = SeccompFilter::new(
            calls.map(|call| (call, Vec::new())).into(),
            SeccompAction::Allow,
            SeccompAction::Errno(libc::EACCES.cast_unsigned()),
            env::consts::ARCH.try_into()?,
        )?;
        seccompiler::apply_filter(&BpfProgram::try_from(filter)?)?;
    }
    Ok(())
}
