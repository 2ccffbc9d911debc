//! `make e2e`: the built module behind a real API server, driven by kubectl and helm.
//!
//! Arguments choose steps by name; without any, all but the slow ones run.

mod adoption;
mod approval;
mod audit;
mod chart;
mod cluster_api;
mod fleet;
mod helm;
mod load;
mod lookup_failures;
mod losses;
mod manifests;
mod node_pools;
mod outage;
mod pods;
mod protection;
mod protection_helm;
mod recipes;
mod registry;
mod rotation;
mod samples;
mod stage;
mod virtual_garden;
mod writes;

use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Result, ensure};

use stage::{Stage, Step};

/// Each step installs the policies anew, and has namespaces of its own.
const STEPS: &[(&str, Step)] = &[
    ("manifests", manifests::accepted_by_the_crd),
    ("any-order", manifests::add_ons_work_in_any_order),
    ("install-page", manifests::as_documented),
    ("rbac", manifests::grant_least_access),
    ("chart", chart::installs_and_upgrades),
    ("chart-values", chart::agrees_with_the_other_ways),
    ("writes", writes::every_way_of_writing),
    ("monitor", writes::monitor_mode_only_warns),
    ("adoption", adoption::changes_no_spec),
    ("helm", helm::install_upgrade_uninstall),
    ("recipes", recipes::as_documented),
    ("approval", approval::round_trip),
    ("approval-lookups", approval::counts_node_pools),
    ("cluster-api", cluster_api::guards_each_kind),
    ("karpenter", node_pools::karpenter),
    ("rancher", node_pools::rancher),
    ("node-manifests", node_pools::upstreams_manifests),
    ("covers", protection::gates_what_is_covered),
    ("scale", losses::scale_is_judged),
    ("deletions", losses::deletions_are_judged),
    ("rollback", protection::only_the_last_change_is_undone),
    ("second-person", protection::needs_two_people),
    ("freeze", protection::freeze_spares_the_exempt),
    ("house-rules", protection::house_rules_roll_nothing),
    ("helm-approval", protection_helm::approves_through_values),
    ("helm-denials", protection_helm::leads_out_of_denials),
    ("helm-uninstall", protection_helm::a_refusal_leaves_it_whole),
    ("virtual-garden", virtual_garden::guards_shoots),
    ("rotation-arc", rotation::restarts_the_listener),
    ("rotation-hypershift", rotation::refuses_an_edit_in_place),
    ("lookup-failures", lookup_failures::admit_and_name_the_cause),
    ("live", fleet::live_token_is_the_servers),
    ("status", fleet::finds_every_state),
    ("outage", outage::blocks_only_gated_changes),
    ("outage-on-call", outage::lets_the_exempt_pass),
    ("outage-monitor", outage::refuses_nothing_in_monitor_mode),
    ("audit", audit::reports_stored_faults),
    ("pods", pods::agree_with_a_dry_run),
    ("registry", registry::push_pull_run),
];

/// These take too long for every change, and run only when they are named.
const SLOW_STEPS: &[(&str, Step)] = &[("load", load::answers_many_clients)];

fn main() -> Result<ExitCode> {
    let chosen: Vec<String> = std::env::args().skip(1).collect();
    let names = Vec::from_iter(STEPS.iter().chain(SLOW_STEPS).map(|step| step.0));
    for name in &chosen {
        let known = names.contains(&name.as_str());
        ensure!(known, "no step {name}; there are: {}", names.join(", "));
    }

    let stage = Stage::start()?;
    let mut failures = 0;
    let slow_steps = if chosen.is_empty() { &[] } else { SLOW_STEPS };
    for (name, step) in STEPS.iter().chain(slow_steps) {
        if !chosen.is_empty() && !chosen.iter().any(|it| it == name) {
            continue;
        }
        let start = Instant::now();
        let (status, text) = match step(&stage) {
            Ok(shown) => ("ok", shown),
            Err(error) if error.is::<stage::Skipped>() => ("SKIPPED", error.to_string()),
            Err(error) => {
                failures += 1;
                ("FAILED", format!("{error:#}"))
            }
        };
        let seconds = start.elapsed().as_secs();
        println!("{status:<8}{name:<20}{seconds:>4} s  {text}");
    }
    Ok(ExitCode::from(u8::from(failures > 0)))
}
