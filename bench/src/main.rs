//! Measures the built module against its targets. `docs/develop/performance.md` tells the method.

mod cases;
mod cluster;
mod meter;
mod profile;
mod server;
mod table;
mod targets;
mod workload;

use std::path::Path;
use std::process::ExitCode;

use wasmtime_provider::wasmtime::{Error, Result, bail};

use cases::{ceiling, everyday, growth, lookups};
use meter::Meter;
use targets::Bench;

const USAGE: &str = "usage: poolwarden-bench check POLICY
       poolwarden-bench measure POLICY USUAL ACCEPT
       poolwarden-bench server POLICY-SERVER POLICY USUAL ACCEPT
       poolwarden-bench profile MODULE-WITH-NAMES REQUEST-NAME...";

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let Err(error) = run(&Vec::from_iter(arguments.iter().map(String::as_str))) else {
        return ExitCode::SUCCESS;
    };
    eprintln!("{error:#}");
    ExitCode::FAILURE
}

fn run(arguments: &[&str]) -> Result<()> {
    let load = |path| Meter::load(Path::new(path));
    match arguments {
        ["check", policy] => check(load(policy)?)?.verdict(),
        ["measure", policy, usual, accept] => {
            let baselines = [load(usual)?, load(accept)?];
            let mut bench = check(load(policy)?)?;
            bench.beside(&baselines, &everyday::all())?;
            bench.lookups(&lookups::all())?;
            bench.ceiling(&ceiling::all(|_| true))?;
            bench.verdict()
        }
        ["server", program, policy, usual, accept] => {
            let measured = server::measure(program, [policy, usual, accept].map(Path::new));
            measured.map_err(|error| Error::from_boxed(error.into()))
        }
        ["profile", module, names @ ..] if !names.is_empty() => profile(&load(module)?, names),
        _ => bail!("{USAGE}"),
    }
}

/// Measures what is quick and does not depend on the machine.
fn check(policy: Meter) -> Result<Bench> {
    let mut bench = Bench::new(policy);
    bench.size();
    bench.fuel(&everyday::edits())?;
    bench.growth(&growth::all())?;
    Ok(bench)
}

fn profile(meter: &Meter, names: &[&str]) -> Result<()> {
    let mut workloads = ceiling::all(|name| names.contains(&name));
    workloads.extend(everyday::all());
    workloads.extend(growth::all().into_iter().flat_map(|(_, pair)| pair));
    workloads.extend(lookups::all().into_iter().flat_map(|(_, pair)| pair));
    for name in names {
        match workloads.iter().find(|workload| workload.name == *name) {
            Some(workload) => profile::print(meter, workload)?,
            None => bail!("no request is named \"{name}\"; `make bench` prints the names"),
        }
    }
    Ok(())
}
