//! Measures the built module against its targets. `docs/develop/performance.md` tells the method.

mod cases;
mod cluster;
mod meter;
mod profile;
mod tables;
mod workload;

use std::path::Path;
use std::process::ExitCode;

use wasmtime_provider::wasmtime::{Result, bail, ensure};

use cases::{ceiling, everyday, growth, lookups};
use meter::Meter;
use tables::Bench;
use workload::Workload;

const USAGE: &str = "usage: poolwarden-bench measure POLICY USUAL ACCEPT
       poolwarden-bench profile MODULE-WITH-NAMES REQUEST-NAME...";
const RECORDED: &str = "BENCH_REQUESTS";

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
        ["measure", policy, usual, accept] => measure(Bench {
            policy: load(policy)?,
            usual: load(usual)?,
            accept: load(accept)?,
            misses: Vec::new(),
        }),
        ["profile", module, names @ ..] if !names.is_empty() => profile(&load(module)?, names),
        _ => bail!("{USAGE}"),
    }
}

fn measure(mut bench: Bench) -> Result<()> {
    bench.sizes();
    let workloads = everyday_workloads()?;
    bench.everyday(&workloads)?;
    if workloads.iter().all(|(_, target)| target.is_none()) {
        println!("\nSkipped: the two fuel targets, since {RECORDED} is not set.");
    }
    bench.growth(&growth::all())?;
    bench.lookups(&lookups::all())?;
    bench.ceiling(&ceiling::all(|_| true))?;
    let misses = bench.misses;
    ensure!(misses.is_empty(), "\nMissed:\n{}", misses.join("\n"));
    Ok(())
}

fn profile(meter: &Meter, names: &[&str]) -> Result<()> {
    let mut workloads = ceiling::all(|name| names.contains(&name));
    workloads.extend(everyday_workloads()?.into_iter().map(|(load, _)| load));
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

/// Each with its target in fuel per byte, if it has one.
fn everyday_workloads() -> Result<Vec<(Workload, Option<f64>)>> {
    let recorded = match std::env::var_os(RECORDED).filter(|folder| !folder.is_empty()) {
        Some(folder) => everyday::recorded(Path::new(&folder))?,
        None => Vec::new(),
    };
    let recorded = recorded.into_iter().map(|(load, fuel)| (load, Some(fuel)));
    let others = everyday::of_systems().into_iter().map(|load| (load, None));
    Ok(recorded.chain(others).collect())
}
