//! What a write or a deletion does that the inputs of the pools do not show.

use super::TEMPLATE_HASH;
use crate::checks::context::Context;
use crate::checks::mistakes::writes_any;
use crate::checks::{Consequences, DeletionEffects, references};
use crate::kube::object::WriteSides;
use crate::kube::resource::Resource;
use crate::outcome::config_checks::ConfigCheck;
use crate::outcome::note::Note;
use crate::outcome::rules::Rule;
use crate::systems::arc_pod::arc_decoded;

pub fn of_credentials(context: Context<'_>) -> Consequences {
    secret_at(context, "spec.githubAPICredentialsFrom.secretRef.name")
}

pub fn of_template_credentials(context: Context<'_>) -> Consequences {
    secret_at(
        context,
        "spec.template.spec.githubAPICredentialsFrom.secretRef.name",
    )
}

fn secret_at(context: Context<'_>, path: &str) -> Consequences {
    Consequences::from_iter(references::check(context, Resource::Secrets, path, |_| {
        None
    }))
}

pub fn of_replica_set(context: Context<'_>) -> Consequences {
    let write = context.write;
    if write.any(|side| !context.kind.is_managed(side)) {
        return of_template_credentials(context);
    }
    let text = if write.new.label(TEMPLATE_HASH).is_set() {
        "of an owned replica set reaches only later runners, and running ones keep the old value; edit its RunnerDeployment instead"
    } else {
        "of an owned replica set without the label runner-template-hash replaces its runners, without draining; edit its RunnerDeployment instead"
    };
    Consequences::from_iter(if_changed(write, "spec.template", text))
}

pub fn of_runner(context: Context<'_>) -> Consequences {
    let is_owned = context.kind.is_managed(context.write.new);
    let mut consequences = if is_owned {
        Consequences::default()
    } else {
        of_credentials(context)
    };
    consequences.notes.extend(if_changed(context.write, "spec", "of a Runner is read only once, so its running pod keeps the old value; re-create the Runner to apply it"));
    consequences
}

pub fn of_autoscaler(context: Context<'_>) -> Consequences {
    const PATH: &str = "spec.maxReplicas";
    let [old, new] = [context.write.stored(), context.write.new].map(|it| it.at(PATH).int());
    let mut consequences = of_credentials(context);
    if new == Some(0) && old != new {
        let text = "is 0 now, so the pool loses every runner and takes no more jobs; keep it above 0, unless the pool is meant to stop";
        consequences
            .notes
            .push(Note::at(Rule::ScaleToZero, PATH, text).warning());
    }
    consequences.notes.extend(target_of_other_kind(context));
    consequences
}

/// A target that is merely missing gets no note, because it can come with the same apply.
fn target_of_other_kind(context: Context<'_>) -> Option<Note> {
    const PATH: &str = "spec.scaleTargetRef";
    if !writes_any(context.write, &[PATH]) {
        return None;
    }
    let target = context.write.new.at(PATH);
    let (named, other) = match target.get("kind").text() {
        "RunnerSet" => (Resource::RunnerSets, Resource::RunnerDeployments),
        _ => (Resource::RunnerDeployments, Resource::RunnerSets),
    };
    let query = context.neighbours().having("metadata.name", target.name());
    for (resource, must_be_absent) in [(named, true), (other, false)] {
        match context.list(resource, &query, ConfigCheck::ReferenceKind)? {
            Ok(pools) if pools.is_empty() == must_be_absent => {}
            listed => return listed.err(),
        }
    }
    let (named, other) = (named.kind(), other.kind());
    let text = format!(
        "means a {named}, but only a {other} has that name, so nothing is scaled; set kind to {other}"
    );
    Some(Note::at(ConfigCheck::ReferenceKind, PATH, &text))
}

pub fn of_deleted_pool(context: Context<'_>) -> DeletionEffects {
    let message =
        "a deletion does not wait for running jobs; to let them finish, scale the pool to 0 first";
    let note =
        (!context.request.orphans_dependents()).then(|| Note::new(Rule::Rollout, "", message));
    note.into_iter().collect()
}

fn if_changed(write: WriteSides<'_>, path: &str, text: &str) -> Option<Note> {
    let differs = || arc_decoded(write.stored().at(path)) != arc_decoded(write.new.at(path));
    (write.changes(path) && differs()).then(|| Note::at(Rule::Rollout, path, text))
}
