//! ARC's scale sets: idle runners go at once, and a busy one goes when its job ends.

use std::rc::Rc;

use poolwarden::Effect;

use crate::estimate::fleet::{Gap, Key};
use crate::estimate::group::{Answer, Group, Member, Pace, Question};
use crate::estimate::object::{Kind, Object, is_copied};

const SCALE_SET: Kind = Kind {
    group: "actions.github.com",
    name: "AutoscalingRunnerSet",
    plural: "autoscalingrunnersets",
    versions: &["v1alpha1"],
    fields: &[],
};

const RUNNER_SET: Kind = Kind {
    name: "EphemeralRunnerSet",
    plural: "ephemeralrunnersets",
    fields: &["spec.ephemeralRunnerSpec.spec"],
    ..SCALE_SET
};

const RUNNER: Kind = Kind {
    name: "EphemeralRunner",
    plural: "ephemeralrunners",
    fields: &[
        "spec.spec",
        "status.jobId",
        "status.jobRequestId",
        "status.message",
        "status.phase",
    ],
    ..SCALE_SET
};

pub(crate) fn answer(question: Question<'_>) -> Option<Answer> {
    let object = question.object;
    // A listener is one pod that holds no job, so its restart is no part of a plan.
    let is_listener = object.group == SCALE_SET.group && question.pool == "listener"
        || object.group.is_empty() && question.pool.ends_with("/listener");
    if is_listener {
        return question.edit.map(|_| Ok(Vec::new()));
    }
    if object.is_a(&SCALE_SET) {
        return Some(group(question, object).map(|group| vec![group]));
    }
    // The forecast calls the pools that use a Secret or a ConfigMap `set/runners`.
    let name = question.pool.strip_suffix("/runners")?;
    let of_user = || {
        let sets = question.fleet.list(&SCALE_SET, &object.namespace)?;
        let set = sets.get(&object.namespace, name);
        set.iter().map(|set| group(question, set)).collect()
    };
    object.group.is_empty().then(of_user)
}

fn group(question: Question<'_>, scale_set: &Object) -> Result<Group, Gap> {
    let Object {
        namespace, name, ..
    } = scale_set;
    let runners = question.fleet.list(&RUNNER, namespace);
    let sets = question.fleet.list_if_any(&RUNNER_SET, namespace)?;
    let mut sets = sets.find(namespace, Key::Owner(SCALE_SET.name), name);
    sets.sort_by_key(|set| set.created);
    // A dump of a scale set at rest has its EphemeralRunnerSet and no runner.
    let runners = match runners {
        Err(gap)
            if gap.is_absent && !sets.is_empty() && scale_set.at("status.currentRunners") == 0 =>
        {
            Rc::default()
        }
        runners => runners?,
    };
    let of_set = |set: &Rc<Object>| runners.find(namespace, Key::Owner(RUNNER_SET.name), &set.name);
    let found = match sets.is_empty() {
        true => runners.find(
            namespace,
            Key::Label("actions.github.com/scale-set-name"),
            name,
        ),
        false => sets.iter().flat_map(of_set).collect(),
    };

    // Up to 0.14 each change makes a new set. From 0.15 on, the one set gets the new template.
    let newest = sets.last();
    let template = newest.map(|set| set.at("spec.ephemeralRunnerSpec.spec"));
    let is_outdated = |runner: &Object| {
        newest.is_some_and(|set| runner.owner(RUNNER_SET.name) != Some(&set.name))
            || template.is_some_and(|template| !is_copied(template, runner.at("spec.spec")))
    };
    let member = |runner: &Rc<Object>| Member {
        goes: question.reach(is_outdated(runner)),
        outdated_since: newest
            .filter(|_| sets.len() > 1)
            .and_then(|set| set.created),
        is_busy: !runner.text("status.jobId").is_empty()
            || runner.at("status.jobRequestId").as_u64() > Some(0),
        waits_for: runner.at("status.message").as_str().map(str::to_owned),
        ..Member::new(
            runner,
            "",
            !matches!(runner.text("status.phase"), "Pending" | "Failed"),
        )
    };
    let mut group = Group::new(scale_set.reference(), "runners", "runner");
    group.members = found.iter().map(member).collect();
    group.pace = Pace::unlimited("idle runners go at once, and busy ones when their job ends");
    let is_behind =
        template.is_some_and(|copy| !is_copied(scale_set.at("spec.template.spec"), copy));
    group.unseen = (scale_set.is_ahead_of_controller() || is_behind).then(|| scale_set.reference());

    if question.has_effect(Effect::Remove) && !question.is_deletion() {
        group.shrink_to(scale_set.at("spec.maxRunners").as_u64().unwrap_or(0));
    }
    Ok(group)
}
