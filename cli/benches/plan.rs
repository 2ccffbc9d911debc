//! `poolwarden plan` against `kubectl get -o json` of the same objects, as the fleet grows.
//!
//! Both read a stand-in for an API server on loopback. It answers from memory, so the figures are
//! those of the two clients. This needs `kubectl` and GNU `time`.

#[allow(dead_code, reason = "the tests also play controllers and faults")]
#[path = "../tests/fleet/server.rs"]
mod server;

use std::error::Error;
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use server::Server;

type Fallible<T> = Result<T, Box<dyn Error>>;

const NODES: [usize; 2] = [500, 5_000];
const PODS_PER_NODE: usize = 30;
const NODES_PER_PDB: usize = 5;
const NODES_PER_POOL: usize = 100;
const REPLICAS: usize = 10;
const RUNS: usize = 3;
const KINDS: &str = "ec2nodeclasses,nodepools,nodeclaims,nodes,pods,poddisruptionbudgets";

#[derive(Clone, Copy)]
struct Cost {
    wall: f64,
    cpu: f64,
    megabytes: f64,
}

fn main() -> Fallible<()> {
    println!("| Nodes | Command | Seconds | CPU seconds | Peak MB |\n|--:|---|--:|--:|--:|");
    let [_, small, small_dump] = compare(NODES[0])?;
    let [kubectl, large, large_dump] = compare(NODES[1])?;
    let growth = (large.cpu / small.cpu).max(large_dump.cpu / small_dump.cpu);
    let (ratio, megabytes) = (
        large.wall / kubectl.wall,
        large.megabytes.max(large_dump.megabytes),
    );
    println!(
        "\n{ratio:.2} of kubectl's time, {megabytes:.0} MB, and {growth:.1} times the CPU time for ten times the fleet"
    );
    match ratio <= 2.0 && megabytes < 300.0 && growth <= 13.0 {
        true => Ok(()),
        false => Err("the limits are 2, 300 MB and 13".into()),
    }
}

/// One run of kubectl, then the medians of `plan` on the cluster and on kubectl's output.
fn compare(nodes: usize) -> Fallible<[Cost; 3]> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    fs::write(
        folder.join("config"),
        Server::start(fleet(nodes)).kubeconfig(&json!({})),
    )?;
    fs::write(folder.join("change.json"), class("ami-2").to_string())?;
    let kubectl = measure(
        folder,
        "kubectl",
        &format!("get {KINDS} -A -o json --cache-dir cache"),
        "dump.json",
    )?;
    let plan = |flags: &str| -> Fallible<Cost> {
        let arguments = format!("plan change.json -o json {flags}");
        let runs = (0..RUNS).map(|_| {
            measure(
                folder,
                env!("CARGO_BIN_EXE_poolwarden"),
                &arguments,
                "plan.json",
            )
        });
        let mut runs = runs.collect::<Fallible<Vec<_>>>()?;
        let totals =
            &serde_json::from_slice::<Value>(&fs::read(folder.join("plan.json"))?)?["totals"];
        if totals["members"] != nodes || totals["blocked"] == 0 || totals["unchecked"] != 0 {
            return Err(format!("the plan is wrong: {totals}").into());
        }
        runs.sort_by(|a, b| a.cpu.total_cmp(&b.cpu));
        Ok(runs[RUNS / 2])
    };
    let costs = [kubectl, plan("")?, plan("--dump dump.json")?];
    for (
        name,
        Cost {
            wall,
            cpu,
            megabytes,
        },
    ) in ["kubectl get -o json", "plan", "plan --dump"]
        .iter()
        .zip(costs)
    {
        println!("| {nodes} | `{name}` | {wall:.1} | {cpu:.1} | {megabytes:.0} |");
    }
    Ok(costs)
}

fn measure(folder: &Path, program: &str, arguments: &str, output: &str) -> Fallible<Cost> {
    let mut command = Command::new("time");
    command
        .args(["--format=%e %U %S %M", program])
        .args(arguments.split_whitespace());
    command.current_dir(folder).env("KUBECONFIG", "config");
    let ended = command
        .stdout(File::create(folder.join(output))?)
        .output()?;
    let printed = String::from_utf8(ended.stderr)?;
    let figures = printed.lines().last().unwrap_or_default().split(' ');
    match Vec::from_iter(figures.map_while(|it| it.parse::<f64>().ok()))[..] {
        [wall, user, system, kibibytes] if ended.status.success() => Ok(Cost {
            wall,
            cpu: user + system,
            megabytes: kibibytes * 1024.0 / 1e6,
        }),
        _ => Err(format!("{program} failed: {printed}").into()),
    }
}

