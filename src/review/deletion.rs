//! What the DELETE of an object takes along, and whether it may.

use super::gate::{self, Demand};
use crate::base::keys::PROTECT;
use crate::base::text::is_go_true;
use crate::checks::Checks;
use crate::checks::context::Context;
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

pub struct Deletion {
    pub losses: Vec<Loss>,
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
        let losses = loss::deletion(&pools, certainty);
        Deletion {
            demand: if is_gated {
                gate::of_deletion(context, &losses)
            } else {
                Demand::default()
            },
            losses,
            incomplete,
        }
    }
}
