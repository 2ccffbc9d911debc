//! The objects with pools that are deleted along with their owner or their namespace.
//!
//! Controllers delete those, and are never refused. So this is the only chance to judge them.

use super::catalog::{self, KnownKind};
use super::deletion::protection;
use super::gate::{self, Demand};
use crate::base::text::clip;
use crate::checks::Checks;
use crate::checks::context::Context;
use crate::checks::gate::CONTROL_PLANE;
use crate::kube::object::{Object, WriteSides};
use crate::outcome::note::Note;
use crate::outcome::policy::Policy;
use crate::outcome::rules::Rule;
use crate::rollout::loss::{self, Loss};
use crate::settings::Settings;

#[derive(Default)]
pub struct Dependents {
    /// Each object falls under the scope of its own labels.
    groups: Vec<Group>,
    /// Why some could not be listed.
    incomplete: Vec<Note>,
    /// Whether there may be others.
    is_partial: bool,
}

struct Group {
    policy: Policy,
    losses: Vec<Loss>,
    /// Those of objects that have the token for their own deletion.
    approved: Vec<Loss>,
    protections: Vec<Note>,
}

/// What each group's policy says about the deletion.
pub struct Judgement {
    pub demands: Vec<(Policy, Demand)>,
    pub incomplete: Vec<Note>,
}

impl Dependents {
    pub fn of_owner(owner: Context<'_>, settings: &Settings, checks: &Checks) -> Self {
        let mut dependents = Dependents::default();
        for link in checks.gate.dependents {
            let name = owner.write.new.at(link.in_owner).text();
            let kind = catalog::of_resource(settings, link.resource);
            let Some(kind) = kind.filter(|_| !name.is_empty()) else {
                continue;
            };
            let query = owner.neighbours().having(link.in_dependent, name);
            match owner.list_if_served(link.resource, &query, Rule::Rollout) {
                Some(Ok(objects)) => {
                    for object in objects {
                        dependents.add(owner, settings, (kind, object), true);
                    }
                }
                unknown => {
                    dependents.is_partial = true;
                    let note = unknown.and_then(Result::err);
                    dependents.incomplete.extend(note.map(Note::said_once));
                }
            }
        }
        dependents
    }

    /// An object whose members are counted with its own dependents can still be protected.
    pub fn add<'a>(
        &mut self,
        owner: Context<'a>,
        settings: &Settings,
        (kind, mut object): (KnownKind<'a>, Object<'a>),
        counts_members: bool,
    ) {
        if kind.described.is_managed(&object) || (kind.checks.is_being_moved)(&object) {
            return;
        }
        let is_read = kind.described.read(&mut object, None).is_ok();
        let policy = settings.policy_for(&object);
        let context = Context {
            write: WriteSides {
                old: Some(&object),
                new: &object,
            },
            policy: &policy,
            kind: kind.described,
            ..owner
        };
        let losses = match (counts_members, is_read) {
            (false, _) => Vec::new(),
            (true, true) => losses_of(context, kind.checks),
            (true, false) => vec![Loss::of_deleted(object.name(), None, owner.request)],
        };
        let subject = format!(
            "it would take along {} \"{}\", which",
            kind.description().kind,
            clip(object.name(), 70)
        );
        let is_free = !kind.description().is_gated || gate::admits_deletion(context);
        self.with_group(&policy, |group| {
            group.protections.extend(protection(context, &subject));
            let list = if is_free {
                &mut group.approved
            } else {
                &mut group.losses
            };
            list.extend(losses);
        });
    }

    /// Stands for the objects of a kind that could not be listed.
    pub fn add_unknown(&mut self, policy: &Policy, loss: Loss, note: Note) {
        self.incomplete.push(note);
        if policy.holds_changes() {
            self.with_group(policy, |group| group.losses.push(loss));
        }
    }

    fn with_group(&mut self, policy: &Policy, add: impl FnOnce(&mut Group)) {
        if self.groups.iter().all(|group| group.policy != *policy) {
            self.groups.push(Group {
                policy: policy.clone(),
                losses: Vec::new(),
                approved: Vec::new(),
                protections: Vec::new(),
            });
        }
        if let Some(group) = self.groups.iter_mut().find(|it| it.policy == *policy) {
            add(group);
        }
    }

    pub fn losses(&self) -> Vec<Loss> {
        let groups = self.groups.iter();
        let losses = groups.flat_map(|group| group.losses.iter().chain(&group.approved));
        losses.cloned().collect()
    }

    /// For an owner without pools of its own. Its status stands in for what was not listed.
    pub fn losses_in_place_of(&self, owner: Context<'_>, checks: &Checks) -> Vec<Loss> {
        let mut listed = self.losses();
        // The status counts all workers, the listed ones too.
        listed.retain(|loss| loss.is_control_plane || !self.is_partial);
        let mut rest = losses_in_status(owner, checks);
        rest.retain(|loss| {
            let is_listed = |other: &Loss| other.is_control_plane == loss.is_control_plane;
            let may_exist = self.is_partial || loss.is_control_plane || loss.count.is_some();
            may_exist && !listed.iter().any(is_listed)
        });
        listed.extend(rest);
        listed
    }

    /// The gate has judged all losses under the policy `settled` already.
    pub fn judge(self, owner: Context<'_>, settled: Option<&Policy>) -> Judgement {
        let demand = |group: Group| {
            let policy = &group.policy;
            let mut demand = if settled == Some(policy) {
                Demand::default()
            } else {
                gate::of_deletion(Context { policy, ..owner }, &group.losses)
            };
            demand.notes.extend(group.protections);
            (group.policy, demand)
        };
        Judgement {
            demands: self.groups.into_iter().map(demand).collect(),
            incomplete: self.incomplete,
        }
    }
}

/// Each named after its object.
fn losses_of(context: Context<'_>, checks: &Checks) -> Vec<Loss> {
    let object = context.write.new;
    let pools = context.kind.pools(object, context.write);
    let mut losses = if pools.is_empty() {
        losses_in_status(context, checks)
    } else {
        let control_planes = checks.gate.all_control_planes(object);
        loss::deletion(&pools, context.request, &control_planes)
    };
    let is_single =
        context.kind.description.pools.len() == 1 && pools.iter().all(|pool| pool.path.is_none());
    for loss in &mut losses {
        loss.pool = if is_single {
            object.name().to_owned()
        } else {
            format!("{}/{}", object.name(), loss.pool)
        };
        loss.cause = format!("its {} is deleted too", context.kind.description.kind);
    }
    losses
}

fn losses_in_status(context: Context<'_>, checks: &Checks) -> Vec<Loss> {
    let loss = |(pool, count)| {
        let mut loss = Loss::of_deleted(pool, count, context.request);
        loss.is_control_plane = pool == CONTROL_PLANE;
        loss
    };
    let pools = (checks.gate.pools_in_status)(context.write.new);
    pools.into_iter().map(loss).collect()
}
