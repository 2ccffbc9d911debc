//! What a controller's upgrade does to pools that nobody edits. Admission never sees that, since
//! the controller deletes them itself.

use std::collections::HashSet;

use poolwarden::{Certainty, Finding, ForecastEntry};
use serde_json::Value;

use super::outcome::{describe, pools};
use super::policies::Policies;
use crate::manifest::change::Change;
use crate::manifest::source::Manifest;
use crate::report::{Cause, Placed, PoolSize, Removal, Report, Reviewed, Unchecked};
use crate::systems::arc_scale_sets::controller::{Controller, is_scale_set};

/// Adds the removal of each scale set that a new controller deletes.
pub(super) fn forecast(changes: &[Change<'_>], policies: &Policies, report: &mut Report) {
    let controllers = changes
        .iter()
        .filter_map(|it| Some((it, controller(it.new.as_ref())?)));
    let controllers = Vec::from_iter(controllers);
    let served = HashSet::<_>::from_iter(controllers.iter().map(|(it, _)| &it.environment));
    let mut told = HashSet::new();
    for (change, new) in controllers.iter().filter(|(it, _)| it.is_applied) {
        let old = controller(change.old.as_ref());
        if old.as_ref().is_some_and(|old| new.can_follow(old)) {
            continue;
        }
        let mut has_own_sets = false;
        for (index, other) in changes.iter().enumerate() {
            let Some(set) = scale_set(other) else {
                continue;
            };
            // A repository often deploys the controller and its sets apart, and nothing in it says
            // that they meet in one cluster.
            let reach = if other.environment == change.environment {
                Certainty::Will
            } else if old.is_some() && !served.contains(&other.environment) {
                Certainty::May
            } else {
                continue;
            };
            has_own_sets = true;
            let is_foreign = reach == Certainty::May
                && old
                    .as_ref()
                    .is_some_and(|old| old.deletes(&set) == Some(Certainty::Will));
            if let Some(certainty) = new.deletes(&set).filter(|_| {
                !is_foreign && told.insert((&other.environment, other.subject().title()))
            }) {
                let certainty = certainty.min(reach);
                let finding = new.warning(&set, certainty);
                let pools = pools(&set, policies).unwrap_or_default();
                add_removal(index, other, pools, finding, certainty, report);
            }
        }
        if let Some(old) = old.filter(|_| !has_own_sets) {
            let object = describe(change);
            let reason = format!(
                "{}, and none is in sight; upgrade them with it",
                new.threat(&old)
            );
            report.unchecked.push(Unchecked {
                line: Some(object.line),
                ..Unchecked::new(
                    Cause::PartlyRendered,
                    object.to_string(),
                    &object.file,
                    reason,
                )
            });
        }
    }
}

fn scale_set(change: &Change<'_>) -> Option<Value> {
    let set = change
        .new
        .as_ref()
        .filter(|it| is_scale_set(it.group(), it.kind))?;
    Some(set.sent_to(set.namespace))
}

fn controller(manifest: Option<&Manifest<'_>>) -> Option<Controller> {
    // Most objects are no Deployment, and need not be converted.
    Controller::of(
        &manifest
            .filter(|it| it.kind == "Deployment")?
            .node
            .to_value(),
    )
}

fn add_removal(
    index: usize,
    change: &Change<'_>,
    mut pools: Vec<PoolSize>,
    finding: Finding,
    certainty: Certainty,
    report: &mut Report,
) {
    let (manifest, object) = (change.subject(), describe(change));
    pools.retain(|pool| !pool.is_listener());
    let entry =
        |it: &PoolSize| ForecastEntry::removal(&it.pool, it.count, certainty, &finding.path);
    if certainty == Certainty::Will {
        report.disappearing.push(object.clone());
        report.removed.push(Removal {
            object: object.clone(),
            pools: pools.clone(),
            renamed_to: None,
        });
    }
    report.objects.push(Reviewed {
        group: manifest.group().into(),
        operation: "DELETE".into(),
        // The policy never stands in a controller's way.
        allowed: true,
        forecast: pools.iter().map(entry).collect(),
        findings: vec![Placed {
            finding,
            line: object.line,
        }],
        pools,
        rollout_hash: None,
        approval_token: None,
        approval: None,
        caveats: Vec::new(),
        origin: change.origin.clone(),
        change: index,
        object,
    });
}
