//! The selector rules, against the labels that the runners will really have.

use super::TEMPLATE_HASH;
use crate::checks::Proposal;
use crate::checks::context::Context;
use crate::checks::faults::Faults;
use crate::json::Json;
use crate::kube::object::Object;
use crate::kube::selector::{self, Operator, Requirement};
use crate::outcome::config_checks::ConfigCheck;
use crate::outcome::note::Note;
use crate::outcome::rules::Rule;

pub const DEPLOYMENT_NAME: &str = "runner-deployment-name";
pub const SET_NAME: &str = "runnerset-name";
const INJECT_TOKEN: &str = "actions-runner-controller/inject-registration-token";
const PATH: &str = "spec.selector";

/// The selector that the controller assumes, if the name can be a label value.
pub fn assumed(object: &Object<'_>, name_label: &'static str) -> Json<'static> {
    let name = object.name();
    let is_usable = !name.is_empty() && selector::is_value(name);
    Json::single("matchLabels", Json::single(name_label, name.to_owned())).when(is_usable)
}

/// Rule `selector-default`.
pub fn default(context: Context<'_>, name_label: &'static str) -> Vec<Proposal> {
    let object = context.write.new;
    let assumed = assumed(object, name_label);
    if object.at(PATH).is_set() || assumed.is_null() {
        return Vec::new();
    }
    let labels = format!("matchLabels {name_label}: {}", object.name());
    let say = |text: String| Proposal::Say(Note::at(Rule::SelectorDefault, PATH, &text));
    if context.policy.fixes(Rule::SelectorDefault) {
        vec![
            Proposal::Set(&["spec", "selector"], assumed),
            say(format!("was set to {labels}")),
        ]
    } else {
        vec![say(format!(
            "is not set; set it to {labels}, which is what the controller assumes"
        ))]
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    Deployment,
    ReplicaSet,
    RunnerSet,
}

enum Value<'o> {
    Known(Option<&'o str>),
    /// The runners have the label, with a value that admission cannot know.
    Unknown,
}

impl Owner {
    /// The controller overwrites these entries of `matchLabels`.
    fn overwrites(self, key: &str) -> bool {
        match self {
            Owner::Deployment => key == TEMPLATE_HASH,
            Owner::ReplicaSet => false,
            Owner::RunnerSet => matches!(key, TEMPLATE_HASH | SET_NAME | INJECT_TOKEN),
        }
    }

    fn runner_label<'o>(
        self,
        object: &'o Object<'_>,
        template: &'o Json<'_>,
        key: &str,
    ) -> Value<'o> {
        match (self, key) {
            (Owner::Deployment | Owner::RunnerSet, TEMPLATE_HASH) => Value::Unknown,
            (Owner::Deployment, DEPLOYMENT_NAME) | (Owner::RunnerSet, SET_NAME) => {
                match object.name() {
                    // With generateName there is no name yet.
                    "" => Value::Unknown,
                    name => Value::Known(Some(name)),
                }
            }
            (Owner::RunnerSet, "actions-runner") => Value::Known(Some("")),
            (Owner::RunnerSet, INJECT_TOKEN) => Value::Known(Some("true")),
            _ => Value::Known(
                Some(template.get(key))
                    .filter(|label| label.is_set())
                    .map(Json::text),
            ),
        }
    }

    fn miss(self) -> &'static str {
        match self {
            Owner::RunnerSet => {
                "does not match the labels that the runners get, so every new StatefulSet is refused; correct it or spec.template.metadata.labels"
            }
            _ => {
                "does not match the labels that the runners get, so ARC would create runners without end; correct it or spec.template.metadata.labels"
            }
        }
    }
}

/// Rules `selector-mismatch` and `selector-broad`.
pub fn check(object: &Object<'_>, owner: Owner, faults: &mut Faults) {
    let selector = object.at(PATH);
    let template = object.at("spec.template.metadata.labels");
    let mut is_empty = true;
    for term in selector::terms(selector) {
        match term {
            Ok(term) if term.operator == Operator::Equals && owner.overwrites(&term.key) => {
                // The autoscaler reads a RunnerSet's selector as it is written.
                is_empty &= term.key == TEMPLATE_HASH;
                continue;
            }
            Ok(term) => check_term(
                &term,
                owner.runner_label(object, template, &term.key),
                owner,
                faults,
            ),
            Err(bad) => faults.add(Rule::SelectorMismatch, &bad.path(PATH), bad.problem),
        }
        is_empty = false;
    }
    match (owner, selector.is_null()) {
        (Owner::ReplicaSet, true) => faults.add(Rule::SelectorMismatch, PATH, "is not set and so matches nothing: ARC would create runners without end; select the template's labels"),
        (Owner::ReplicaSet, false) if is_empty => faults.add(Rule::SelectorMismatch, PATH, "is empty and so matches every Runner in the namespace: ARC would delete those of other pools; select the template's labels"),
        (_, false) if is_empty => faults.add(Rule::SelectorBroad, PATH, "matches every runner in the namespace, so the autoscaler counts other pools' runners too; remove it to get the default"),
        _ => {}
    }
    if owner == Owner::Deployment && has_empty_list(selector.get("matchExpressions")) {
        faults.add(Rule::SelectorBroad, "spec.selector.matchExpressions", "holds an empty list, on which the controller can update its replica set for ever and never finish a rollout; remove that list");
    }
}

fn check_term(term: &Requirement, label: Value<'_>, owner: Owner, faults: &mut Faults) {
    let matches = match (label, term.operator) {
        (Value::Known(label), _) => term.matches(label),
        (Value::Unknown, Operator::Exists) => true,
        (Value::Unknown, Operator::DoesNotExist) => false,
        (Value::Unknown, _) => {
            let text = "tests a value that is chosen only later, and may miss the runners; remove this term";
            return faults.add(ConfigCheck::HashSelector, &term.path(PATH), text);
        }
    };
    if !matches {
        faults.add(Rule::SelectorMismatch, &term.path(PATH), owner.miss());
    }
}

fn has_empty_list(expressions: &Json<'_>) -> bool {
    let is_empty = |list: &Json<'_>| list.is_set() && list.items().is_empty();
    is_empty(expressions)
        || expressions
            .items()
            .iter()
            .any(|term| is_empty(term.get("values")))
}
