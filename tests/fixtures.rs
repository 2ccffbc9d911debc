//! Runs each case of `tests/fixtures/` as a test of its own, and snapshots each rule's replies.

use std::fmt::Write;

use libtest_mimic::{Arguments, Trial};
use poolwarden::lookup::Snapshot;
use poolwarden::{ConfigCheck, Finding, Rule, protocol};
use poolwarden_testkit::{Case, Fixture, examples, fixtures, summary};
use serde_json::{Value, json};

fn main() {
    let fixtures = fixtures();
    let mut trials = Vec::new();
    for &rule in Rule::ALL {
        let file = format!("rules/{}", rule.id());
        let of_rule = fixtures.iter().filter(|fixture| fixture.file == file);
        let cases: Vec<_> = of_rule.map(|fixture| fixture.case.clone()).collect();
        trials.push(trial(&format!("{file}: replies"), move || {
            check_rule(rule, &cases)
        }));
    }
    let cases: Vec<_> = fixtures.iter().map(|it| it.case.clone()).collect();
    trials.push(trial("rules/suspect-config: checks", move || {
        check_silencing(&cases)
    }));
    trials.push(trial("examples: replies", || {
        snapshot("examples", &examples())
    }));
    for fixture in fixtures {
        trials.push(trial(&fixture.case.name.clone(), move || check(&fixture)));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn trial(name: &str, test: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name, || {
        test();
        Ok(())
    })
}

fn check(fixture: &Fixture) {
    let verdict = fixture.case.review();
    let warnings = verdict.warnings();
    assert_eq!(
        summary(&verdict.forecast),
        fixture.forecast,
        "{warnings:#?}"
    );
    if let Some(fields) = &fixture.fields {
        assert_eq!(&verdict.forecast.last().expect("an entry").fields, fields);
    }
    let findings = verdict
        .findings
        .iter()
        .filter(|finding| !matches!(finding.rule, Rule::Rollout | Rule::RolloutHash));
    let finds: Vec<_> = findings
        .map(|finding| format!("{} {}", finding.action.as_str(), finding.rule.id()))
        .collect();
    assert_eq!(finds.join(", "), fixture.finds, "{warnings:#?}");
    match &fixture.says {
        Some(text) => assert!(
            warnings.iter().any(|warning| warning.contains(text)),
            "{warnings:#?}"
        ),
        None if fixture.forecast.is_empty() && fixture.finds.is_empty() => {
            assert_eq!(warnings, [""; 0])
        }
        None => {}
    }
    assert!(
        !warnings.iter().any(|warning| warning.ends_with("...")),
        "cut short: {warnings:#?}"
    );
}

fn check_rule(rule: Rule, cases: &[Case]) {
    assert!(
        rule.explanation().len() > 100,
        "the rule has no explanation"
    );
    let fires = |case: &Case| {
        case.review()
            .findings
            .iter()
            .any(|finding| finding.rule == rule)
    };
    assert!(
        cases.iter().any(fires),
        "the rule's fixture has no violation"
    );
    assert!(
        !cases.iter().all(fires),
        "the rule's fixture has no near miss"
    );
    snapshot(rule.id(), cases);
}

/// Each finding of `suspect-config` names its check, and turning that off silences nothing else.
fn check_silencing(cases: &[Case]) {
    let is_of = |finding: &Finding, check: &ConfigCheck| {
        finding.message.ends_with(&format!(" ({})", check.id()))
    };
    let mut unseen = ConfigCheck::ALL.to_vec();
    for case in cases {
        let findings = case.review().findings;
        for finding in findings.iter().filter(|it| it.rule == Rule::SuspectConfig) {
            let Some(check) = ConfigCheck::ALL.iter().find(|check| is_of(finding, check)) else {
                panic!(
                    "{:?} needs a ConfigCheck in place of the rule",
                    finding.message
                );
            };
            unseen.retain(|other| other != check);
            let mut silenced = case.clone();
            silenced.settings["rules"][check.id()] = json!("off");
            silenced.settings["scopes"] = json!([]);
            let mut others = findings.clone();
            others.retain(|other| !is_of(other, check));
            assert_eq!(silenced.review().findings, others, "{}", case.name);
        }
    }
    assert_eq!(unseen, [], "these checks have no fixture");
}

/// Each whole reply, with the mutated object as a patch.
fn snapshot(name: &str, cases: &[Case]) {
    let mut text = String::new();
    for case in cases {
        let payload = json!({"request": case.request, "settings": case.settings}).to_string();
        let reply =
            protocol::validate(payload.as_bytes(), &mut Snapshot::new(case.context.clone()));
        let reply: Value = serde_json::from_slice(&reply).unwrap();
        writeln!(
            text,
            "== {}",
            case.name
                .rsplit_once('/')
                .map_or(&*case.name, |(_, name)| name)
        )
        .unwrap();
        for (key, value) in reply.as_object().unwrap() {
            let lines = match (key.as_str(), value) {
                ("mutated_object", _) => {
                    let patch = json_patch::diff(&case.request["object"], value);
                    patch
                        .iter()
                        .map(|operation| json!(operation).to_string())
                        .collect()
                }
                (_, Value::Array(items)) => items.iter().map(plain).collect(),
                (_, Value::Object(map)) => map
                    .iter()
                    .map(|(key, value)| format!("{key}={}", plain(value)))
                    .collect(),
                _ => vec![plain(value)],
            };
            for line in lines {
                writeln!(text, "{key}: {line}").unwrap();
            }
        }
    }
    insta::with_settings!({omit_expression => true, prepend_module_to_snapshot => false}, {
        insta::assert_snapshot!(name, text);
    });
}

fn plain(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}
