//! Promises 2 and 10: the gate never blocks a controller, and more protection never means less.

use poolwarden::lookup::Resource;
use poolwarden::registry::SYSTEMS;
use poolwarden::{Action, Rule, keys};
use poolwarden_testkit::Case;
use poolwarden_testkit::path::edited;
use serde_json::{Value, json};

use super::annotated;
use crate::generator::{Generator, for_each_kind};

const COVERS: [&str; 5] = ["rollout", "restart", "scale-down", "hibernate", "delete"];

/// An update, a deletion, a scale-down or the deletion of the object's namespace.
fn any_write(generator: &mut Generator, stored: &Value) -> Case {
    let name = &stored["metadata"]["namespace"];
    let namespace = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}});
    let case = match generator.choice(6) {
        0 => Case::delete(stored),
        1 => Case::scale(stored, 0),
        2 => Case::delete(&namespace),
        _ => Case::update(stored, &generator.changed(stored.clone(), 2)),
    };
    case.with_context(std::slice::from_ref(stored))
}

fn all_lookups() -> Value {
    Resource::ALL.iter().map(|it| it.word()).collect()
}

fn is_held(case: &Case, settings: &Value) -> bool {
    let verdict = case.clone().with_settings(settings.clone()).review();
    let of_gate = [Rule::RolloutApproval, Rule::Freeze, Rule::Protected];
    let mut findings = verdict.findings.iter();
    findings.any(|it| it.action == Action::Deny && of_gate.contains(&it.rule))
}

#[test]
fn promise_2_the_gate_holds_no_controller_and_nobody_unasked() {
    let everything = json!({"freeze": true, "approval": {"minAffected": 1, "covers": COVERS}, "lookups": all_lookups()});
    let mut held = 0;
    for_each_kind(|generator| {
        let stored = generator.object();
        let case = any_write(generator, &stored);
        assert!(!is_held(&case, &json!({"lookups": all_lookups()})));
        if !is_held(&case, &everything) {
            return;
        }
        held += 1;
        let group = stored["apiVersion"].as_str().unwrap().split('/').next();
        let kind = stored["kind"].as_str().unwrap();
        let own = SYSTEMS.iter().filter(|system| {
            let mut kinds = system.kinds.iter();
            kinds.any(|it| it.covers(group.unwrap(), kind))
        });
        let mut programs = Vec::from_iter(own.flat_map(|system| system.controllers).copied());
        if case.request["operation"] == "DELETE" {
            programs.push("system:serviceaccount:kube-system:generic-garbage-collector");
            programs.push("system:serviceaccount:kube-system:namespace-controller");
        } else if case.request["subResource"] == "scale" {
            programs.push("system:serviceaccount:any:cluster-autoscaler");
        }
        for program in programs {
            let case = case.clone().by(&program.replace('*', "any"));
            assert!(!is_held(&case, &everything), "{program}: {}", case.request);
        }
    });
    assert!(held > 100, "only {held} writes were held");
}

/// Settings that hold something, at the top level or in a scope.
fn some_gate(generator: &mut Generator) -> Value {
    let mut covers = COVERS.to_vec();
    covers.retain(|_| generator.choice(3) > 0);
    covers.push(COVERS[generator.choice(COVERS.len())]);
    let approval = json!({"minAffected": ([1, 10][generator.choice(2)]), "covers": covers});
    let mut level = json!({"approval": approval, "freeze": generator.choice(4) == 0});
    let mut settings = json!({"scopes": []});
    if generator.choice(2) == 0 {
        level["namespaces"] = json!(["*"]);
        settings["scopes"] = json!([level]);
    } else {
        settings = edited(&settings, &level);
    }
    if generator.choice(2) == 0 {
        settings["lookups"] = all_lookups();
    }
    settings
}

/// The same settings with a freeze, a scope or a word of `covers` more.
fn with_more_protection(generator: &mut Generator, settings: &Value) -> Value {
    let mut settings = settings.clone();
    let mut scopes = settings["scopes"].as_array().unwrap().clone();
    let level = scopes.first_mut().unwrap_or(&mut settings);
    match generator.choice(3) {
        0 => level["freeze"] = json!(true),
        1 => {
            let covers = level["approval"]["covers"].as_array_mut().unwrap();
            covers.push(COVERS[generator.choice(COVERS.len())].into());
        }
        _ => {
            let keys = [
                json!({"freeze": true}),
                json!({"approval": {}}),
                json!({"approval": {"secondPerson": true}}),
                json!({"rules": {"rollout": "off"}}),
            ];
            let places = [json!({"namespaces": ["*"]}), json!({"selector": {}})];
            let scope = edited(&keys[generator.choice(4)], &places[generator.choice(2)]);
            scopes.insert(generator.choice(scopes.len() + 1), scope);
        }
    }
    settings["scopes"] = scopes.into();
    settings
}

#[test]
fn promise_10_more_protection_never_admits_what_was_denied() {
    let mut held = 0;
    for_each_kind(|generator| {
        let stored = generator.sound();
        let mut case = any_write(generator, &stored);
        let settings = some_gate(generator);
        let more = with_more_protection(generator, &settings);
        // The tokens that the wider settings ask for must not open what the narrower ones hold.
        let value = case
            .clone()
            .with_settings(more.clone())
            .review()
            .approval_annotation;
        if let Some(value) = value.filter(|_| generator.choice(3) == 0) {
            let old = annotated(&case.request["oldObject"], keys::APPROVE_ROLLOUT, value);
            case.request["oldObject"] = old;
        }
        if is_held(&case, &settings) {
            held += 1;
            assert!(
                is_held(&case, &more),
                "{settings}\n{more}\n{}",
                case.request
            );
        }
    });
    assert!(held > 60, "only {held} writes were held");
}
