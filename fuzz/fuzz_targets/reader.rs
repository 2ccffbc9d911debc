//! Any file for the command line: through its reader, and on through `check` and `fix`.

#![no_main]

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use libfuzzer_sys::fuzz_target;
use poolwarden_cli::yaml::{self, Node, Stream};
use poolwarden_cli::{Inputs, Source};
use poolwarden_fuzz::{canary, is_misleading, seed};
use poolwarden_testkit::{cases, examples};
use serde_json::Value;

/// YAML that no example has.
const FEATURES: &str = "%YAML 1.1\n---\n# note\nbase: &base {a: 0644, b: yes, c: !!str 1, d: ~}\n\
    more:\n  <<: [*base]\n  ? e\n  : |-\n    text\n  f: >+\n    folded\n\n  g: [cat, -, \"it\\'s\"#x\n  ]\n";

fuzz_target!(init: seed("reader", seeds()), |bytes: &[u8]| {
    if is_misleading(bytes) {
        return;
    }
    match yaml::read(bytes) {
        Ok(stream) => {
            stream.roots().for_each(|root| is_placed(root, &stream));
            survives_json(&stream);
            fix_is_stable(bytes, &stream);
        }
        Err(error) => {
            let breaks = bytes.iter().filter(|byte| b"\r\n".contains(byte)).count();
            assert!((1..=breaks + 1).contains(&error.line), "no such line: {error}");
            assert!(!error.cause.contains(char::is_control), "{error:?}");
            if let Err(error) = yaml::read(&canary::in_every_word(bytes)) {
                canary::assert_absent(&error.cause);
            }
        }
    }
});

fn seeds() -> BTreeSet<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples");
    let written = examples().into_iter().map(|example| {
        fs::read_to_string(folder.join(example.name).join("new.yaml")).expect("an example")
    });
    let printed = cases().into_iter().enumerate().map(|(index, case)| {
        let object = &case.request["object"];
        match index % 4 {
            0 => object.to_string(),
            _ => serde_yaml::to_string(object).expect("YAML"),
        }
    });
    written.chain(printed).chain([FEATURES.into()]).collect()
}

/// `fix` cuts the text at these places.
fn is_placed(node: &Node, stream: &Stream) {
    let span = node.span.clone();
    assert!(
        stream.text.get(span).is_some(),
        "{node:?} is not in the text"
    );
    let values = node.fields().iter().map(|field| &field.value);
    values
        .chain(node.items())
        .for_each(|child| is_placed(child, stream));
}

fn values(stream: &Stream) -> Vec<Value> {
    stream.roots().map(Node::to_value).collect()
}

fn reread(text: &str) -> Vec<Value> {
    let stream = yaml::read(text.as_bytes());
    values(&stream.unwrap_or_else(|error| panic!("{error}, in its own output:\n{text}")))
}

/// What would be sent to the server reads back as the same, and so does the YAML made of it.
fn survives_json(stream: &Stream) {
    for value in values(stream).into_iter().filter(Value::is_object) {
        let json = value.to_string();
        let expected = reread(&json);
        assert_eq!(reread(&inputs(json.as_bytes()).as_yaml()), expected);
    }
}

fn inputs(bytes: &[u8]) -> Inputs {
    let new = vec![Source::read("input", bytes).expect("it was read before")];
    Inputs {
        new,
        ..Inputs::default()
    }
}

/// `fix` loses no document, and has nothing to fix in its own output.
fn fix_is_stable(bytes: &[u8], stream: &Stream) {
    let inputs_as_given = inputs(bytes);
    assert_eq!(reread(&inputs_as_given.as_yaml()), values(stream));
    let Ok((report, fixed)) = inputs_as_given.fix() else {
        return;
    };
    assert_eq!(reread(&fixed).len(), stream.roots().count());
    let (second, again) = inputs(fixed.as_bytes()).fix().expect("its own output");
    assert_eq!(second.allowed(), report.allowed());
    assert_eq!(reread(&again), reread(&fixed), "a second fix changes more");
}
