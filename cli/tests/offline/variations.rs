//! Every example, saved in the ways that tools and people save files.

use std::fs;
use std::path::Path;

use poolwarden_cli::{Inputs, Source};
use serde_json::{Value, json};

use crate::support::{examples, values};

type Variation = fn(&str) -> Vec<u8>;

const UNRELATED: &str = "apiVersion: v1\nkind: Namespace\nmetadata: {name: unrelated}\n";

const ENCODINGS: [(&str, Variation); 7] = [
    ("CRLF", |text| text.replace('\n', "\r\n").into()),
    ("byte order mark", |text| format!("\u{FEFF}{text}").into()),
    ("PowerShell", |text| {
        format!("\u{FEFF}{}", text.replace('\n', "\r\n"))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect()
    }),
    ("big-endian UTF-16", |text| {
        format!("\u{FEFF}{text}")
            .encode_utf16()
            .flat_map(u16::to_be_bytes)
            .collect()
    }),
    ("no last line break", |text| text.trim_end().into()),
    ("empty documents", |text| {
        format!("---\n# Source: a.yaml\n---\n{text}\n---\n---\n").into()
    }),
    ("JSON", |text| {
        values(text)
            .iter()
            .flat_map(|value| format!("{value:#}\n").into_bytes())
            .collect()
    }),
];

const WRAPPINGS: [(&str, Variation); 2] = [
    ("List", |text| {
        json!({"apiVersion": "v1", "kind": "List", "items": values(text)})
            .to_string()
            .into()
    }),
    ("unrelated kinds", |text| {
        format!("{UNRELATED}---\n{text}").into()
    }),
];

/// The verdicts and fixed objects, without line numbers.
fn result(example: &Path, vary: Variation, vary_settings: Variation) -> Value {
    let read = |name: &str, vary: Variation| {
        fs::read_to_string(example.join(name))
            .ok()
            .map(|text| Source::read(name, &vary(&text)).unwrap())
    };
    let inputs = Inputs {
        new: read("new.yaml", vary).into_iter().collect(),
        old: read("old.yaml", vary).map(|source| vec![source]),
        context: read("context.yaml", vary).map(|source| vec![source]),
        settings: read("settings.yaml", vary_settings),
        ..Inputs::default()
    };
    let (report, fixed) = inputs.fix().unwrap();
    let [object] = &report.objects[..] else {
        panic!("{example:?}: {}", report.summary())
    };
    let findings: Vec<_> = object
        .findings
        .iter()
        .map(|placed| &placed.finding)
        .collect();
    let fixed = values(&fixed).pop().unwrap();
    json!([
        object.allowed,
        findings,
        object.forecast,
        object.rollout_hash,
        object.approval_token,
        fixed.pointer("/items/0").unwrap_or(&fixed)
    ])
}

#[test]
fn each_variation_gives_the_clean_result() {
    let clean: Variation = |text| text.into();
    for example in examples() {
        let expected = result(&example, clean, clean);
        for (name, vary) in ENCODINGS {
            assert_eq!(
                result(&example, vary, vary),
                expected,
                "{example:?}: {name}"
            );
        }
        for (name, vary) in WRAPPINGS {
            assert_eq!(
                result(&example, vary, clean),
                expected,
                "{example:?}: {name}"
            );
        }
    }
}
