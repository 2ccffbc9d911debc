//! The rule `pod-refused` against the API server's dry run of the same pods, in both directions.

mod controller;
mod pools;

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use poolwarden::{ConfigCheck, Finding, Rule};
use poolwarden_e2e::cluster::{Api, User};
use poolwarden_testkit::Case;
use serde_json::Value;

use crate::stage::Stage;

const NAMESPACE: &str = "pods";

pub fn agree_with_a_dry_run(stage: &Stage) -> Result<String> {
    stage.cluster.set_webhooks(&[])?;
    let namespace = stage.namespace(NAMESPACE)?;
    namespace.kubectl("create serviceaccount default").run()?;
    let api = stage.cluster.api(User::Admin);

    let (mut tally, mut disagreements) = (BTreeMap::new(), Vec::new());
    for pool in pools::generate() {
        let refusal = match controller::pod_of(&pool) {
            Ok(pod) => dry_run(&api, &pod)?,
            Err(reason) => Some(reason.to_owned()),
        };
        let findings = Case::create(&pool).review().findings;
        let warning = findings.into_iter().find(foretells_refusal);
        let kind = pool["kind"].as_str().unwrap_or_default().to_owned();
        let [accepted, refused] = tally.entry(kind).or_insert([0, 0]);
        match (refusal, warning) {
            (None, None) => *accepted += 1,
            (Some(_), Some(_)) => *refused += 1,
            (Some(reason), None) => disagreements.push(format!("missed: {reason}\n{pool}")),
            (None, Some(it)) => disagreements.push(format!("false: {}\n{pool}", it.message)),
        }
    }
    let count = disagreements.len();
    disagreements.truncate(10);
    ensure!(
        count == 0,
        "{count} disagreements:\n{}",
        disagreements.join("\n")
    );
    let mut shown = Vec::new();
    for (kind, [accepted, refused]) in tally {
        ensure!(
            accepted.min(refused) >= 100,
            "too few of one answer for {kind}"
        );
        shown.push(format!("{kind} {accepted} and {refused}"));
    }
    Ok(format!(
        "no disagreement; accepted and refused: {}",
        shown.join(", ")
    ))
}

fn foretells_refusal(finding: &Finding) -> bool {
    let is_of = |check: &ConfigCheck| finding.message.contains(&check.id());
    finding.rule == Rule::PodRefused
        || [ConfigCheck::ContainerImage, ConfigCheck::PodNames]
            .iter()
            .any(is_of)
}

/// Why the API server refuses the pod, if it does.
fn dry_run(api: &Api, pod: &Value) -> Result<Option<String>> {
    let path = format!("/api/v1/namespaces/{NAMESPACE}/pods?dryRun=All");
    let (status, body) = api.send("POST", &path, &pod.to_string())?;
    let message = || serde_json::from_str(&body).map(|it: Value| it["message"].to_string());
    match status {
        201 => Ok(None),
        // An account or class with an invalid name is found missing before the name is validated.
        403 | 422 => Ok(Some(message()?)),
        _ => bail!("the dry run gives {status}: {body}"),
    }
}
