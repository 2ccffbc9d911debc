//! Compares one forecast with upstream's answer.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use clap::ValueEnum;
use poolwarden::{Certainty, ForecastEntry, Request, Settings, lookup::Snapshot, review};
use serde_json::{Value, json};

use crate::record::Edit;

/// A way in which a forecast falls short. The first two are wrong, and the others are known limits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Flaw {
    Missed,
    FalseWill,
    /// Missed, unless the policy may look up the Cluster's class.
    NeedsLookup,
    OnlyMay,
    FalseLikely,
    FalseMay,
}

impl Flaw {
    pub fn as_str(self) -> &'static str {
        match self {
            Flaw::Missed => "missed",
            Flaw::FalseWill => "false-will",
            Flaw::NeedsLookup => "needs-lookup",
            Flaw::OnlyMay => "only-may",
            Flaw::FalseLikely => "false-likely",
            Flaw::FalseMay => "false-may",
        }
    }

    pub fn is_wrong(self) -> bool {
        self <= Flaw::FalseWill
    }
}

/// What the policy forecasts for a person's update, in a cluster that holds the `related` object.
pub fn forecast(
    [old, new]: &[Value; 2],
    related: Option<&Value>,
    settings: &Settings,
) -> Result<Vec<ForecastEntry>> {
    let (group, version) = (old["apiVersion"].as_str())
        .and_then(|api| api.split_once('/'))
        .context("the base has no API group")?;
    let text = json!({
        "operation": "UPDATE",
        "kind": {"group": group, "version": version, "kind": old["kind"]},
        "name": old["metadata"]["name"],
        "namespace": old["metadata"]["namespace"].as_str().unwrap_or_default(),
        "userInfo": {"username": "someone@example.com"},
        "oldObject": old,
        "object": new,
    })
    .to_string();
    let request = Request::parse(&text)?;
    let mut cluster = Snapshot::new(related.into_iter().cloned().collect());
    Ok(review(&request, settings, &mut cluster).forecast)
}

/// A forecast of an effect that is not `visible` to the oracle is neither right nor wrong.
pub fn flaws(edit: &Edit, forecast: &[ForecastEntry], visible: &[String]) -> BTreeSet<Flaw> {
    let mut flaws = BTreeSet::new();
    for (pool, effect) in edit.rolls.iter().chain(&edit.partly) {
        let foresees =
            |entry: &&ForecastEntry| entry.pool == *pool && entry.effect.as_str() == effect;
        flaws.extend(match forecast.iter().find(foresees) {
            None => Some(Flaw::Missed),
            Some(entry) => (entry.certainty == Certainty::May).then_some(Flaw::OnlyMay),
        });
    }
    for entry in forecast {
        let is_effect = |effect: &String| effect == entry.effect.as_str();
        if !visible.iter().any(is_effect) || edit.rolls.get(&entry.pool).is_some_and(is_effect) {
            continue;
        }
        let happens_to_some = edit.partly.get(&entry.pool).is_some_and(is_effect);
        flaws.extend(match entry.certainty {
            Certainty::Will => Some(Flaw::FalseWill),
            _ if happens_to_some => None,
            Certainty::Likely => Some(Flaw::FalseLikely),
            Certainty::May => Some(Flaw::FalseMay),
        });
    }
    flaws
}
