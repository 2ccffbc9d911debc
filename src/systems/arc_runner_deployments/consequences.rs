//! New references to credentials, and edits that no running runner gets.

use super::TEMPLATE_HASH;
use crate::checks::context::Context;
use crate::checks::{Consequences, references};
use crate::kube::object::WriteSides;
use crate::kube::resource::Resource;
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

fn if_changed(write: WriteSides<'_>, path: &str, text: &str) -> Option<Note> {
    let differs = || arc_decoded(write.stored().at(path)) != arc_decoded(write.new.at(path));
    (write.changes(path) && differs()).then(|| Note::at(Rule::Rollout, path, text))
}
