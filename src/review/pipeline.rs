//! The steps of a review, in their order. The pipeline owns the object and the findings.

use super::catalog::KnownKind;
use super::edits;
use super::forecast::Forecast;
use super::gate::{self, Demand};
use super::report::Report;
use crate::base::keys::ROLLOUT_HASH;
use crate::checks::context::Context;
use crate::checks::faults::fault_notes;
use crate::checks::{Proposal, finalizers};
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
use crate::rollout::wording::forecast_notes;
use crate::settings::Settings;

const RESTORE_LABEL: &str = "velero.io/restore-name";

pub struct Pipeline<'a> {
    request: &'a Request<'a>,
    policy: &'a Policy,
    cluster: &'a Cluster<'a>,
    old: Option<Object<'a>>,
    new: Object<'a>,
    report: Report<'a>,
    verdict: Verdict,
}

impl<'a> Pipeline<'a> {
    pub fn new(
        request: &'a Request<'a>,
        settings: &'a Settings,
        cluster: &'a Cluster<'a>,
        kind: &Description,
    ) -> Self {
        let side = |key| {
            let mut object = request.object(key);
            if kind.is_cluster_scoped {
                object.drop_namespace();
            }
            object
        };
        let (old, new) = (
            request.is_update().then(|| side("oldObject")),
            side("object"),
        );
        // The stored side decides, so that one write cannot both leave its scope and change.
        let policy = settings.policy_for(old.as_ref().unwrap_or(&new));
        Pipeline {
            request,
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
        let username = self.request.username();
        let is_controller = kind
            .controllers()
            .iter()
            .any(|pattern| identity::matches(pattern, username));
        let is_exempt = is_controller || self.policy.exempts(username);

        self.report.is_lenient = is_exempt;
        let is_being_moved = (kind.checks.is_being_moved)(self.write().stored());
        if !is_exempt && !is_being_moved && identity::is_person(username) {
            let removals = finalizers::removals(self.write(), &kind.description().finalizers);
            self.report.add_all(removals);
        }
        if self.write().any(Object::is_terminating) {
            return;
        }

        // The stored side decides, so that an update cannot claim an owner to get by.
        let is_managed = kind.described.is_managed(self.write().stored());
        let is_gated = kind.description().is_gated && !is_exempt && !is_managed;
        if let Err(error) = self.read(kind) {
            return self.give_up(kind, &error, is_gated);
        }
        self.report.is_lenient |= is_managed || self.must_be_created(kind);

        for step in kind.checks.edits {
            for proposal in step(self.context(kind)) {
                self.apply(proposal);
            }
        }
        self.report
            .add_all(fault_notes(self.write(), kind.checks.faults));
        self.judge_pools(kind, is_gated);
        let consequences = (kind.checks.consequences)(self.context(kind));
        self.report.add_all(consequences.notes);
        self.announce(&consequences.rollouts);
    }

    pub fn finish(self) -> Verdict {
        let mut verdict = self.verdict;
        verdict.findings = self.report.into_findings();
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

    fn context(&self, kind: KnownKind<'a>) -> Context<'_> {
        Context {
            write: self.write(),
            request: self.request,
            policy: self.policy,
            cluster: self.cluster,
            kind: kind.described,
        }
    }

    fn read(&mut self, KnownKind { described, .. }: KnownKind<'a>) -> Result<(), ShapeError> {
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

    fn give_up(&mut self, kind: KnownKind<'a>, error: &ShapeError, is_gated: bool) {
        let ShapeError { path, problem } = error;
        let message =
            format!("{path} {problem}, so poolwarden neither checked nor changed this object");
        self.report
            .add(Note::new(Rule::MalformedObject, path, message));
        if is_gated {
            self.demand(gate::of_unreadable(self.context(kind), error));
        }
    }

    /// Whether refusing this CREATE would strand the rest of a release or of a restore.
    fn must_be_created(&self, kind: KnownKind<'a>) -> bool {
        let is_restored = self.new.label(RESTORE_LABEL).is_set();
        let strands_others = || is_restored || (kind.checks.must_be_created)(&self.new);
        self.old.is_none() && !self.request.is_strict && strands_others()
    }

    fn judge_pools(&mut self, kind: KnownKind<'a>, is_gated: bool) {
        let forecast = Forecast::of(self.context(kind), kind.checks, is_gated);
        self.report.add_all(forecast.incomplete);
        self.demand(forecast.demand);
        self.announce(&forecast.rollouts);
        let is_stamped = kind.description().is_stamped && !(kind.checks.is_being_moved)(&self.new);
        if let Some(hash) = forecast.hash.as_ref().filter(|_| is_stamped) {
            let message = format!("set {ROLLOUT_HASH} to {hash}");
            self.apply(Proposal::Annotate {
                rule: Rule::RolloutHash,
                key: ROLLOUT_HASH,
                value: hash.clone(),
                notes: vec![Note::new(
                    Rule::RolloutHash,
                    "metadata.annotations",
                    message,
                )],
            });
        }
        self.verdict.rollout_hash = self.verdict.rollout_hash.take().or(forecast.hash);
    }

    fn apply(&mut self, proposal: Proposal) {
        self.report.add_all(edits::apply(&mut self.new, proposal));
    }

    fn demand(&mut self, demand: Option<Demand>) {
        if let Some(Demand { token, refusal }) = demand {
            self.report.add_all(refusal);
            self.verdict.approval_token = Some(token);
        }
    }

    fn announce(&mut self, rollouts: &[Rollout]) {
        if self.policy.is_on(Rule::Rollout) {
            self.report.add_all(forecast_notes(rollouts));
            self.verdict
                .forecast
                .extend(rollouts.iter().map(Rollout::entry));
        }
    }
}
