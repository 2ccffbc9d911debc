//! Any replies to lookups. The first line of an input is a payload for `validate`. Each further
//! line answers the next question: with its bytes, or after a `!` with the host's error.

#![no_main]

use libfuzzer_sys::{Corpus, fuzz_mutator, fuzz_target};
use poolwarden::lookup::{Failure, Lookups, Resource, Snapshot};
use poolwarden::{Action, Finding, Rule, Verdict};
use poolwarden_fuzz::{canary, is_json, is_misleading, is_valid, mutate, seed};
use poolwarden_testkit::{cases, promises, review};
use serde_json::{Value, json};

const HOST_ERRORS: [&str; 5] = [
    "!Cannot find v1/Secret named 'a' inside of namespace 'b'",
    "!Cannot find resource v1/Secret",
    "!ApiError: denied: Forbidden",
    "!Policy has not been granted access",
    "!timeout",
];

type Answer = Result<Vec<u8>, Failure>;
/// The kind, and for a get the namespace and the name.
type Question = (Resource, Option<(String, String)>);

/// Gives a question the same answer each time that it is asked.
struct Host<F> {
    answer: F,
    answered: Vec<(Question, Answer)>,
}

impl<F: FnMut(&Question) -> Answer> Host<F> {
    fn new(answer: F) -> Self {
        let answered = Vec::new();
        Host { answer, answered }
    }

    fn ask(&mut self, question: Question) -> Answer {
        if let Some((_, answer)) = self.answered.iter().find(|(asked, _)| *asked == question) {
            return answer.clone();
        }
        let answer = (self.answer)(&question);
        self.answered.push((question, answer.clone()));
        answer
    }
}

impl<F: FnMut(&Question) -> Answer> Lookups for Host<F> {
    fn get(&mut self, resource: Resource, namespace: &str, name: &str) -> Answer {
        let leaves_its_path = name.is_empty() || name == ".." || name.contains(['/', '?', '%']);
        assert!(!leaves_its_path, "{name:?} goes into a URL");
        self.ask((resource, Some((namespace.to_owned(), name.to_owned()))))
    }

    fn list(&mut self, resource: Resource) -> Answer {
        self.ask((resource, None))
    }
}

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate::json_lines(data, size, max_size, seed)
});

fuzz_target!(init: seed("lookups", seeds()), |bytes: &[u8]| -> Corpus {
    let mut lines = bytes.split(|byte| *byte == b'\n');
    let payload = lines.next().and_then(|line| serde_json::from_slice(line).ok());
    match payload.filter(is_valid) {
        Some(payload) if !is_misleading(bytes) => {
            check(&payload["request"], &payload["settings"], &lines.collect::<Vec<_>>())
        }
        _ => Corpus::Reject,
    }
});

/// Each case that looks something up, with its true answers and with each kind of error.
fn seeds() -> Vec<String> {
    let mut seeds = Vec::new();
    for case in cases() {
        let mut cluster = Snapshot::new(case.context);
        let mut host = Host::new(|(resource, object): &Question| match object {
            Some((namespace, name)) => cluster.get(*resource, namespace, name),
            None => cluster.list(*resource),
        });
        review(&case.request, &case.settings, &mut host);
        let answers = host.answered.iter().map(|(_, answer)| match answer {
            Ok(json) => str::from_utf8(json).expect("UTF-8"),
            Err(_) => HOST_ERRORS[0],
        });
        let answers = answers.collect::<Vec<_>>().join("\n");
        if !answers.is_empty() {
            let payload = json!({"request": case.request, "settings": case.settings});
            let variants = HOST_ERRORS.into_iter().chain([answers.as_str()]);
            seeds.extend(variants.map(|answers| format!("{payload}\n{answers}")));
        }
    }
    seeds
}

fn check(request: &Value, settings: &Value, lines: &[&[u8]]) -> Corpus {
    let mut answers = lines.iter().map(|line| answer(line));
    let mut host = Host::new(|_: &Question| answers.next().unwrap_or(Err(Failure::Other)));
    let verdict = promises::check(request, settings, &mut host);
    if host.answered.is_empty() {
        return Corpus::Reject;
    }

    let mut marked = lines
        .iter()
        .map(|line| answer(line).map(|bytes| mark(&bytes)));
    let mut marking = Host::new(|_: &Question| marked.next().unwrap_or(Err(Failure::Other)));
    let marked = review(request, settings, &mut marking);
    canary::assert_not_said(&marked);
    canary::assert_absent(&marked.mutated.unwrap_or_default());

    let mut blind = settings.clone();
    blind["lookups"] = json!([]);
    let blind = review(request, &blind, &mut Snapshot::default());
    let is_stamp = |finding: &Finding| finding.path == "spec.listenerTemplate";
    if !verdict.findings.iter().any(is_stamp) {
        assert_eq!(
            verdict.rollout_hash, blind.rollout_hash,
            "a lookup moves the hash"
        );
    }

    let has_failed = |(_, answer): &(Question, Answer)| !answer.as_deref().is_ok_and(is_json);
    if host.answered.iter().all(has_failed) {
        changes_nothing(&verdict, &blind);
    }
    Corpus::Keep
}

fn answer(line: &[u8]) -> Answer {
    match line.strip_prefix(b"!") {
        Some(error) => Err(Failure::from_host_error(&String::from_utf8_lossy(error))),
        None => Ok(line.to_vec()),
    }
}

fn mark(reply: &[u8]) -> Vec<u8> {
    match serde_json::from_slice(reply) {
        Ok(object) => canary::marked(&object).to_string().into_bytes(),
        Err(_) => canary::in_every_word(reply),
    }
}

/// Failed lookups deny, restart and record nothing that would not be without lookups.
fn changes_nothing(verdict: &Verdict, blind: &Verdict) {
    let denials = |verdict: &Verdict| -> Vec<Rule> {
        let findings = verdict.findings.iter();
        let denials = findings.filter(|finding| finding.action == Action::Deny);
        denials.map(|finding| finding.rule).collect()
    };
    let expected = denials(blind);
    for rule in denials(verdict) {
        assert!(
            expected.contains(&rule),
            "a failed lookup denies by {rule:?}"
        );
    }
    if verdict.allowed() && blind.allowed() {
        assert_eq!(verdict.mutated, blind.mutated, "a failed lookup mutates");
    }
}
