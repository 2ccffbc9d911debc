//! Plans each fleet's change, makes it, and compares the plan with what the controllers did.

use std::collections::BTreeSet;
use std::ops::Range;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use poolwarden_e2e::cluster::{Cluster, User};
use poolwarden_e2e::process::{Daemon, Output};
use serde::Deserialize;
use serde_json::{Deserializer, Value};

use crate::fleet::{FLEET_LABEL, Fleet, Pools};

/// Several times the longest pause of a healthy rollout, which is a drain's retry after 20 seconds.
const STUCK_AFTER: &str = "--stuck-after=2m";
/// The edits are spread out, so that a pool's own limit sets its pace and the controller does not.
const BETWEEN_EDITS: Duration = Duration::from_secs(10);

type Names = BTreeSet<String>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Plan {
    members: Names,
    at_once: usize,
    pace: String,
    blocked: Vec<Blocked>,
    complete: bool,
}

#[derive(Deserialize)]
struct Blocked {
    member: String,
    by: String,
}

/// What was seen of one rollout.
struct Outcome {
    wait: Output,
    /// The nodes that were gone at the moment when `wait` ended.
    went: Names,
}

/// Prints a line for each fleet, and gives the number of those that went against their plan.
pub fn run<P: Pools>(cluster: &Cluster, pools: &P, seeds: Range<u64>) -> Result<usize> {
    let fleets = Vec::from_iter(seeds.map(|seed| Fleet::new(pools, seed)));
    for fleet in &fleets {
        fleet.create(cluster)?;
    }
    for fleet in &fleets {
        fleet.protect(cluster)?;
        wait_for::<P>(cluster, fleet)?.succeeded()?;
    }
    let plans = fleets.iter().map(|fleet| plan(cluster, fleet));
    let plans = plans.collect::<Result<Vec<_>>>()?;

    let mut command = cluster.command("kubectl", User::Admin);
    command.args(["get", P::MEMBERS, "--output=json"]);
    command.args(["--watch", "--output-watch-events"]);
    let watch = Daemon::start(&mut command, cluster.folder(), || true)?;
    let outcomes = thread::scope(|scope| {
        let threads = Vec::from_iter(fleets.iter().map(|fleet| {
            thread::sleep(BETWEEN_EDITS);
            scope.spawn(|| roll::<P>(cluster, fleet))
        }));
        let ended = threads.into_iter().map(|thread| thread.join());
        ended
            .map(|outcome| outcome.map_err(|_| anyhow!("a rollout panicked"))?)
            .collect::<Result<Vec<_>>>()
    })?;
    let log = watch.log()?;
    let events = Deserializer::from_str(&log).into_iter::<Value>();
    let events = events.collect::<Result<Vec<_>, _>>()?;

    let mut failures = 0;
    for ((fleet, plan), outcome) in fleets.iter().zip(&plans).zip(&outcomes) {
        let most = most_under_way(&events, &plan.members);
        let verdict = compare::<P>(plan, outcome, most);
        println!(
            "{:<8}{:<10}{} planned, {} blocked, {} went; {most} of {} at once ({}); wait says {}",
            if verdict.is_ok() { "ok" } else { "FAILED" },
            fleet.name,
            plan.members.len(),
            plan.blocked_members().len(),
            outcome.went.len(),
            plan.at_once,
            plan.pace,
            if outcome.wait.success {
                "done"
            } else {
                "stuck"
            },
        );
        if let Err(error) = verdict {
            failures += 1;
            println!("{error}\n{}{}", outcome.wait.stdout, outcome.wait.stderr);
        }
    }
    Ok(failures)
}

fn plan(cluster: &Cluster, fleet: &Fleet) -> Result<Plan> {
    let plan = (cluster.invoke("poolwarden")).args(&["plan", "-", "-o", "json"]);
    let printed = plan.input(&fleet.change.new).run()?.json()?;
    Plan::deserialize(&printed["pools"][0]).with_context(|| format!("no plan in {printed:#}"))
}

fn wait_for<P: Pools>(cluster: &Cluster, fleet: &Fleet) -> Result<Output> {
    let target = format!("{}/{}", P::KIND, fleet.name);
    let arguments = ["wait", &target, STUCK_AFTER, "--timeout=20m"];
    cluster.invoke("poolwarden").args(&arguments).output()
}

fn roll<P: Pools>(cluster: &Cluster, fleet: &Fleet) -> Result<Outcome> {
    let before = nodes(cluster, fleet)?;
    (cluster.kubectl(&["apply"]).manifest(&fleet.change.new)).run()?;
    let wait = wait_for::<P>(cluster, fleet)?;
    let went = &before - &nodes(cluster, fleet)?;
    Ok(Outcome { wait, went })
}

fn nodes(cluster: &Cluster, fleet: &Fleet) -> Result<Names> {
    let selector = format!("--selector={FLEET_LABEL}={}", fleet.name);
    let names = "--output=jsonpath={.items[*].metadata.name}";
    let listed = cluster.kubectl(&["get", "nodes", &selector, names]).run()?;
    Ok(listed.stdout.split_whitespace().map(Into::into).collect())
}

/// A member is under way from when it is tainted or deleted until it is gone.
fn most_under_way(events: &[Value], members: &Names) -> usize {
    let (mut under_way, mut most) = (BTreeSet::new(), 0);
    for event in events {
        let object = &event["object"];
        let name = object["metadata"]["name"].as_str().unwrap_or_default();
        let mut taints = object["spec"]["taints"].as_array().into_iter().flatten();
        let is_going = taints.any(|taint| taint["key"] == "karpenter.sh/disrupted")
            || object["metadata"]["deletionTimestamp"].is_string();
        if members.contains(name) && is_going && event["type"] != "DELETED" {
            under_way.insert(name);
        } else {
            under_way.remove(name);
        }
        most = most.max(under_way.len());
    }
    most
}

impl Plan {
    fn blocked_members(&self) -> Names {
        self.blocked.iter().map(|it| it.member.clone()).collect()
    }
}

fn compare<P: Pools>(plan: &Plan, Outcome { wait, went }: &Outcome, most: usize) -> Result<()> {
    ensure!(plan.complete, "the plan is incomplete");
    ensure!(most <= plan.at_once, "too many were under way");
    ensure!(most > 0 || went.is_empty(), "the watch saw nothing");

    let blocked = plan.blocked_members();
    let free = &plan.members - &blocked;
    let may_stall = P::DRAINS_BLOCKED_MEMBERS && !blocked.is_empty();
    ensure!(went.is_subset(&free), "{:?} should stay", went - &free);
    if plan.at_once > 0 && !may_stall {
        ensure!(*went == free, "{:?} should have gone", &free - went);
    }

    let is_finished = *went == plan.members;
    ensure!(wait.success == is_finished, "wait ended wrongly");
    let said = format!("{}{}", wait.stdout, wait.stderr);
    let names_a_blocker = plan.blocked.iter().any(|it| said.contains(&it.by));
    ensure!(
        is_finished || names_a_blocker || (plan.at_once == 0 && said.contains(&plan.pace)),
        "wait gave no reason"
    );
    Ok(())
}
