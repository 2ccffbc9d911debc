//! What Kubewarden needs of the module, and that it answers like the core.

use poolwarden_e2e::host::{Capabilities, Module};
use poolwarden_testkit::path::edited;
use poolwarden_testkit::{Case, cases, object};
use serde_json::{Value, json};

use crate::{forecast, run};

/// The host links `wapc` and nothing else, so the module loads only if that is all it imports.
#[test]
fn it_imports_only_wapc() {
    let importing = |module: &[u8; 4]| {
        let one_type_and_one_import =
            b"\0asm\x01\0\0\0\x01\x06\x01\x60\x02\x7f\x7f\0\x02\x16\x01\x04";
        Module::compile(
            &[
                one_type_and_one_import,
                &module[..],
                b"\x0d__console_log\0\0",
            ]
            .concat(),
        )
    };
    assert!(importing(b"wapc").is_ok());
    assert!(importing(b"wasi").is_err());
    Module::built();
}

#[test]
fn it_speaks_protocol_v1_and_checks_settings() {
    let module = Module::built();
    assert_eq!(
        module
            .call("protocol_version", b"", &Capabilities::none())
            .reply
            .unwrap(),
        br#""v1""#
    );
    module.validate_settings(&json!({})).unwrap();
    let error = module
        .validate_settings(&json!({"aproval": {}}))
        .unwrap_err();
    assert!(error.to_string().contains(r#"did you mean "approval""#));
}

/// This also proves the field masks: the host applies them, and the core's lookups do not.
#[test]
fn every_case_gets_the_cores_verdict() {
    for case in cases() {
        let (verdict, outcome) = (case.review(), run(&case));
        let mutated = verdict
            .mutated
            .as_deref()
            .map(|json| serde_json::from_str::<Value>(json).unwrap());
        assert_eq!(outcome.message, verdict.denial(), "{}", case.name);
        assert_eq!(outcome.allowed, verdict.allowed(), "{}", case.name);
        assert_eq!(outcome.warnings, verdict.warnings(), "{}", case.name);
        assert_eq!(outcome.mutated_object, mutated, "{}", case.name);
        assert_eq!(forecast(&outcome), json!(verdict.forecast), "{}", case.name);
    }
}

#[test]
fn no_payload_gives_a_guest_error_or_an_echo() {
    let request = Case::create(&object("shoot", json!({"spec.x": "DEEP"}))).request;
    let deep = format!("{}\"hunter2\"{}", "[".repeat(200_000), "]".repeat(200_000));
    let whole = json!({"request": request, "settings": {}}).to_string();
    let payloads = [
        Vec::new(),
        b"\xff hunter2".to_vec(),
        b"\"hunter2\"".to_vec(),
        deep.clone().into_bytes(),
        whole.replace("\"DEEP\"", &deep).into_bytes(),
        whole
            .replace("\"DEEP\"", "[1e999, \"hunter2\"]")
            .into_bytes(),
        whole.replace("DEEP", "hunter2").into_bytes()[..whole.len() - 9].to_vec(),
        json!({"request": edited(&request, &json!({"object": "hunter2"}))})
            .to_string()
            .into_bytes(),
        json!({"request": edited(&request, &json!({"operation": "UPDATE"}))})
            .to_string()
            .into_bytes(),
    ];
    for payload in payloads {
        let reply = |function| {
            let bytes = Module::built()
                .call(function, &payload, &Capabilities::none())
                .reply
                .unwrap();
            assert!(!String::from_utf8_lossy(&bytes).contains("hunter2"));
            serde_json::from_slice::<Value>(&bytes).unwrap()
        };
        let validation = reply("validate");
        assert_eq!(validation["accepted"], true);
        assert!(
            validation["warnings"][0]
                .as_str()
                .unwrap()
                .starts_with("[malformed-object] ")
        );
        assert_eq!(reply("validate_settings")["valid"], false);
    }
}

#[test]
fn the_module_gives_the_stored_values_of_the_corpus() {
    poolwarden_testkit::corpus::assert_stored_values_hold(|case| run(case).reply);
}
