//! What the DELETE of an object takes along, and whether it may.

use super::gate::{self, Demand};
use crate::base::keys::PROTECT;
use crate::base::text::is_go_true;
use crate::checks::context::Context;
use crate::checks::{Checks, DeletionEffects};
use crate::describe::functions::Member;
use crate::outcome::forecast::Certainty;
use crate::outcome::note::Note;
use crate::outcome::rules::Rule;
use crate::rollout::loss::{self, Loss};

/// Rule `protected`.
pub fn protection(context: Context<'_>) -> Option<Note> {
    let is_protected = is_go_true(context.write.new.annotation(PROTECT).text().trim());
    is_protected.then(|| {
        let message = format!(
            "this object has {PROTECT}=true; if it is meant to go, run this and delete again:"
        );
        let command = context.annotate_command(&format!("{PROTECT}-"));
        Note::new(Rule::Protected, "metadata.annotations", message).with_help([command])
    })
}

pub fn effects(context: Context<'_>, checks: &Checks) -> DeletionEffects {
    let effects = checks.deletion.map(|check| check(context));
    effects.unwrap_or_default()
}

pub struct Deletion {
    pub losses: Vec<Loss>,
    /// What the system adds about the way in which the members go.
    pub notes: Vec<Note>,
    /// Why the members could not be listed.
    pub incomplete: Option<Note>,
    pub demand: Demand,
}

impl Deletion {
    /// Both sides of the context's write are the stored object.
    pub fn of(context: Context<'_>, checks: &Checks, is_gated: bool) -> Self {
        let Context { write, kind, .. } = context;
        let certainty = if context.request.orphans_dependents() {
            Certainty::May
        } else {
            Certainty::Will
        };
        let (listed, incomplete) = match (checks.members)(context) {
            Some(Err(note)) => (None, Some(note)),
            listed => (listed.and_then(Result::ok), None),
        };
        let members = listed
            .as_ref()
            .map(|objects| Vec::from_iter(objects.iter().map(Member::new)));
        // An object without members can still have pools that no other object shows.
        let pools = match members.as_deref() {
            Some(members @ [_, ..]) => kind.member_pools(write.new, write, members),
            _ => kind.pools(write.new, write),
        };
        let DeletionEffects { held, mut notes } = effects(context, checks);
        let mut losses = loss::deletion(&pools, certainty, held);
        let demand = is_gated.then(|| gate::of_deletion(context, &losses));
        // Emptying a pool first is the safe way to delete it, and deserves no warning.
        losses.retain(|loss| loss.count != Some(0));
        if losses.is_empty() {
            notes.clear();
        }
        Deletion {
            demand: demand.unwrap_or_default(),
            losses,
            notes,
            incomplete,
        }
    }
}
