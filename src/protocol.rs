//! Kubewarden's two questions, from bytes to bytes. Neither can fail, and neither quotes its
//! input: a guest error would be a denial, and would be logged.

use crate::json::{self, Json, Plan};
use crate::lookup::Lookups;
use crate::report::Report;
use crate::{InvalidRequest, Request, Rule, Settings, Verdict, review};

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
            return reply(
                unreadable(&problem, &Settings::parse(&settings).unwrap_or_default()),
                false,
            );
        }
    };
    let (settings, invalid) = match Settings::from_json(payload.get("settings")) {
        Ok(settings) => (settings, None),
        Err(invalid) => (Settings::fallback(payload.get("settings")), Some(invalid)),
    };
    let request = match Request::from_json(payload.get("request").clone()) {
        Ok(request) => request,
        Err(InvalidRequest(problem)) => return reply(unreadable(&problem, &settings), false),
    };
    let mut verdict = review(&request, &settings, lookups);
    if let Some(invalid) = invalid {
        let mut report = Report::new(&settings);
        let message =
            format!("the policy's settings are invalid, so it used its defaults: {invalid}");
        report.warn(Rule::MalformedObject, "", &message);
        verdict.findings.extend(report.into_findings());
    }
    reply(verdict, request.is_audit())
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

fn unreadable(problem: &str, settings: &Settings) -> Verdict {
    let mut report = Report::new(settings);
    report.warn(
        Rule::MalformedObject,
        "",
        &format!("{problem}, so poolwarden checked nothing"),
    );
    if settings.min_affected().is_some() {
        let message = format!("{problem}, so this could be a rollout that needs approval");
        report.add(Rule::RolloutApproval, "", &message);
    }
    Verdict {
        findings: report.into_findings(),
        ..Verdict::default()
    }
}

/// The SDK's response type is not used: it would parse the mutated object again, and could
/// respell its numbers.
fn reply(verdict: Verdict, is_audit: bool) -> Vec<u8> {
    let warnings = verdict.warnings();
    // An audit report drops warnings, but shows the message even of a pass.
    let message = verdict
        .denial()
        .or_else(|| is_audit.then(|| warnings.join(" | ")));
    let forecast = match verdict.forecast.as_slice() {
        [] => String::new(),
        entries => serde_json::to_string(entries).unwrap_or_default(),
    };
    let mut reply = String::with_capacity(2048 + verdict.mutated.as_ref().map_or(0, String::len));
    reply += if verdict.allowed() {
        r#"{"accepted":true"#
    } else {
        r#"{"accepted":false"#
    };
    let mut member = |key: &str, value: Json<'_>| {
        reply.extend([",\"", key, "\":"]);
        value.write(&mut reply);
    };
    if !forecast.is_empty() {
        member("audit_annotations", Json::single("forecast", forecast));
    }
    if let Some(message) = message.filter(|message| !message.is_empty()) {
        member("message", message.into());
    }
    if !warnings.is_empty() {
        member("warnings", Json::list(warnings.into_iter().map(Json::from)));
    }
    if let Some(object) = &verdict.mutated {
        // The object is JSON already, and too large to scan a second time.
        reply.extend([r#","mutated_object":"#, object]);
    }
    reply.push('}');
    reply.into_bytes()
}
