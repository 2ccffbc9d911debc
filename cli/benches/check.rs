//! Time and memory of `poolwarden check --old`, from start to exit, as the input grows.
//!
//! The objects are renamed copies of the examples that have an old side, so each is an update.

mod growth;

use std::error::Error;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use nix::sys::resource::{UsageWho, getrusage};
use poolwarden_cli::yaml;

use growth::children_cpu;

type Fallible<T> = Result<T, Box<dyn Error>>;

const SIZES: [usize; 5] = [2_500, 5_000, 10_000, 20_000, 40_000];
const RUNS: usize = 5;

/// Objects that pools refer to, and their users. `INDEX` numbers the copies, and `SIDE` is the edit.
const SHARED: [(&str, &str, &str); 4] = [
    (
        "Secrets of scale sets",
        "{apiVersion: v1, kind: Secret, stringData: {github_token: SIDE},
          metadata: {name: sINDEX, labels: {poolwarden.io/track-credentials: 'true'}}}",
        "{apiVersion: actions.github.com/v1alpha1, kind: AutoscalingRunnerSet,
          metadata: {name: userINDEX}, spec: {githubConfigSecret: sINDEX, maxRunners: 5}}",
    ),
    (
        "Secrets of HostedClusters",
        "{apiVersion: v1, kind: Secret, stringData: {id_rsa.pub: SIDE},
          metadata: {name: sINDEX, labels: {poolwarden.io/track-credentials: 'true'}}}",
        "{apiVersion: hypershift.openshift.io/v1beta1, kind: HostedCluster,
          metadata: {name: cINDEX}, spec: {sshKey: {name: sINDEX}}}\n---
         {apiVersion: hypershift.openshift.io/v1beta1, kind: NodePool,
          metadata: {name: userINDEX}, spec: {clusterName: cINDEX, replicas: 3}}",
    ),
    (
        "ConfigMaps of NodePools",
        "{apiVersion: v1, kind: ConfigMap, data: {tuning: SIDE},
          metadata: {name: sINDEX, labels: {poolwarden.io/watch: 'true'}}}",
        "{apiVersion: hypershift.openshift.io/v1beta1, kind: NodePool,
          metadata: {name: userINDEX}, spec: {tuningConfig: [{name: sINDEX}], replicas: 3}}",
    ),
    (
        "machine configs",
        "{apiVersion: rke-machine-config.cattle.io/v1, kind: Amazonec2Config,
          metadata: {name: sINDEX}, instanceType: SIDE}",
        "{apiVersion: provisioning.cattle.io/v1, kind: Cluster, metadata: {name: userINDEX},
          spec: {rkeConfig: {machinePools: [{name: web, quantity: 5, workerRole: true,
            machineConfigRef: {kind: Amazonec2Config, name: sINDEX}}]}}}",
    ),
];

fn main() -> Fallible<()> {
    for (title, edited, users) in SHARED {
        let title = format!("check --context, edited {title}");
        growth::check(&title, |folder, count| {
            write_shared(folder, count, edited, users)
        })?;
    }
    let folder = tempfile::tempdir()?;
    println!(
        "\nobjects  input MB  wall s  CPU s  CPU µs/object  peak MB  peak kB/object  (medians of {RUNS})"
    );
    for size in SIZES {
        let bytes = write_side(folder.path(), "old.yaml", size)?
            + write_side(folder.path(), "new.yaml", size)?;
        let runs = (0..RUNS)
            .map(|_| run(folder.path(), size, &[]))
            .collect::<Fallible<Vec<_>>>()?;
        let (wall, cpu) = (
            median(runs.iter().map(|run| run.0)),
            median(runs.iter().map(|run| run.1)),
        );
        // The largest child so far, which is this size's because sizes only grow.
        let unit = if cfg!(target_os = "macos") {
            1.0
        } else {
            1024.0
        };
        let peak = getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss() as f64 * unit;
        let objects = size as f64;
        println!(
            "{size:7}  {:8.1}  {wall:6.2}  {cpu:5.2}  {:13.0}  {:7.0}  {:14.1}",
            bytes as f64 / 1e6,
            cpu * 1e6 / objects,
            peak / 1e6,
            peak / 1e3 / objects
        );
    }
    println!("\nHostedClusters  NodePools in --context  wall s");
    for clusters in [1_667, 3_334, 6_668] {
        write_clusters(folder.path(), clusters)?;
        let runs = (0..RUNS).map(|_| run(folder.path(), clusters, &["--context=pools.yaml"]));
        let wall = median(runs.collect::<Fallible<Vec<_>>>()?.iter().map(|run| run.0));
        println!("{clusters:14}  {:22}  {wall:6.2}", 3 * clusters);
    }
    Ok(())
}

