//! Takes a request through every policy that matches it, and makes one verdict of theirs.

use std::borrow::Cow;
use std::cell::LazyCell;

use poolwarden::{Action, ApprovalTerms, InvalidRequest, Request, Verdict};
use serde_json::Value;

use super::Policies;
use super::scope::Match;
use crate::admission::audit::request_about;
use crate::admission::lookups::Answers;
use crate::admission::request::Admission;

/// What the policies make of one request.
#[derive(Default)]
pub(crate) struct Judged {
    /// `None` if no policy matches.
    pub verdict: Option<Verdict>,
    /// The policies that were taken to match, although the namespace's labels are unknown.
    pub assumed: Vec<String>,
    /// Those of the policy whose token the verdict has.
    pub terms: ApprovalTerms,
}

impl Policies {
    /// Each policy sees the object as those before it left it.
    pub(in crate::admission) fn judge(
        &self,
        admission: &Admission,
        answers: &mut Answers<'_, '_>,
    ) -> Result<Judged, InvalidRequest> {
        let mut judged = Judged::default();
        let mut request = Cow::Borrowed(&admission.request);
        let mut pending: Option<String> = None;
        for policy in &self.all {
            let namespace = request["namespace"].as_str().unwrap_or_default();
            match (policy.scope).matches(&request, &admission.plural, answers.labels_of(namespace))
            {
                Match::No => continue,
                Match::Perhaps => judged.assumed.push(policy.name.clone()),
                Match::Yes => {}
            }
            if let Some(object) = pending.and_then(|json| serde_json::from_str(&json).ok()) {
                request.to_mut()["object"] = object;
            }
            let json = serde_json::to_string(&request).unwrap_or_default();
            let mut parsed = Request::parse(&json)?;
            if admission.is_strict {
                parsed = parsed.strict();
            }
            let mut verdict = poolwarden::review(&parsed, &policy.settings, answers);
            let has_token = |verdict: &Verdict| verdict.approval_token.is_some();
            if has_token(&verdict) && !judged.verdict.as_ref().is_some_and(has_token) {
                judged.terms = policy.settings.approval_terms(&parsed);
            }
            if policy.is_monitor {
                only_warn(&mut verdict);
            }
            pending = verdict.mutated.clone();
            judged.verdict = Some(match judged.verdict {
                Some(earlier) => merge(earlier, verdict),
                None => verdict,
            });
        }
        Ok(judged)
    }

    /// The same policies, with those in monitor mode in protect mode.
    pub(crate) fn enforcing(&self) -> Self {
        let mut policies = self.clone();
        policies.all.iter_mut().for_each(|it| it.is_monitor = false);
        policies
    }

    /// The message of a freeze that holds for edits of a stored object. It may be empty.
    pub(crate) fn freeze(
        &self,
        object: &Value,
        plural: &str,
        namespace_labels: impl FnOnce() -> Option<Value>,
    ) -> Option<String> {
        let mut request = request_about(object, "oldObject");
        request["operation"] = "UPDATE".into();
        let json = request.to_string();
        let parsed = Request::parse(&json).ok()?;
        let labels = LazyCell::new(namespace_labels);
        let mut enforced = self.all.iter().filter(|policy| !policy.is_monitor);
        enforced.find_map(|policy| {
            let message = policy.settings.approval_terms(&parsed).freeze?;
            (policy.scope.matches(&request, plural, labels.as_ref()) != Match::No)
                .then_some(message)
        })
    }
}

/// In monitor mode, Kubewarden neither refuses nor changes anything.
fn only_warn(verdict: &mut Verdict) {
    verdict.mutated = None;
    verdict.findings.retain(|found| found.action != Action::Fix);
    for finding in &mut verdict.findings {
        finding.action = Action::Warn;
    }
}

/// A gate repeats what its main policy found, so equal findings count once, at their worst.
fn merge(mut all: Verdict, later: Verdict) -> Verdict {
    for finding in later.findings {
        let same = all.findings.iter_mut().find(|known| {
            (known.rule, &known.path, &known.message)
                == (finding.rule, &finding.path, &finding.message)
        });
        match same {
            Some(known) if finding.action == Action::Deny => *known = finding,
            Some(_) => {}
            None => all.findings.push(finding),
        }
    }
    all.findings.sort_by_key(|finding| match finding.action {
        Action::Deny => 0,
        Action::Warn | Action::Off => 1,
        Action::Fix => 2,
    });
    if all.forecast.is_empty() {
        all.forecast = later.forecast;
    }
    all.rollout_hash = all.rollout_hash.take().or(later.rollout_hash);
    all.approval_token = all.approval_token.take().or(later.approval_token);
    all.approval_annotation = all.approval_annotation.take().or(later.approval_annotation);
    let mutated = later.mutated.or(all.mutated.take());
    all.mutated = mutated.filter(|_| all.allowed());
    all
}
