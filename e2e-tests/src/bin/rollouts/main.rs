//! `make e2e-rollouts`: compares `plan` and `wait` with what real controllers do to seeded fleets.
//!
//! The arguments are the system, the folder of its Go module, that of kwok's, and optionally the
//! first seed.

mod cluster_api;
mod fleet;
mod karpenter;
mod trial;
mod world;

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail};

use cluster_api::ClusterApiPools;
use karpenter::KarpenterPools;
use world::World;

const FLEETS: u64 = 20;

fn main() -> Result<ExitCode> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [system, module, kwok, seed @ ..] = &arguments[..] else {
        bail!("pass a system, the folder of its Go module, and that of kwok's");
    };
    let first = seed.first().map_or(Ok(1), |seed| seed.parse())?;
    let seeds = first..first + FLEETS;
    let (world, module) = (World::start(Path::new(kwok))?, Path::new(module));
    let cluster = &world.cluster;
    let failures = match system.as_str() {
        "karpenter" => trial::run(cluster, &KarpenterPools::start(cluster, module)?, seeds)?,
        "cluster-api" => trial::run(cluster, &ClusterApiPools::start(cluster, module)?, seeds)?,
        other => bail!("there is no proof for {other}"),
    };
    Ok(ExitCode::from(u8::from(failures > 0)))
}
