//! A HorizontalRunnerAutoscaler has no webhook: its faults show only in the controller's log.

use super::faults::unowned_finalizers;
use crate::checks::faults::Faults;
use crate::json::Json;
use crate::kube::object::Object;
use crate::outcome::config_checks::ConfigCheck;
use crate::outcome::rules::Rule;

const BUSY: &str = "PercentageRunnersBusy";
const QUEUED: &str = "TotalNumberOfQueuedAndInProgressWorkflowRuns";

pub fn faults(object: &Object<'_>) -> Faults {
    let mut faults = Faults::default();
    unowned_finalizers("metadata.finalizers", object, None, &mut faults);
    let [minimum, maximum] = ["spec.minReplicas", "spec.maxReplicas"].map(|path| {
        let bound = object.at(path).int();
        if bound.is_none() {
            faults.add(
                Rule::AutoscalerConfig,
                path,
                "is not set, so the autoscaler never scales; set it",
            );
        }
        bound
    });
    if maximum.is_some() && minimum > maximum {
        faults.add(
            ConfigCheck::ReplicaBounds,
            "spec.minReplicas",
            "is above spec.maxReplicas, so one of them is ignored; correct them",
        );
    }

    let metrics = object.at("spec.metrics").items();
    let types: Vec<_> = metrics
        .iter()
        .map(|metric| metric.get("type").text())
        .collect();
    match types.as_slice() {
        [] | [BUSY | QUEUED] | [BUSY, QUEUED] => {}
        [_, _, _, ..] => faults.add(Rule::AutoscalerConfig, "spec.metrics", "has more than two entries, so the autoscaler never scales; keep at most two"),
        [BUSY | QUEUED, ""] => faults.add(ConfigCheck::MetricPair, "spec.metrics[1]", "has no type, so its fields are ignored, and scaling fails whenever the first metric suggests no runner; look for a stray dash"),
        [BUSY | QUEUED, _] => faults.add(ConfigCheck::MetricPair, "spec.metrics", "fails whenever the first metric suggests no runner: the only valid pair is PercentageRunnersBusy, then TotalNumberOfQueuedAndInProgressWorkflowRuns"),
        _ => faults.add(Rule::AutoscalerConfig, "spec.metrics[0].type", "must be PercentageRunnersBusy or TotalNumberOfQueuedAndInProgressWorkflowRuns, or the autoscaler never scales"),
    }
    // ARC reads these fields of the first metric only.
    let busy = metrics.first().filter(|_| types.first() == Some(&BUSY));
    if let Some(metric) = busy {
        steps(metric, "scaleUp", &mut faults);
        steps(metric, "scaleDown", &mut faults);
    }

    match object.at("spec.scaleUpTriggers").items() {
        [] if minimum == Some(0)
            && maximum > minimum
            && matches!(types.as_slice(), [] | [BUSY]) =>
        {
            if object.at("spec.scheduledOverrides").items().is_empty() {
                faults.add(ConfigCheck::StuckAtZero, "spec.minReplicas", "is 0 and nothing here sees a waiting job, so a pool at zero stays there; raise it, or add a workflowJob trigger or the metric TotalNumberOfQueuedAndInProgressWorkflowRuns");
            }
        }
        [] => {}
        [trigger] if trigger.at("githubEvent.workflowJob").is_set() => {
            if busy.is_some() {
                faults.add(ConfigCheck::ScaleTriggers, "spec.scaleUpTriggers", "adds runners that PercentageRunnersBusy then counts again, so the pool grows too much; use one of the two");
            }
        }
        _ => faults.add(
            ConfigCheck::ScaleTriggers,
            "spec.scaleUpTriggers",
            "is ignored unless it has exactly one trigger, with githubEvent.workflowJob",
        ),
    }
    faults
}

fn steps(metric: &Json<'_>, direction: &str, faults: &mut Faults) {
    let field = |suffix| metric.get(&format!("{direction}{suffix}"));
    let mut fault = |suffix, text| {
        faults.add(
            Rule::AutoscalerConfig,
            &format!("spec.metrics[0].{direction}{suffix}"),
            text,
        );
    };
    for suffix in ["Threshold", "Factor"] {
        let text = field(suffix).text();
        if !text.is_empty() && text.parse::<f64>().is_err() {
            fault(
                suffix,
                "is not a number, so the autoscaler never scales; write it like \"0.75\"",
            );
        }
    }
    match field("Adjustment").int() {
        Some(..=-1) => fault(
            "Adjustment",
            "is negative, so the autoscaler never scales; make it positive",
        ),
        Some(1..) if !field("Factor").text().is_empty() => {
            fault(
                "Adjustment",
                "is set together with its factor, so the autoscaler never scales; keep one",
            );
        }
        _ => {}
    }
}
