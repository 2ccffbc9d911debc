//! The way of a request, from its kind to the verdict.

use crate::engine::{self, Rollout, approval};
use crate::json::{Json, Misfit};
use crate::lookup::{Cluster, Lookups};
use crate::object::{Object, Write};
use crate::registry::{Kind, SYSTEMS, System};
use crate::report::Report;
use crate::{Request, Rule, Settings, Verdict, finalizers, identity, keys};

const RESTORE_LABEL: &str = "velero.io/restore-name";

/// Judges one request. The same request, settings and lookup answers give the same verdict.
pub fn review(request: &Request<'_>, settings: &Settings, lookups: &mut dyn Lookups) -> Verdict {
    if !request.is_write() {
        return Verdict::default();
    }
    let object = |path| Object::new(request.at(path), request.at("namespace"));
    let mut review = Review {
        request,
        settings,
        old: request.is_update().then(|| object("oldObject")),
        new: object("object"),
        cluster: Cluster::new(settings, lookups),
        report: Report::new(settings),
        verdict: Verdict::default(),
    };
    let (group, name) = (
        request.at("kind.group").text(),
        request.at("kind.kind").text(),
    );
    for system in SYSTEMS {
        // A Secret can matter to several systems.
        for kind in system.kinds {
            if kind.kind == name && kind.group == group {
                review.judge(system, kind);
            }
        }
    }
    review.finish()
}

/// A request on its way. Rules read it, edit `new` and add to `report`.
pub struct Review<'r, 'a> {
    pub request: &'r Request<'a>,
    pub settings: &'r Settings,
    pub old: Option<Object<'a>>,
    pub new: Object<'a>,
    pub cluster: Cluster<'r>,
    pub report: Report<'r>,
    pub verdict: Verdict,
}

