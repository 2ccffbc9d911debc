//! Takes a request through every policy that matches it, and makes one verdict of theirs.

use std::borrow::Cow;

use poolwarden::{Action, Finding, InvalidRequest, Request, Verdict};
use serde_json::Value;

use super::Policies;
use super::scope::Match;
use crate::admission::context::Context;

/// What the policies make of one request.
#[derive(Default)]
pub(crate) struct Judged {
    /// `None` if no policy matches.
    pub verdict: Option<Verdict>,
    /// The policies that were taken to match, although the namespace's labels are unknown.
    pub assumed: Vec<String>,
}

impl Policies {
    /// Each policy sees the object as those before it left it.
    pub fn judge(
        &self,
        request: &Value,
        plural: &str,
        context: &mut Context,
    ) -> Result<Judged, InvalidRequest> {
        let mut judged = Judged::default();
        let mut request = Cow::Borrowed(request);
        let mut pending: Option<String> = None;
        for policy in &self.0 {
            let namespace = request["namespace"].as_str().unwrap_or_default();
            match (policy.scope).matches(&request, plural, context.labels_of(namespace)) {
                Match::No => continue,
                Match::Perhaps => judged.assumed.push(policy.name.clone()),
                Match::Yes => {}
            }
            if let Some(object) = pending.and_then(|json| serde_json::from_str(&json).ok()) {
                request.to_mut()["object"] = object;
            }
            let json = serde_json::to_string(&request).unwrap_or_default();
            let mut verdict =
                poolwarden::review(&Request::parse(&json)?, &policy.settings, context);
            if policy.is_monitor {
                soften(&mut verdict, |_| true);
                verdict.findings.retain(|found| found.action != Action::Fix);
                verdict.mutated = None;
            }
            pending = verdict.mutated.clone();
            judged.verdict = Some(match judged.verdict {
                Some(earlier) => merge(earlier, verdict),
                None => verdict,
            });
        }
        Ok(judged)
    }
}

/// Turns some of a verdict's denials into warnings.
pub(crate) fn soften(verdict: &mut Verdict, is_chosen: impl Fn(&Finding) -> bool) {
    for finding in &mut verdict.findings {
        if finding.action == Action::Deny && is_chosen(finding) {
            finding.action = Action::Warn;
        }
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
    let mutated = later.mutated.or(all.mutated.take());
    all.mutated = mutated.filter(|_| all.allowed());
    all
}
