//! ARC's RunnerDeployments: a new set starts at full size, and then the old runners go.

use std::rc::Rc;

use poolwarden::Effect;

use crate::estimate::fleet::{Gap, Key};
use crate::estimate::group::{Answer, Group, Member, Pace, Question};
use crate::estimate::object::{Kind, Object, is_copied};

const DEPLOYMENT: Kind = Kind {
    group: "actions.summerwind.dev",
    name: "RunnerDeployment",
    plural: "runnerdeployments",
    versions: &["v1alpha1"],
    fields: &[],
};

const REPLICA_SET: Kind = Kind {
    name: "RunnerReplicaSet",
    plural: "runnerreplicasets",
    fields: &["spec.template.spec"],
    ..DEPLOYMENT
};

const RUNNER: Kind = Kind {
    name: "Runner",
    plural: "runners",
    fields: &["status.phase", "status.workflow.runID"],
    ..DEPLOYMENT
};

pub(super) fn answer(question: Question<'_>) -> Option<Answer> {
    let is_deployment = question.object.is_a(&DEPLOYMENT);
    is_deployment.then(|| Ok(vec![group(question)?]))
}

fn group(question: Question<'_>) -> Result<Group, Gap> {
    let deployment = question.object;
    let Object {
        namespace, name, ..
    } = deployment;
    let sets = question.fleet.list_if_any(&REPLICA_SET, namespace)?;
    let sets = sets.find(namespace, Key::Owner(DEPLOYMENT.name), name);
    let newest = sets.iter().max_by_key(|set| set.created);
    let runners = question.fleet.list(&RUNNER, namespace)?;
    let runners = runners.find(namespace, Key::Label("runner-deployment-name"), name);
    if runners.is_empty() && newest.is_none() {
        let what = format!("the Runners of {}", deployment.reference());
        return Err(Gap::absent(what, "none of them is in sight"));
    }
    let member = |runner: &Rc<Object>| Member {
        goes: question
            .reach(newest.is_some_and(|set| runner.owner(REPLICA_SET.name) != Some(&set.name))),
        outdated_since: newest.and_then(|set| set.created),
        is_busy: !runner.at("status.workflow.runID").is_null(),
        ..Member::new(runner, "", runner.text("status.phase") != "Pending")
    };
    let mut group = Group::new(deployment.reference(), "runners", "runner");
    group.members = runners.iter().map(member).collect();
    group.pace = Pace::unlimited("all go once the new runners are ready, each after its job");
    // Only with the controller's --runner-status-update-hook does a Runner tell of its job.
    let tells_of_jobs = |runner: &Rc<Object>| runner.text("status.phase") == "Idle";
    if question.edit.is_some()
        && !runners.iter().any(tells_of_jobs)
        && !group.members.iter().any(|it| it.is_busy)
    {
        let what = format!("the jobs of {}", deployment.reference());
        group.gaps.push(Gap::absent(
            what,
            "its Runners do not tell whether they are busy",
        ));
    }
    let template = deployment.at("spec.template.spec");
    let is_behind = newest.is_some_and(|set| !is_copied(template, set.at("spec.template.spec")));
    group.unseen = is_behind.then(|| deployment.reference());

    if question.has_effect(Effect::Remove) && !question.is_deletion() {
        group.shrink_to(deployment.at("spec.replicas").as_u64().unwrap_or(1));
    }
    Ok(group)
}