fn fleet(nodes: usize) -> impl Iterator<Item = Value> {
    ([class("ami-1")].into_iter())
        .chain((0..nodes / NODES_PER_POOL).map(pool))
        .chain((0..nodes).flat_map(claim_and_node))
        .chain((0..nodes * PODS_PER_NODE).map(move |index| pod(index, index % nodes)))
        .chain((0..nodes / NODES_PER_PDB).map(pdb))
}

fn conditions(names: &[&str]) -> Value {
    let condition = |name| json!({"type": name, "status": "True", "lastTransitionTime": "2026-09-01T08:00:00Z"});
    names.iter().map(condition).collect()
}

fn class(image: &str) -> Value {
    json!({
        "apiVersion": "karpenter.k8s.aws/v1", "kind": "EC2NodeClass", "metadata": {"name": "default"},
        "spec": {"amiFamily": "AL2023", "role": "node", "amiSelectorTerms": [{"id": image}]},
    })
}

fn pool(index: usize) -> Value {
    let class = json!({"group": "karpenter.k8s.aws", "kind": "EC2NodeClass", "name": "default"});
    json!({
        "apiVersion": "karpenter.sh/v1", "kind": "NodePool", "metadata": {"name": format!("pool-{index}")},
        "spec": {"template": {"spec": {"nodeClassRef": class, "requirements": []}}},
        "status": {"nodes": NODES_PER_POOL, "conditions": conditions(&["Ready"])},
    })
}

fn claim_and_node(index: usize) -> [Value; 2] {
    let (name, id) = (
        format!("node-{index}"),
        format!("aws:///zone/i-{index:017x}"),
    );
    let mut labels =
        Value::from_iter((0..25).map(|it| (format!("karpenter.k8s.aws/fact-{it}"), "value")));
    labels["karpenter.sh/nodepool"] = format!("pool-{}", index / NODES_PER_POOL).into();
    labels["karpenter.sh/initialized"] = "true".into();
    let metadata = json!({"name": name, "labels": labels});
    let images = Value::from_iter(
        (0..20).map(|it| json!({"names": [format!("example.com/app@sha256:{it:064}")]})),
    );
    let steps = conditions(&["Launched", "Registered", "Initialized", "Ready"]);
    [
        json!({
            "apiVersion": "karpenter.sh/v1", "kind": "NodeClaim", "metadata": metadata,
            "status": {"nodeName": name, "providerID": id, "imageID": "ami-1", "conditions": steps},
        }),
        json!({
            "apiVersion": "v1", "kind": "Node", "metadata": metadata, "spec": {"providerID": id},
            "status": {"conditions": conditions(&["Ready"]), "images": images},
        }),
    ]
}

/// Apps share twenty namespaces, so that a namespace has more PDBs as the fleet grows.
fn namespace(app: usize) -> String {
    format!("team-{}", app % 20)
}

fn pod(index: usize, node: usize) -> Value {
    let app = index / REPLICAS;
    let (hash, image) = (
        format!("{app:010x}"),
        format!("registry.example.com/app-{app}:1.2.3"),
    );
    let set = format!("app-{app}-{hash}");
    let variables = Value::from_iter((0..8).map(
        |it| json!({"name": format!("SETTING_{it}"), "value": "https://service.example.com"}),
    ));
    let toleration = |key| json!({"key": key, "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 300});
    json!({
        "apiVersion": "v1", "kind": "Pod",
        "metadata": {
            "name": format!("{set}-{index}"), "namespace": namespace(app), "uid": format!("{index:036}"),
            "labels": {"app": format!("app-{app}"), "pod-template-hash": hash, "tier": "web"},
            "ownerReferences": [{"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": set, "controller": true}],
        },
        "spec": {
            "nodeName": format!("node-{node}"),
            "containers": [{"name": "app", "image": image, "env": variables, "resources": {"requests": {"cpu": "100m", "memory": "256Mi"}}}],
            "tolerations": (["node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"].map(toleration)),
            "volumes": [{"name": "settings", "configMap": {"name": "settings"}}],
        },
        "status": {
            "phase": "Running", "startTime": "2026-09-01T08:00:00Z",
            "conditions": conditions(&["Initialized", "Ready", "ContainersReady", "PodScheduled"]),
            "containerStatuses": [{"name": "app", "ready": true, "image": image, "containerID": format!("containerd://{index:064}")}],
        },
    })
}

/// One in fifty allows no eviction.
fn pdb(app: usize) -> Value {
    let allowed = usize::from(!app.is_multiple_of(50));
    json!({
        "apiVersion": "policy/v1", "kind": "PodDisruptionBudget",
        "metadata": {"name": format!("app-{app}"), "namespace": namespace(app)},
        "spec": {"selector": {"matchLabels": {"app": format!("app-{app}"), "tier": "web"}}},
        "status": {"disruptionsAllowed": allowed, "desiredHealthy": REPLICAS - allowed, "currentHealthy": REPLICAS, "expectedPods": REPLICAS},
    })
}