impl<'a> Review<'_, 'a> {
    pub fn write(&self) -> Write<'_, 'a> {
        Write::new(&self.old, &self.new)
    }

    /// Sets an annotation, unless the API server would then refuse the object for its size.
    pub fn annotate(&mut self, rule: Rule, key: &'a str, value: &str) -> bool {
        if self.new.annotation(key).text() == value {
            return false;
        }
        if !self.new.has_room_for(key, value) {
            let text = format!("is too full to take {key}; shorten or remove an annotation");
            self.report.warn_at(rule, "metadata.annotations", &text);
            return false;
        }
        self.new
            .set(&["metadata", "annotations", key], value.to_owned().into());
        true
    }

    /// Adds rollouts to the forecast and words them.
    pub fn announce(&mut self, rollouts: &[Rollout]) {
        if self.report.is_on(Rule::Rollout) {
            engine::word(rollouts, &mut self.report);
            self.verdict
                .forecast
                .extend(rollouts.iter().map(Rollout::entry));
        }
    }

    fn judge(&mut self, system: &System, kind: &Kind) {
        let any_side = |test: &dyn Fn(&Object<'_>) -> bool| {
            test(&self.new) || self.old.as_ref().is_some_and(test)
        };
        let is_idle = kind.needs_lookups && self.settings.lookups().is_empty();
        if is_idle || !any_side(&|object| kind.selects(object)) {
            return;
        }
        let is_terminating = any_side(&|object| object.is_terminating());
        let username = self.request.username();
        let mut controllers = system.controllers.iter();
        let is_exempt = self.settings.exempts(username)
            || controllers.any(|pattern| identity::matches(pattern, username));

        self.report.is_lenient = is_exempt;
        if !is_exempt && identity::is_person(username) {
            finalizers::guard(self, kind.finalizers);
        }
        if is_terminating {
            return;
        }

        // The stored side decides, so that an update cannot claim an owner to get by.
        let is_managed = (kind.is_managed)(self.old.as_ref().unwrap_or(&self.new));
        let is_gated = kind.gated && !is_exempt && !is_managed;
        if let Err(misfit) = self.read(kind) {
            let message = format!(
                "{} {}, so poolwarden neither checked nor changed this object",
                misfit.path, misfit.problem
            );
            self.report
                .warn(Rule::MalformedObject, &misfit.path, &message);
            if is_gated {
                approval::gate_unreadable(self, kind, &misfit);
            }
            return;
        }
        let must_be_created = self.old.is_none()
            && (self.new.label(RESTORE_LABEL).is_set() || (kind.must_be_created)(&self.new));
        self.report.is_lenient |= is_managed || must_be_created;

        (kind.mutate)(self);
        self.report
            .add_faults(Write::new(&self.old, &self.new), kind.faults);
        self.judge_pools(kind, is_managed, is_gated);
        (kind.remark)(self);
    }

    fn read(&mut self, kind: &Kind) -> Result<(), Misfit> {
        let old = match &mut self.old {
            Some(old) => old.read(kind.sections, None),
            None => Ok(()),
        };
        // A misfit that both sides have is the new object's to mend.
        let earlier = self.old.as_ref().filter(|_| old.is_ok());
        let named = |misfit: Misfit, prefix, whole| {
            let is_whole = misfit.path.is_empty();
            misfit.under(if is_whole { whole } else { prefix })
        };
        let new = self.new.read(kind.sections, earlier);
        new.map_err(|misfit| named(misfit, "", "object"))?;
        old.map_err(|misfit| named(misfit, "oldObject.", "oldObject"))
    }

    fn judge_pools(&mut self, kind: &Kind, was_managed: bool, is_gated: bool) {
        let Some(describe) = kind.pools else { return };
        let write = self.write();
        let pools = describe(write.new, write);
        let old = write
            .old
            .filter(|old| !was_managed && differs_for_pools(old, write.new));
        if let Some(old_pools) = old.map(|old| describe(old, write)) {
            let rollouts = self.by_member(kind, engine::compare(&old_pools, &pools));
            if is_gated {
                approval::gate(self, kind, &rollouts, [&old_pools, &pools]);
            }
            self.announce(&rollouts);
        }
        // When the last pool goes, its hash must not stay behind.
        let has_hash = !pools.is_empty() || self.new.annotation(keys::ROLLOUT_HASH).is_set();
        if has_hash && self.report.is_on(Rule::RolloutHash) && !(kind.is_managed)(&self.new) {
            self.stamp(engine::rollout_hash(&pools));
        }
    }

    fn stamp(&mut self, hash: String) {
        if self.annotate(Rule::RolloutHash, keys::ROLLOUT_HASH, &hash) {
            let message = format!("set {} to {hash}", keys::ROLLOUT_HASH);
            self.report
                .add(Rule::RolloutHash, "metadata.annotations", &message);
        }
        self.verdict.rollout_hash = Some(hash);
    }

    /// The same rollouts for each member pool, where the kind has such and they can be listed.
    fn by_member(&mut self, kind: &Kind, rollouts: Vec<Rollout>) -> Vec<Rollout> {
        let write = Write::new(&self.old, &self.new);
        let (Some(members), Some(old), false) = (&kind.members, write.old, rollouts.is_empty())
        else {
            return rollouts;
        };
        let listing = self.cluster.list(members.resource);
        let Some(objects) = listing.as_ref().and_then(|listing| {
            listing.in_namespace(write.new.namespace(), Rule::Rollout, &mut self.report)
        }) else {
            return rollouts;
        };
        let describe = |side| (members.describe)(side, write, &objects);
        engine::compare(&describe(old), &describe(write.new))
    }

    fn finish(self) -> Verdict {
        let mut verdict = self.verdict;
        verdict.findings = self.report.into_findings();
        if verdict.allowed() {
            verdict.mutated = self.new.mutated().map(Json::to_json);
        }
        verdict
    }
}

/// Many writes change only finalizers or owners, or nothing. Their old side need not be described.
fn differs_for_pools<'a>(old: &Object<'a>, new: &Object<'a>) -> bool {
    old.spec() != new.spec()
        || old.at("metadata.labels") != new.at("metadata.labels")
        || old.annotations() != new.annotations()
}
