//! Kubewarden's two questions, from bytes to bytes. Neither can fail, and neither quotes its
//! input: a guest error would be a denial, and would be logged.

use serde::Serialize;

use super::audit_annotations::AuditAnnotations;
use crate::json::{self, Json, Plan};
use crate::kube::lookups::Lookups;
use crate::kube::request::{InvalidRequest, Request};
use crate::outcome::note::Note;
use crate::outcome::policy::Policy;
use crate::outcome::rules::Rule;
use crate::outcome::verdict::Verdict;
use crate::review::report::Report;
use crate::review::review;
use crate::settings::Settings;

/// Answers `validate`, whose payload is `{"request": …, "settings": …}`.
pub fn validate(payload: &[u8], lookups: &mut dyn Lookups) -> Vec<u8> {
    let text = str::from_utf8(payload).map_err(|_| "the payload is not UTF-8".to_owned());
    let parsed = text.clone().and_then(|text| {
        json::parse(text, Plan::Payload).map_err(|error| format!("the payload is {error}"))
    });
    let payload = match parsed {
        Ok(payload) => payload,
        Err(problem) => {
            // A shallow pass gets past what only the request's own values have wrong.
            let shallow = json::parse(text.unwrap_or_default(), Plan::Shallow).unwrap_or_default();
            let settings = shallow.get("settings").to_json();
            return unreadable(
                &problem,
                &json::parse(&settings, Plan::Tree).unwrap_or_default(),
            );
        }
    };
    let request = match Request::from_json(payload.get("request").clone()) {
        Ok(request) => request,
        Err(InvalidRequest(problem)) => return unreadable(&problem, payload.get("settings")),
    };
    // These two are about objects of another kind than their own.
    let needs_all_kinds = request.is_scale() || request.deletes_namespace();
    let only = (!needs_all_kinds).then(|| request.group_kind());
    let (settings, invalid) = Settings::read(payload.get("settings"), only);
    let mut verdict = review(&request, &settings, lookups);
    if let Some(invalid) = invalid {
        let defaults = Policy::default();
        let mut report = Report::new(&defaults);
        let message =
            format!("the policy's settings are invalid, so it used its defaults: {invalid}");
        report.add(Note::new(Rule::MalformedObject, "", message));
        verdict.findings.extend(report.into_findings());
    }
    reply(&verdict, request.is_audit())
}

/// Answers `validate_settings`, whose payload is the bare settings.
pub fn validate_settings(payload: &[u8]) -> Vec<u8> {
    let problem = match str::from_utf8(payload) {
        Ok(text) => Settings::parse(text)
            .err()
            .map(|invalid| invalid.to_string()),
        Err(_) => Some("settings are not UTF-8".to_owned()),
    };
    let reply = Json::single("valid", Json::Flag(problem.is_none()));
    let reply = reply.with(&["message"], problem.map_or(Json::Null, Json::from));
    reply.pruned().to_json().into_bytes()
}

fn unreadable(problem: &str, settings: &Json<'_>) -> Vec<u8> {
    let (settings, _) = Settings::read(settings, None);
    let policy = settings.policy_in(None);
    let mut report = Report::new(&policy);
    let message = format!("{problem}, so poolwarden checked nothing");
    report.add(Note::new(Rule::MalformedObject, "", message));
    if policy.freeze_message().is_some() {
        let message = format!("{problem}, so this could be a rollout during a freeze");
        report.add(Note::new(Rule::Freeze, "", message));
    }
    if policy.approval_threshold().is_some() && !report.denies() {
        let message = format!("{problem}, so this could be a rollout that needs approval");
        report.add(Note::new(Rule::RolloutApproval, "", message));
    }
    let verdict = Verdict {
        findings: report.into_findings(),
        ..Verdict::default()
    };
    reply(&verdict, false)
}

/// The SDK's response type is not used: it would parse the mutated object again, and could
/// respell its numbers.
#[derive(Serialize)]
struct Reply {
    accepted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    audit_annotations: Option<AuditAnnotations>,
    #[serde(skip_serializing_if = "String::is_empty")]
    message: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

fn reply(verdict: &Verdict, is_audit: bool) -> Vec<u8> {
    let warnings = verdict.warnings();
    // An audit report drops warnings, but shows the message even of a pass.
    let message = verdict
        .denial()
        .or_else(|| verdict.complaints().filter(|_| is_audit));
    let reply = Reply {
        accepted: verdict.allowed(),
        audit_annotations: AuditAnnotations::of(&verdict.forecast, verdict.passage.as_ref()),
        message: message.unwrap_or_default(),
        warnings,
    };
    let mut reply = serde_json::to_string(&reply).unwrap_or_default();
    if let Some(object) = &verdict.mutated {
        // The object is JSON already, and too large to scan a second time.
        reply.pop();
        reply.extend([r#","mutated_object":"#, object, "}"]);
    }
    reply.into_bytes()
}
