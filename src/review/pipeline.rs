//! The steps of a review, in their order. The pipeline owns the object and the findings.

use std::collections::BTreeSet;

use super::catalog::KnownKind;
use super::dependents::Judgement;
use super::edits;
use super::forecast::Forecast;
use super::gate::{self, Demand, approvals};
use super::report::Report;
use super::requester::Requester;
use crate::base::keys::{OPERATIONS, ROLLOUT_HASH};
use crate::checks::context::Context;
use crate::checks::faults::fault_notes;
use crate::checks::{Proposal, finalizers, pod_defaults};
use crate::describe::format::model::Description;
use crate::json::Json;
use crate::json::shape::ShapeError;
use crate::kube::cluster::Cluster;
use crate::kube::identity;
use crate::kube::object::{Object, WriteSides};
use crate::kube::request::Request;
use crate::outcome::note::Note;
use crate::outcome::policy::Policy;
use crate::outcome::rules::Rule;
use crate::outcome::verdict::Verdict;
use crate::rollout::compare::Rollout;
use crate::rollout::loss::Loss;
use crate::rollout::wording::forecast_notes;
use crate::settings::Settings;

pub struct Pipeline<'a> {
    pub request: &'a Request<'a>,
    pub settings: &'a Settings,
    pub policy: &'a Policy,
    pub cluster: &'a Cluster<'a>,
    old: Option<Object<'a>>,
    pub new: Object<'a>,
    pub report: Report<'a>,
    verdict: Verdict,
}

/// The old and the new object. A DELETE brings no object, so both of its sides are the stored one.
pub fn sides<'a>(request: &'a Request<'a>, kind: &Description) -> (Option<Object<'a>>, Object<'a>) {
    let side = |key| {
        let mut object = request.object(key);
        if kind.is_cluster_scoped {
            object.drop_namespace();
        }
        object
    };
    let old = (request.is_update() || request.is_delete()).then(|| side("oldObject"));
    let new = side(if request.is_delete() {
        "oldObject"
    } else {
        "object"
    });
    (old, new)
}

impl<'a> Pipeline<'a> {
    pub fn new(
        request: &'a Request<'a>,
        (settings, policy): (&'a Settings, &'a Policy),
        cluster: &'a Cluster<'a>,
        (old, new): (Option<Object<'a>>, Object<'a>),
    ) -> Self {
        Pipeline {
            request,
            settings,
            policy,
            cluster,
            old,
            new,
            report: Report::new(policy),
            verdict: Verdict::default(),
        }
    }

    pub fn judge(&mut self, kind: KnownKind<'a>) {
        let is_idle = kind.needs_lookups && self.policy.lookups.is_empty();
        if is_idle || !self.write().any(|side| kind.selects(side)) {
            return;
        }
        let requester = Requester::of(self.context(kind), kind);
        self.report.is_lenient = requester.is_exempt;
        if self.request.is_delete() {
            self.judge_deletion(kind, requester);
        } else {
            self.judge_write(kind, requester);
        }
        if self.old.is_some() && self.report.denies() {
            self.report
                .add_to_denial((kind.checks.recovery_steps)(self.context(kind)));
        }
    }

    fn judge_write(&mut self, kind: KnownKind<'a>, requester: Requester) {
        self.guard_finalizers(kind, requester);
        if self.write().any(Object::is_terminating) {
            return;
        }
        let read = self.read(kind);
        if kind.description().is_gated && !requester.is_managed {
            self.apply(
                kind,
                approvals::keep_record(self.context(kind), requester.is_exempt),
            );
        }
        if let Err(error) = read {
            return self.give_up(kind, &error, requester);
        }
        self.report.is_lenient |= requester.is_managed || self.must_be_created(kind);

        for step in kind.checks.edits {
            self.apply(kind, step(self.context(kind)));
        }
        self.apply_house_rules(kind, requester);
        let mut faults = fault_notes(self.write(), kind.checks.faults);
        faults.retain(|note| !finalizers::is_vouched_for(note, self.policy));
        self.report.add_all(faults);
        self.judge_pools(kind, requester);
        let consequences = (kind.checks.consequences)(self.context(kind));
        self.report.add_all(consequences.notes);
        self.announce(&consequences.rollouts, &[]);
    }

    fn guard_finalizers(&mut self, kind: KnownKind<'a>, requester: Requester) {
        let is_person = identity::is_person(self.request.username());
        if requester.is_exempt || !is_person || (kind.checks.is_being_moved)(self.write().stored())
        {
            return;
        }
        let own = &kind.description().finalizers;
        let names = self
            .policy
            .house_finalizers()
            .filter(|_| kind.labels.is_empty());
        let of_house = finalizers::of_settings(
            names.filter(|name| own.iter().all(|own| *own.name != ***name)),
        );
        for guarded in [&**own, &of_house] {
            self.report
                .add_all(finalizers::removals(self.write(), guarded));
        }
    }

    /// What a controller makes is left as it made it, or the two would fight.
    fn apply_house_rules(&mut self, kind: KnownKind<'a>, requester: Requester) {
        let is_controllers =
            requester.is_managed || (requester.is_controller && self.old.is_none());
        if is_controllers || kind.description().pools.is_empty() {
            return;
        }
        let required = finalizers::of_settings(self.policy.required_finalizers.iter());
        self.apply(kind, finalizers::require(self.context(kind), &required));
        self.apply(kind, pod_defaults::proposals(self.context(kind)));
    }

