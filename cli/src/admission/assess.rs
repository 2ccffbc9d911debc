//! The one way from changes to a report.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use poolwarden::lookup::Resource;
use poolwarden::{Action, Finding, Rule, Verdict};

use super::lookups::{Answers, Environment};
use super::outcome::{Outcome, describe, removal};
use super::policies::{Judged, Policies};
use super::request::Admission;
use super::world::{Rest, World};
use crate::manifest::change::Change;
use crate::manifest::kinds::{Kind, Kinds};
use crate::manifest::recognise;
use crate::manifest::source::InputError;
use crate::report::{Cause, Caveat, Report, Unchecked};

/// Sends each change to the policies that would see it. `observe` gets each request and verdict.
///
/// # Errors
/// A recorded AdmissionReview holds no valid request.
pub(crate) fn assess(
    changes: &[Change<'_>],
    policies: &Policies,
    world: &mut World,
    mut observe: impl FnMut(&Outcome<'_>),
) -> Result<Report, InputError> {
    let mut environments: HashMap<&str, Environment<'_>> = HashMap::new();
    for change in changes {
        let environment = environments.entry(&change.environment).or_default();
        environment.add(change);
    }
    let listed = Vec::from_iter(Resource::ALL.iter().copied().filter(|it| it.is_listed()));
    let mut run = Run {
        policies,
        with_pool_lookups: policies.with_lookups(&listed),
        world,
        report: Report::default(),
        assumed: BTreeMap::new(),
        declared: BTreeSet::new(),
        listed_in_vain: BTreeSet::new(),
        has_listed: false,
    };
    let kinds = policies.kinds();
    for (index, change) in changes.iter().enumerate().filter(|(_, it)| it.is_applied) {
        let environment = environments.entry(&change.environment).or_default();
        let outcome = run.judge(index, change, &kinds, environment)?;
        if change.new.is_none() {
            run.report.disappearing.push(describe(change));
            let removal = removal(change, outcome.as_ref(), policies, &kinds);
            run.report.removed.extend(removal);
        }
        if let Some(outcome) = outcome {
            observe(&outcome);
            run.report.objects.push(outcome.into_reviewed(policies));
        }
    }
    super::upgrades::forecast(changes, policies, &mut run.report);
    Ok(run.finish())
}

struct Run<'r> {
    policies: &'r Policies,
    /// The same policies, able to list every kind of pool.
    with_pool_lookups: Policies,
    world: &'r mut World,
    report: Report,
    /// By policy, the namespaces that its selector was taken to match.
    assumed: BTreeMap<String, BTreeSet<String>>,
    /// The declared kinds of which an object was judged.
    declared: BTreeSet<String>,
    listed_in_vain: BTreeSet<Resource>,
    has_listed: bool,
}

impl Run<'_> {
    /// `None` if no policy would see the change.
    fn judge<'c>(
        &mut self,
        index: usize,
        change: &'c Change<'c>,
        kinds: &Kinds,
        environment: &mut Environment<'_>,
    ) -> Result<Option<Outcome<'c>>, InputError> {
        let namespace = self.world.namespace.as_deref();
        let Some(mut admission) = Admission::of(change, kinds, namespace, &self.world.requester)?
        else {
            self.pass_over(change, kinds);
            return Ok(None);
        };
        let kind = kinds.find(admission.text("/kind/group"), admission.text("/kind/kind"));
        let judged = self.ask(&mut admission, environment);
        let judged = judged.map_err(|error| change.subject().error(error.to_string()))?;
        let is_silent = |verdict: &Verdict| verdict.findings.is_empty();
        if change.deletes_namespace() && judged.verdict.as_ref().is_none_or(is_silent) {
            return Ok(None);
        }
        for policy in judged.assumed {
            let namespaces = self.assumed.entry(policy).or_default();
            namespaces.insert(admission.text("/namespace").into());
        }
        let Some(verdict) = judged.verdict else {
            let is_expected =
                |kind: &Kind| !kind.labels.is_empty() || (change.new.is_none() && !kind.has_pools);
            if kind.is_some_and(is_expected) {
                self.pass_over(change, kinds);
            } else {
                let reason = "the rules and selectors of no policy in the settings take it in";
                self.name_gap(Cause::NoPolicy, change, reason.into());
            }
            return Ok(None);
        };
        if admission.is_simulated {
            let declared = kind.filter(|kind| kind.is_declared);
            self.declared.extend(declared.map(|kind| kind.kind.clone()));
        }
        let mut findings = verdict.findings.iter();
        if let Some(finding) = findings.find(|it| it.rule == Rule::MalformedObject) {
            let reason = format!("the policy cannot read {}", finding.path);
            self.name_gap(Cause::Malformed, change, reason);
        }
        Ok(Some(Outcome {
            index,
            change,
            admission,
            verdict,
            terms: judged.terms,
        }))
    }

    /// The verdict is that of the settings as they are, since the cluster's is. But where they
    /// cannot tell which pools a change reaches, the other objects in sight may.
    fn ask(
        &mut self,
        admission: &mut Admission,
        environment: &mut Environment<'_>,
    ) -> Result<Judged, poolwarden::InvalidRequest> {
        let mut answers = Answers::new(self.world, environment);
        let mut judged = self.policies.judge(admission, &mut answers)?;
        self.listed_in_vain.append(&mut answers.listed_in_vain);
        let (old, new) = (
            &admission.request["oldObject"],
            &admission.request["object"],
        );
        if let Some(verdict) = &mut judged.verdict
            && verdict.forecast.iter().all(|entry| entry.count.is_none())
            && !answers.has_listed
            && !old.is_null()
            && old != new
            && let Some(informed) = self
                .with_pool_lookups
                .judge(admission, &mut answers)?
                .verdict
            && answers.has_listed
        {
            adopt_forecast(verdict, informed);
        }
        let has_listed = answers.has_listed;
        self.has_listed |= has_listed;
        if has_listed && matches!(self.world.rest, Rest::Unknown) {
            admission.caveats.insert(Caveat::PoolsOfTheInput);
        }
        Ok(judged)
    }

    fn pass_over(&mut self, change: &Change<'_>, kinds: &Kinds) {
        if let Some(new) = &change.new {
            self.report.unguarded.push(describe(change));
            self.report
                .unchecked
                .extend(recognise::unguarded(new, kinds));
        }
    }

    fn name_gap(&mut self, cause: Cause, change: &Change<'_>, reason: String) {
        let object = describe(change);
        self.report.unchecked.push(Unchecked {
            line: Some(object.line),
            ..Unchecked::new(cause, object.to_string(), &object.file, reason)
        });
    }

    /// Adds what there is to say about the settings and the context.
    fn finish(self) -> Report {
        let mut report = self.report;
        let wants_lookups = (self.policies.settings()).any(|it| !it.lookups().is_empty());
        let mut gaps = Vec::new();
        let mut lacks = |what, file: &str, reason: &str| {
            gaps.push(Unchecked::new(Cause::EmptyInput, what, file, reason));
        };
        match &self.world.rest {
            Rest::Unknown if wants_lookups => report.notes.push(
                "The settings turn lookups on, but no context was given, so they saw only the input, and the server may find more.".into(),
            ),
            Rest::Context(context) => {
                if let Some(file) = &context.empty_file {
                    lacks("the context", file, "it is empty, so lookups find nothing, and a forecast or a denial can be missing");
                } else {
                    for resource in self.listed_in_vain {
                        let (kind, group) = (resource.kind(), resource.group());
                        lacks("the context", "", &format!("it holds no {kind} of {group}, so a forecast or a denial that rests on those is missing"));
                    }
                }
                if !(wants_lookups || self.has_listed || context.has_only_namespaces) {
                    let note = "The context was not used: no lookup is on that reads it.";
                    report.notes.push(note.into());
                }
            }
            Rest::Unknown | Rest::Live(_) => {}
        }
        if let Some(file) = &self.policies.empty_file {
            let reason = "they are empty, so the defaults hold and nothing needs approval";
            lacks("the settings", file, reason);
        }
        report.unchecked.splice(0..0, gaps);
        if self.policies.only_monitor() {
            let note = "The policies are in monitor mode, so they only warn. With `mode: protect` they would also deny and fix.";
            report.notes.push(note.into());
        }
        for (policy, namespaces) in self.assumed {
            report.notes.push(format!(
                "The policy {policy} selects namespaces by label, and was taken to match {}. Put the Namespace objects into the context to be sure.",
                Vec::from_iter(namespaces).join(", ")
            ));
        }
        if !self.declared.is_empty() {
            report.notes.push(format!(
                "A declared kind gets no server defaults, so the server's forecast, hash and token can differ: {}",
                Vec::from_iter(self.declared).join(", ")
            ));
        }
        report
    }
}

/// Takes over the forecast and the warnings that word it, and leaves every denial as it is.
fn adopt_forecast(verdict: &mut Verdict, informed: Verdict) {
    let words_forecast = |it: &Finding| (it.rule, it.action) == (Rule::Rollout, Action::Warn);
    verdict.findings.retain(|finding| !words_forecast(finding));
    let denials = (verdict.findings).partition_point(|it| it.action == Action::Deny);
    let warnings = informed.findings.into_iter().filter(words_forecast);
    verdict.findings.splice(denials..denials, warnings);
    verdict.forecast = informed.forecast;
}
