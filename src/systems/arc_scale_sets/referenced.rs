//! Edits of the Secrets and ConfigMaps that runner sets name.

use super::rotation::{TRACKING, delivery_help};
use super::secrets;
use crate::checks::Consequences;
use crate::checks::context::Context;
use crate::checks::credentials::{self, TRACKED};
use crate::describe::functions::Member;
use crate::kube::object::Object;
use crate::kube::resource::Resource;
use crate::outcome::note::Note;
use crate::outcome::rules::Rule;

const RULE: Rule = Rule::CredentialsChanged;

pub fn of_secret(context: Context<'_>) -> Consequences {
    let mut consequences = of_content(context, |set, name| {
        secrets::paths(set).any(|path| set.at(path).text() == name)
    });
    consequences.notes.extend(credentials::blindness(context));
    consequences
}

pub fn of_certificate(context: Context<'_>) -> Consequences {
    of_content(context, |set, name| {
        set.at("spec.githubServerTLS.certificateFrom.configMapKeyRef")
            .name()
            == name
    })
}

/// Says who uses an edited object, and how to get its content to them.
fn of_content(context: Context<'_>, uses: fn(&Object<'_>, &str) -> bool) -> Consequences {
    if !credentials::is_edited(context.write, None) {
        return Consequences::default();
    }
    let edited = context.write.new;
    let mut sets = match context.list_if_served(
        Resource::AutoscalingRunnerSets,
        &context.neighbours(),
        RULE,
    ) {
        Some(Ok(sets)) => sets,
        unknown => return Consequences::from_iter(unknown.and_then(Result::err)),
    };
    sets.retain(|set| uses(set, edited.name()));

    let consents = TRACKED.is_on(edited) && context.cluster.allows(Resource::Secrets);
    let note = |set: &Object<'_>| {
        let is_tracked = consents && TRACKING.has_baseline(set, edited.name());
        let message = format!(
            "AutoscalingRunnerSet \"{}\" uses this, and its listener keeps the old content; to complete the rotation, run:",
            set.name()
        );
        Note::new(RULE, "data", message).with_help(delivery_help(set, edited.name(), is_tracked))
    };
    let users: Vec<_> = sets.iter().map(Member::new).collect();
    Consequences {
        notes: sets.iter().map(note).collect(),
        rollouts: credentials::rollouts_of_users(context, &users),
    }
}