    pub fn finish(self) -> Verdict {
        let mut verdict = self.verdict;
        verdict.findings = self.report.into_findings();
        if !verdict.allowed() {
            verdict.passage = None;
        }
        // Kubewarden refuses a write that a policy which is not registered as mutating changes.
        if verdict.allowed() && !self.policy.is_gate {
            verdict.mutated = self.new.mutated().map(Json::to_json);
        }
        verdict
    }

    fn write(&self) -> WriteSides<'_> {
        WriteSides {
            old: self.old.as_ref(),
            new: &self.new,
        }
    }

    pub fn context(&self, kind: KnownKind<'a>) -> Context<'_> {
        Context {
            write: self.write(),
            request: self.request,
            policy: self.policy,
            cluster: self.cluster,
            kind: kind.described,
        }
    }

    pub fn read(&mut self, KnownKind { described, .. }: KnownKind<'a>) -> Result<(), ShapeError> {
        described.check_version(self.request.at("kind.version").text())?;
        let old = self
            .old
            .as_mut()
            .map_or(Ok(()), |old| described.read(old, None));
        // An error that both sides have is the new object's to mend.
        let earlier = self.old.as_ref().filter(|_| old.is_ok());
        described
            .read(&mut self.new, earlier)
            .map_err(|error| match error.path.as_str() {
                "" => error.under("object"),
                _ => error,
            })?;
        old.map_err(|error| error.under("oldObject"))
    }

    pub fn give_up(&mut self, kind: KnownKind<'a>, error: &ShapeError, requester: Requester) {
        let ShapeError { path, problem } = error;
        let message =
            format!("{path} {problem}, so poolwarden neither checked nor changed this object");
        self.report
            .add(Note::new(Rule::MalformedObject, path, message));
        if requester.meets_gate {
            self.demand(gate::of_unreadable(self.context(kind), error));
        }
    }

    /// Whether refusing this CREATE would strand the rest of a release or of a restore. An audit
    /// comes as a CREATE too, and refuses nothing.
    fn must_be_created(&self, kind: KnownKind<'a>) -> bool {
        let is_restored = self.new.is_restored();
        let strands_others = || is_restored || (kind.checks.must_be_created)(&self.new);
        self.old.is_none()
            && !self.request.is_strict
            && !self.request.is_audit()
            && strands_others()
    }

    fn judge_pools(&mut self, kind: KnownKind<'a>, requester: Requester) {
        let mut forecast = Forecast::of(self.context(kind), kind.checks, requester);
        self.report.add_all(forecast.incomplete);
        self.record_operations(kind, forecast.demand.operations.take());
        self.demand(forecast.demand);
        self.announce(&forecast.rollouts, &forecast.losses);
        self.report.add_all(forecast.loosened_brakes);
        let is_stamped = kind.description().is_stamped && !(kind.checks.is_being_moved)(&self.new);
        if let Some(hash) = forecast.hash.as_ref().filter(|_| is_stamped) {
            let message = format!("set {ROLLOUT_HASH} to {hash}");
            let stamp = Proposal::Annotate {
                rule: Rule::RolloutHash,
                key: ROLLOUT_HASH,
                value: hash.clone(),
                notes: vec![Note::new(
                    Rule::RolloutHash,
                    "metadata.annotations",
                    message,
                )],
            };
            self.apply(kind, vec![stamp]);
        }
        self.verdict.rollout_hash = self.verdict.rollout_hash.take().or(forecast.hash);
    }

    fn apply(&mut self, kind: KnownKind<'a>, proposals: Vec<Proposal>) {
        for proposal in proposals {
            self.report
                .add_all(edits::apply(&mut self.new, kind.description(), proposal));
        }
    }

    /// Without a new run the stored record is kept, also through a write that leaves it out.
    fn record_operations(&mut self, kind: KnownKind<'a>, with_run: Option<String>) {
        let stored = self.write().stored().annotation(OPERATIONS).text();
        let is_kept = !stored.is_empty() && self.policy.approval_threshold().is_some();
        let record = with_run.or_else(|| is_kept.then(|| stored.to_owned()));
        self.apply(kind, Vec::from_iter(record.map(approvals::record_runs)));
    }

    pub fn demand(&mut self, demand: Demand) {
        self.report.add_all(demand.notes);
        if let Some(annotation) = demand.annotation {
            self.verdict.approval_token = annotation.split(',').next().map(str::to_owned);
            self.verdict.approval_annotation = Some(annotation);
        }
        self.verdict.passage = demand.passage.or(self.verdict.passage.take());
    }

    pub fn add_for_dependents(&mut self, judgement: Judgement) {
        for (policy, mut demand) in judgement.demands {
            let mut report = Report::new(&policy);
            report.is_lenient = policy.exempt.include(self.request);
            report.add_all(std::mem::take(&mut demand.notes));
            for finding in report.into_findings() {
                self.report.add_finding(finding);
            }
            self.demand(demand);
        }
        self.report.add_all(judgement.incomplete);
    }

    pub fn announce(&mut self, rollouts: &[Rollout], losses: &[Loss]) {
        if !self.policy.is_on(Rule::Rollout) {
            return;
        }
        self.report.add_all(forecast_notes(rollouts));
        self.report.add_all(losses.iter().map(Loss::note));
        // The forecast has one entry for each pool.
        let mut listed = BTreeSet::new();
        listed.extend(rollouts.iter().map(|rollout| rollout.pool.as_str()));
        (self.verdict.forecast).retain(|earlier| !listed.contains(earlier.pool.as_str()));
        let only_losses = losses
            .iter()
            .filter(|loss| listed.insert(loss.pool.as_str()));
        self.verdict.forecast.extend(
            rollouts
                .iter()
                .map(Rollout::entry)
                .chain(only_losses.map(Loss::entry)),
        );
    }
}
