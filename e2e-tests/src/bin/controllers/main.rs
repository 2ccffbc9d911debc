//! `make e2e-controllers`: turns the policy on, off and on under Cluster API's real controllers.
//!
//! The argument is the folder of Cluster API's Go module.

mod fleet;

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use poolwarden::keys::ROLLOUT_HASH;
use poolwarden_e2e::cluster::{Cluster, Overlay};
use poolwarden_e2e::cluster_api::ClusterApi;
use poolwarden_e2e::process::wait_until;
use poolwarden_e2e::repository_path;
use poolwarden_e2e::server::{Implementation, PolicyServer};
use serde_json::Value;

use fleet::{Fleet, annotation};

/// The sum of the workers' replicas in the fixture.
const MACHINES: usize = 5;

fn main() -> Result<()> {
    let module = std::env::args_os().nth(1).map(PathBuf::from);
    let module = module.context("pass the folder of Cluster API's Go module")?;
    let cluster = Cluster::start()?;
    // A short period shows within seconds what a later pass of the controllers would do.
    let upstream = ClusterApi::start(&cluster, &module, &["--resync=3s"])?;
    on_off_on(&cluster, &upstream).inspect_err(|_| eprintln!("{}", upstream.errors()))
}

fn on_off_on(cluster: &Cluster, upstream: &ClusterApi) -> Result<()> {
    let implementation = Implementation::detect()?;
    println!("The module is served by {implementation}.");
    let fleet = Fleet(cluster);
    let turn_on = || -> Result<PolicyServer> {
        let overlay = Overlay::with(&["approval"]);
        cluster.install_beside(&upstream.webhooks, &overlay, &implementation)
    };

    cluster.set_webhooks(&upstream.webhooks)?;
    let original = create(&fleet)?;
    let mut round = 0;
    let mut changes_nothing = |state: &str| -> Result<()> {
        round += 1;
        fleet.stir(round)?;
        let changes = json_patch::diff(&original, &fleet.settled()?);
        ensure!(changes.is_empty(), "with the policy {state}: {changes:#}");
        println!("ok  With the policy {state}, no object, spec or generation changed.");
        Ok(())
    };

    let server = turn_on()?;
    changes_nothing("on")?;
    check_stamped(&fleet)?;
    cluster.set_webhooks(&upstream.webhooks)?;
    drop(server);
    // A later install must find its stamps gone, as after a `kubectl replace`.
    fleet.kubectl(&format!("annotate cluster-api --all {ROLLOUT_HASH}-"))?;
    changes_nothing("off")?;
    let _server = turn_on()?;
    changes_nothing("on again")?;
    check_stamped(&fleet)?;
    a_stamp_on_the_cluster_would_show(&fleet)
}

fn create(fleet: &Fleet<'_>) -> Result<Value> {
    let manifests = fs::read_to_string(repository_path("e2e-tests/fixtures/topology.yaml"))?;
    fleet.0.kubectl(&["create"]).manifest(manifests).run()?;
    wait_until("the Machines to be made", || {
        Ok(fleet.list("machines")?.len() == MACHINES)
    })?;
    let original = fleet.settled()?;
    let count = original.as_object().map_or(0, |objects| objects.len());
    println!("ok  Without the policy, the controllers settled on {count} objects.");
    Ok(original)
}

/// A policy that is never called would be harmless too.
fn check_stamped(fleet: &Fleet<'_>) -> Result<()> {
    let deployment = fleet.kubectl("get machinedeployment edge --output=json")?;
    let is_stamped = annotation(&deployment.json()?, ROLLOUT_HASH).is_some();
    ensure!(is_stamped, "the policy did not stamp the MachineDeployment");
    Ok(())
}

/// Shows that these controllers do roll machines over as little as an annotation.
fn a_stamp_on_the_cluster_would_show(fleet: &Fleet<'_>) -> Result<()> {
    let before = fleet.list("machinesets")?.len();
    fleet.kubectl("annotate cluster shop example.com/stamp=1")?;
    wait_until("a new MachineSet", || {
        Ok(fleet.list("machinesets")?.len() > before)
    })?;
    println!("ok  As a control, one annotation on the Cluster made a new MachineSet.");
    Ok(())
}
