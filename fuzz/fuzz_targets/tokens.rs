//! Any text in the approval annotation of a change that the gate denies. The first byte picks the
//! change.

#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use poolwarden::keys::APPROVE_ROLLOUT;
use poolwarden_fuzz::{gate, is_misleading, seed};
use poolwarden_testkit::{Case, cases};
use serde_json::Value;

/// Each denied change with its token, and with all that its denial prints.
static DENIED: LazyLock<Vec<(Case, String, String)>> = LazyLock::new(|| {
    let denied = cases().into_iter().filter_map(|case| {
        let verdict = case.review();
        let is_plain = !case.request.to_string().contains(APPROVE_ROLLOUT);
        let token = (verdict.approval_token.clone()).filter(|_| gate::is_shut(&verdict))?;
        is_plain.then_some((case, token, verdict.approval_annotation?))
    });
    denied.collect()
});

fuzz_target!(init: seed("tokens", seeds()), |bytes: &[u8]| {
    if let [choice, text @ ..] = bytes && !is_misleading(bytes) {
        let (case, token, printed) = &DENIED[usize::from(*choice) % DENIED.len()];
        only_a_printed_token_opens(case, token, printed, &String::from_utf8_lossy(text));
    }
});

fn seeds() -> impl Iterator<Item = String> {
    let choices = (0..u8::MAX).map(char::from).filter(char::is_ascii);
    let texts = choices.zip(DENIED.iter());
    texts.map(|(choice, (_, _, printed))| format!("{choice}0123456789abcdef, {printed}"))
}

fn only_a_printed_token_opens(case: &Case, token: &str, printed: &str, text: &str) {
    let verdict = annotated(case, text).review();
    let is_listed = |token| text.split(',').any(|item| item.trim() == token);
    if gate::is_shut(&verdict) {
        assert!(text.trim() != printed, "{printed} does not open the gate");
    } else {
        assert!(printed.split(',').any(is_listed), "{text:?} for {printed}");
    }
    let now = verdict.approval_token.as_deref();
    assert_eq!(now, Some(token), "the annotation moves the token");

    let verdict = annotated(case, &format!("{text},{printed}")).review();
    assert!(!gate::is_shut(&verdict), "{text:?} hides the token");
}

fn annotated(case: &Case, text: &str) -> Case {
    let mut case = case.clone();
    case.request["object"]["metadata"]["annotations"][APPROVE_ROLLOUT] = Value::from(text);
    case
}
