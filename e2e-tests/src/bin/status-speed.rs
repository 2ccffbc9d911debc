//! `make bench-status`: `poolwarden status` against `kubectl get`, on 10,000 pools behind a real
//! API server. It fails past twice kubectl's time, or past 300 MB.

use std::thread;

use anyhow::{Context, Result, ensure};
use poolwarden_e2e::cluster::{Cluster, User};
use serde_json::json;

const POOLS: usize = 10_000;
const WRITERS: usize = 8;
const ROUNDS: usize = 3;
const PATH: &str = "/apis/actions.summerwind.dev/v1alpha1/namespaces/default/runnerdeployments";
const KUBECTL: [&str; 5] = [
    "kubectl",
    "get",
    "runnerdeployments",
    "--all-namespaces",
    "--output=json",
];
const STATUS: [&str; 4] = ["poolwarden", "status", "--all-namespaces", "--output=json"];

fn main() -> Result<()> {
    let cluster = Cluster::start()?;
    cluster.install_crds()?;
    thread::scope(|scope| {
        let cluster = &cluster;
        let writers =
            Vec::from_iter((0..WRITERS).map(|first| scope.spawn(move || create(cluster, first))));
        (writers.into_iter()).try_for_each(|writer| writer.join().expect("a writer panicked"))
    })?;
    let (mut theirs, mut ours) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        theirs.push(measure(&cluster, &KUBECTL, "items")?);
        ours.push(measure(&cluster, &STATUS, "pools")?);
    }
    let [theirs, ours] = [theirs, ours].map(|mut runs| {
        runs.sort_by(|a, b| a.0.total_cmp(&b.0));
        runs[ROUNDS / 2]
    });
    println!("| Command | Seconds | Peak MB |\n|---|--:|--:|");
    for (command, (seconds, megabytes)) in [(&KUBECTL[..], theirs), (&STATUS, ours)] {
        println!(
            "| `{}` | {seconds:.1} | {megabytes:.0} |",
            command.join(" ")
        );
    }
    ensure!(
        ours.0 <= 2.0 * theirs.0 && ours.1 < 300.0,
        "a target is missed"
    );
    Ok(())
}

fn create(cluster: &Cluster, first: usize) -> Result<()> {
    let api = cluster.api(User::Admin);
    for index in (first..POOLS).step_by(WRITERS) {
        let runner = json!({
            "repository": format!("example/app-{}", index % 100),
            "image": "registry.example.com/runner:1",
            "labels": ["linux", "large"],
            "env": [{"name": "CACHE", "value": "https://cache.example.com"}],
            "resources": {"requests": {"cpu": "2", "memory": "4Gi"}},
        });
        let pool = json!({
            "apiVersion": "actions.summerwind.dev/v1alpha1",
            "kind": "RunnerDeployment",
            "metadata": {"name": format!("pool-{index}")},
            "spec": {"replicas": 4, "template": {"spec": runner}},
        });
        let (status, body) = api.send("POST", PATH, &pool.to_string())?;
        ensure!(status == 201, "{body}");
    }
    Ok(())
}

/// Seconds on the clock and peak megabytes, by GNU time.
fn measure(cluster: &Cluster, command: &[&str], list: &str) -> Result<(f64, f64)> {
    let output = cluster
        .invoke("time")
        .args(&["--format=%e %M"])
        .args(command)
        .run()?;
    let count = output.json()?[list].as_array().map_or(0, Vec::len);
    ensure!(count == POOLS, "{} gave {count} {list}", command[0]);
    let figures = output
        .stderr
        .lines()
        .last()
        .and_then(|line| line.split_once(' '));
    let (seconds, kibibytes) = figures.context("time printed nothing")?;
    Ok((seconds.parse()?, kibibytes.parse::<f64>()? * 1024.0 / 1e6))
}
