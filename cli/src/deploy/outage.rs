//! Lets the exempt identities past a gate whose server is down.
//!
//! The API server cannot read a policy's settings, so they are repeated as a match condition.
//! `deploy/chart/templates/_outage.tpl` writes the same text.

use serde_json::{Value, json};

const NAME: &str = "not-exempt";
pub(super) const USERNAME: &str = "request.userInfo.username";

/// The condition for the settings' `exemptUsers` and `exemptGroups`, if they have any.
///
/// A scope's selector is left out. While the server is up, the main policy still enforces it.
pub fn exemption_condition(settings: &Value) -> Option<Value> {
    let scopes = settings["scopes"].as_array().into_iter().flatten();
    let tests = Vec::from_iter([settings].into_iter().chain(scopes).filter_map(is_exempt));
    let expression = format!("!({})", tests.join(" || "));
    (!tests.is_empty()).then(|| json!({"name": NAME, "expression": expression}))
}

fn is_exempt(level: &Value) -> Option<String> {
    let in_group = |test| format!("request.userInfo.?groups.orValue([]).exists(group, {test})");
    let users = matches_any(USERNAME, &level["exemptUsers"]);
    let groups = matches_any("group", &level["exemptGroups"]).map(in_group);
    let who = Vec::from_iter(users.into_iter().chain(groups)).join(" || ");
    match matches_any("request.?namespace.orValue(\"\")", &level["namespaces"]) {
        _ if who.is_empty() => None,
        Some(place) => Some(format!("({place}) && ({who})")),
        None => Some(who),
    }
}

fn matches_any(subject: &str, patterns: &Value) -> Option<String> {
    let patterns = patterns.as_array()?.iter().filter_map(Value::as_str);
    let tests = Vec::from_iter(patterns.map(|pattern| matches(subject, pattern)));
    (!tests.is_empty()).then(|| tests.join(" || "))
}

/// CEL for a pattern in which a trailing `*` stands for any rest.
pub(super) fn matches(subject: &str, pattern: &str) -> String {
    match pattern.strip_suffix('*') {
        Some(prefix) => format!("{subject}.startsWith({})", json!(prefix)),
        None => format!("{subject} == {}", json!(pattern)),
    }
}
