//! Requests whose cost lies in what they look up: 1,000 objects in the cluster, and 10,000.

use poolwarden_testkit::{Case, example};
use serde_json::{Value, json};

use crate::workload::{Answer, Workload};

pub const COUNTS: [usize; 2] = [1_000, 10_000];

/// Gives the request, and all that the cluster holds.
type Grow = fn(usize) -> (Case, Vec<Value>);

pub fn all() -> Vec<(&'static str, [Workload; 2])> {
    let rows: [(_, Grow, _); 5] = [
        (
            "Pull Secret of one cluster, by NodePools",
            one_cluster,
            Answer::Denied,
        ),
        (
            "Pull Secret of many clusters, by NodePools",
            many_clusters,
            Answer::Denied,
        ),
        (
            "Pull Secret, by NodePools in other namespaces",
            other_namespaces,
            Answer::Denied,
        ),
        (
            "HostedCluster update, by NodePools",
            cluster_update,
            Answer::Forecast,
        ),
        ("GitHub Secret, by scale sets", scale_sets, Answer::Forecast),
    ];
    let pair = |(what, grow, expected): (&'static str, Grow, _)| {
        let workload = |count| {
            let (case, objects) = grow(count);
            Workload::new(&format!("{what}, {count}"), &case, expected).in_cluster(objects)
        };
        (what, COUNTS.map(workload))
    };
    rows.map(pair).into()
}

fn copies(object: &Value, count: usize, change: impl Fn(&mut Value, usize)) -> Vec<Value> {
    let copy = |index| {
        let mut copy = object.clone();
        copy["metadata"]["name"] = json!(format!("copy-{index}"));
        change(&mut copy, index);
        copy
    };
    (0..count).map(copy).collect()
}

/// An edit of a pull Secret, the HostedCluster that uses it, and one of that cluster's NodePools.
fn pull_secret_edit() -> (Case, Value, Value) {
    let case = example("rotation-hypershift");
    let (cluster, pool) = (case.context[0].clone(), case.context[1].clone());
    (case, cluster, pool)
}

fn one_cluster(count: usize) -> (Case, Vec<Value>) {
    let (case, cluster, pool) = pull_secret_edit();
    (
        case,
        [vec![cluster], copies(&pool, count, |_, _| {})].concat(),
    )
}

/// With three pools each.
fn many_clusters(count: usize) -> (Case, Vec<Value>) {
    let (case, cluster, pool) = pull_secret_edit();
    let pools = copies(&pool, count, |pool, index| {
        pool["spec"]["clusterName"] = json!(format!("copy-{}", index / 3));
    });
    (
        case,
        [copies(&cluster, count.div_ceil(3), |_, _| {}), pools].concat(),
    )
}

fn other_namespaces(count: usize) -> (Case, Vec<Value>) {
    let (case, cluster, pool) = pull_secret_edit();
    let others = copies(&pool, count, |pool, _| {
        pool["metadata"]["namespace"] = json!("other")
    });
    (case, [vec![cluster, pool], others].concat())
}

fn cluster_update(count: usize) -> (Case, Vec<Value>) {
    let (_, old, pool) = pull_secret_edit();
    let mut new = old.clone();
    new["spec"]["pullSecret"]["name"] = json!("renamed");
    let mut case = Case::update(&old, &new);
    case.settings = json!({"lookups": ["nodepools"]});
    (case, copies(&pool, count, |_, _| {}))
}

fn scale_sets(count: usize) -> (Case, Vec<Value>) {
    let rotation = example("rotation-arc");
    let mut new = rotation.context[0].clone();
    new["data"]["github_token"] = json!("bmV3ZXI=");
    let mut case = Case::update(&rotation.context[0], &new);
    case.settings = json!({"lookups": ["secrets", "autoscalingrunnersets"]});
    (
        case,
        copies(&rotation.request["oldObject"], count, |_, _| {}),
    )
}
