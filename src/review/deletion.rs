//! What the DELETE of an object takes along, and whether it may.

use super::catalog::{self, KnownKind};
use super::dependents::Dependents;
use super::gate;
use super::pipeline::Pipeline;
use super::requester::{Requester, cleans_up};
use crate::base::keys::PROTECT;
use crate::base::text::{clip, is_go_true};
use crate::checks::context::Context;
use crate::checks::{Checks, DeletionEffects};
use crate::describe::functions::Member;
use crate::kube::request::{Request, Route};
use crate::outcome::note::Note;
use crate::outcome::rules::{Action, Rule};
use crate::rollout::loss::{self, Loss};

impl<'a> Pipeline<'a> {
    /// Both sides of the write are the stored object.
    pub fn judge_deletion(&mut self, kind: KnownKind<'a>, requester: Requester) {
        let is_routine = cleans_up(self.request.username(), kind)
            || requester.is_managed
            || self.new.is_terminating()
            || (kind.checks.is_being_moved)(&self.new);
        if is_routine {
            return;
        }
        let has_pools = !kind.description().pools.is_empty();
        if has_pools {
            self.report
                .add_all(protection(self.context(kind), "this object"));
        }
        if !has_pools || !kind.description().owns_members {
            self.keep_while_needed(kind);
            let effects = effects(self.context(kind), kind.checks);
            return self.report.add_all(effects.notes);
        }
        if let Err(error) = self.read(kind) {
            return self.give_up(kind, &error, requester);
        }
        let context = self.context(kind);
        let DeletionEffects { held, notes } = effects(context, kind.checks);
        let (mut losses, incomplete) = own_losses(context, kind.checks);
        let dependents = Dependents::of_owner(context, self.settings, kind.checks);
        if losses.is_empty() {
            losses = dependents.losses_in_place_of(context, kind.checks);
        }
        losses.iter_mut().for_each(|loss| loss.defer(held));
        let demand = requester
            .meets_gate
            .then(|| gate::of_deletion(context, &losses));
        let others = dependents.judge(context, requester.meets_gate.then_some(self.policy));

        self.report.add_all(incomplete);
        self.demand(demand.unwrap_or_default());
        self.add_for_dependents(others);
        if self.announce_deletion(losses) {
            self.report.add_all(notes);
        }
    }

    /// Whether any pool loses members. Emptying a pool first is the safe way to delete it, and
    /// deserves no warning.
    pub fn announce_deletion(&mut self, mut losses: Vec<Loss>) -> bool {
        losses.retain(|loss| loss.count != Some(0));
        self.announce(&[], &losses);
        !losses.is_empty()
    }

    /// Refuses this deletion for the same reasons as that of the object which needs this one.
    fn keep_while_needed(&mut self, kind: KnownKind<'a>) {
        let context = self.context(kind);
        let (resource, user) = match kind.checks.gate.needed_by.and_then(|find| find(context)) {
            Some(Ok(found)) => found,
            failed => return self.report.add_all(failed.and_then(Result::err)),
        };
        let Some(its_kind) = catalog::of_resource(self.settings, resource) else {
            return;
        };
        let text = catalog::restated(self.request, its_kind, [user.as_sent(), user.as_sent()]);
        let Ok(request) = Request::parse(&text) else {
            return;
        };
        let request = request.by_route(Route::NeededObject);
        let verdict = super::review_object(&request, self.settings, self.cluster);
        let needs = format!(
            "{} \"{}\" needs this {}, and has to stay",
            resource.kind(),
            clip(user.name(), 70),
            kind.description().kind
        );
        for mut finding in verdict.findings {
            if finding.action == Action::Deny {
                let reason = std::mem::replace(&mut finding.message, needs.clone());
                finding.help.insert(0, reason);
                self.report.add_finding(finding);
            }
        }
    }
}

/// Rule `protected`. `subject` names the context's object.
pub fn protection(context: Context<'_>, subject: &str) -> Option<Note> {
    let is_protected = is_go_true(context.write.new.annotation(PROTECT).text().trim());
    is_protected.then(|| {
        let message = format!(
            "{subject} has {PROTECT}=true; if it is meant to go, run this and delete again:"
        );
        let command = context.annotate_command(&format!("{PROTECT}-"));
        Note::new(Rule::Protected, "metadata.annotations", message).with_help([command])
    })
}

fn effects(context: Context<'_>, checks: &Checks) -> DeletionEffects {
    let effects = checks.deletion.map(|check| check(context));
    effects.unwrap_or_default()
}

/// With a note if the members could not be listed.
fn own_losses(context: Context<'_>, checks: &Checks) -> (Vec<Loss>, Option<Note>) {
    let Context { write, kind, .. } = context;
    let (listed, incomplete) = match (checks.members)(context) {
        Some(Err(note)) => (Vec::new(), Some(note)),
        listed => (listed.and_then(Result::ok).unwrap_or_default(), None),
    };
    let members = Vec::from_iter(listed.iter().map(Member::new));
    // An object without members can still have pools that no other object shows.
    let pools = if members.is_empty() {
        kind.pools(write.new, write)
    } else {
        kind.member_pools(write.new, write, &members)
    };
    let control_planes = checks.gate.all_control_planes(write.new);
    let losses = loss::deletion(&pools, context.request, &control_planes);
    (losses, incomplete)
}
