//! Edits and deletions of the Secrets and ConfigMaps that runner sets name.

use super::delivery::{self, Delivery};
use super::rotation::delivery_for;
use super::secrets;
use crate::base::text::quoted_list;
use crate::checks::context::Context;
use crate::checks::credentials::{self, TRACKED};
use crate::checks::{Consequences, DeletionEffects, references};
use crate::describe::functions::Member;
use crate::kube::object::Object;
use crate::kube::resource::Resource;
use crate::outcome::note::Note;
use crate::outcome::rules::Rule;

const RULE: Rule = Rule::CredentialsChanged;
const PROTECTION: &str = "actions.github.com/cleanup-protection";

/// Whether a set names the object of this name.
type Uses = fn(&Object<'_>, &str) -> bool;

fn uses_secret(set: &Object<'_>, name: &str) -> bool {
    secrets::paths(set).any(|path| set.at(path).text() == name)
}

fn uses_certificate(set: &Object<'_>, name: &str) -> bool {
    let reference = set.at("spec.githubServerTLS.certificateFrom.configMapKeyRef");
    reference.name() == name
}

pub fn of_secret(context: Context<'_>) -> Consequences {
    let mut consequences = of_content(context, uses_secret);
    consequences.notes.extend(credentials::blindness(context));
    consequences
}

pub fn of_certificate(context: Context<'_>) -> Consequences {
    of_content(context, uses_certificate)
}

pub fn of_deleted_secret(context: Context<'_>) -> DeletionEffects {
    of_deletion(context, uses_secret)
}

pub fn of_deleted_certificate(context: Context<'_>) -> DeletionEffects {
    of_deletion(context, uses_certificate)
}

fn of_deletion(context: Context<'_>, uses: Uses) -> DeletionEffects {
    let deleted = context.write.new;
    // The chart's finalizer keeps the object until its set is gone.
    if deleted.finalizers().holds(PROTECTION) {
        return DeletionEffects::default();
    }
    // A set that is being deleted still has to deregister at GitHub.
    let query = (context.neighbours().mentioning(deleted.name())).with_terminating();
    let sets = context.list_if_served(
        Resource::AutoscalingRunnerSets,
        &query,
        Rule::MissingReference,
    );
    references::still_in_use(
        sets,
        Resource::AutoscalingRunnerSets,
        &|set| uses(set, deleted.name()),
        "without it no runner can register, and the deletion of a set never ends; create it again, or delete the sets first and wait until they are gone",
    )
}

/// Says who uses an edited or re-created object, and how to get its content to them.
fn of_content(context: Context<'_>, uses: Uses) -> Consequences {
    let (edited, is_created) = (context.write.new, context.write.old.is_none());
    let consents = TRACKED.is_on(edited) && context.cluster.allows(Resource::Secrets);
    if !(credentials::is_edited(context.write, None)
        || (is_created && consents && is_secret(context)))
    {
        return Consequences::default();
    }
    let mut sets = match context.list_if_served(
        Resource::AutoscalingRunnerSets,
        &context.neighbours().mentioning(edited.name()),
        RULE,
    ) {
        Some(Ok(sets)) => sets,
        unknown => return Consequences::from_iter(unknown.and_then(Result::err)),
    };
    sets.retain(|set| uses(set, edited.name()));

    let note = refusal(context, &sets).or_else(|| {
        let delivery = |set| (set, delivery_for(set, edited.name(), consents));
        let mut stale: Vec<_> = sets.iter().map(delivery).collect();
        // Only a baseline shows that a new Secret had a predecessor.
        stale.retain(|(_, delivery)| !is_created || *delivery != Delivery::DeleteListener);
        rotation(&stale, edited.name(), is_created)
    });
    let users: Vec<_> = sets.iter().map(Member::new).collect();
    Consequences {
        notes: Vec::from_iter(note),
        rollouts: credentials::rollouts_of_users(context, &users),
    }
}

fn is_secret(context: Context<'_>) -> bool {
    *context.kind.description.kind == *Resource::Secrets.kind()
}

/// A listener must not be restarted onto credentials that ARC refuses, so no command is offered.
fn refusal(context: Context<'_>, sets: &[Object<'_>]) -> Option<Note> {
    let secret = context.write.new;
    let logs_in = |set: &&Object<'_>| secrets::github_secret(set) == Some(secret.name());
    let names: Vec<_> = sets.iter().filter(logs_in).map(Object::name).collect();
    let flaw =
        secrets::github_secret_flaw(secret).filter(|_| is_secret(context) && !names.is_empty())?;
    let note = Note::new(
        Rule::CredentialsInvalid,
        "data",
        format!("this Secret {flaw}"),
    );
    let help = format!(
        "until it is mended, ARC can start no runner for {}; leave the listener running, since a new one would fail",
        set_list(&names)
    );
    Some(note.with_help([help]).warning())
}

fn rotation(sets: &[(&Object<'_>, Delivery)], secret: &str, is_recreated: bool) -> Option<Note> {
    let names: Vec<_> = sets.iter().map(|(set, _)| set.name()).collect();
    let keep = match names.len() {
        0 => return None,
        1 => "uses this, and its listener keeps",
        _ => "use this, and their listeners keep",
    };
    let users = set_list(&names);
    let message = format!("{users} {keep} the old content; to complete the rotation, run:");
    Some(Note::new(RULE, "data", message).with_help(delivery::help(sets, secret, is_recreated)))
}

fn set_list(names: &[&str]) -> String {
    let plural = if names.len() == 1 { "" } else { "s" };
    format!("AutoscalingRunnerSet{plural} {}", quoted_list(names))
}