/// Edited objects in one namespace, and as the context a user for each.
fn write_shared(
    folder: &Path,
    count: usize,
    edited: &str,
    users: &str,
) -> Fallible<(&'static str, String)> {
    for (side, template) in [("old", edited), ("new", edited), ("users", users)] {
        let template = format!("---\n{}\n", template.replace("SIDE", side));
        let copies = (0..count).map(|index| template.replace("INDEX", &index.to_string()));
        fs::write(
            folder.join(format!("{side}.yaml")),
            String::from_iter(copies),
        )?;
    }
    let arguments = "check new.yaml --old old.yaml --context users.yaml";
    Ok((arguments, format!("user{}", count - 1)))
}

/// HostedClusters in one namespace, each with a new pull secret and three NodePools.
fn write_clusters(folder: &Path, count: usize) -> Fallible<()> {
    let object = |kind: &str, name: String, spec: String| {
        format!(
            "---\n{{apiVersion: hypershift.openshift.io/v1beta1, kind: {kind}, metadata: {{name: {name}}}, spec: {{{spec}}}}}\n"
        )
    };
    for side in ["old", "new"] {
        let cluster = |index| {
            object(
                "HostedCluster",
                format!("c{index}"),
                format!("pullSecret: {{name: {side}}}"),
            )
        };
        fs::write(
            folder.join(format!("{side}.yaml")),
            String::from_iter((0..count).map(cluster)),
        )?;
    }
    let pool = |index: usize| {
        object(
            "NodePool",
            format!("p{index}"),
            format!("clusterName: c{}, replicas: 3", index / 3),
        )
    };
    Ok(fs::write(
        folder.join("pools.yaml"),
        String::from_iter((0..3 * count).map(pool)),
    )?)
}

/// Writes `size` objects and gives their bytes.
fn write_side(folder: &Path, side: &str, size: usize) -> Fallible<u64> {
    let examples = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../examples"))?;
    let mut examples = examples
        .map(|entry| Ok(entry?.path()))
        .collect::<Fallible<Vec<_>>>()?;
    // A declared kind would need settings.
    examples.retain(|example| example.join("old.yaml").exists() && !example.ends_with("own-kind"));
    examples.sort();
    let templates = examples
        .iter()
        .map(|example| cut_after_name(&example.join(side)))
        .collect::<Fallible<Vec<_>>>()?;

    let mut file = BufWriter::new(File::create(folder.join(side))?);
    for (index, (before, after)) in templates.iter().cycle().take(size).enumerate() {
        write!(file, "---\n{before}-{index}{after}")?;
    }
    Ok(file.into_inner()?.metadata()?.len())
}

fn cut_after_name(path: &Path) -> Fallible<(String, String)> {
    let stream = yaml::read(&fs::read(path)?)?;
    let name = stream
        .roots()
        .next()
        .and_then(|root| root.get("metadata")?.get("name"));
    let (before, after) = stream
        .text
        .split_at(name.ok_or("an example has no name")?.span.end);
    Ok((before.into(), after.into()))
}

/// Wall and CPU seconds.
fn run(folder: &Path, size: usize, options: &[&str]) -> Fallible<(f64, f64)> {
    let report = folder.join("report.txt");
    let mut command = Command::new(env!("CARGO_BIN_EXE_poolwarden"));
    command
        .args(["check", "new.yaml", "--old", "old.yaml"])
        .args(options)
        .current_dir(folder)
        .stdout(File::create(&report)?);
    let (cpu_before, start) = (children_cpu()?, Instant::now());
    command.status()?;
    let times = (start.elapsed().as_secs_f64(), children_cpu()? - cpu_before);
    if !fs::read_to_string(report)?.contains(&format!(": {size} objects checked")) {
        return Err("the command did not check every object".into());
    }
    Ok(times)
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
