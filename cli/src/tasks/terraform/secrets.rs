//! The values of a plan that a report must not show.
//!
//! A sensitive value can end up in a `yaml_body`, where no mark tells it from the rest. So every
//! sensitive value of the whole plan is hidden, wherever it turns up.

use serde_json::Value;

use super::plan::{Plan, Planned, find_marked};
use crate::render::job::text;
use crate::report::secrets::Secrets;
use crate::repository::kustomization::items;

pub fn of(plan: &Plan) -> Secrets {
    let mut values = Vec::new();
    let root = &plan.configuration["root_module"];
    for (name, variable) in &plan.variables {
        if root["variables"][name]["sensitive"] == true {
            values.push(&variable["value"]);
        }
    }
    let mut calls = Vec::from_iter(members(&root["module_calls"]));
    while let Some((_, call)) = calls.pop() {
        calls.extend(members(&call["module"]["module_calls"]));
        for (name, variable) in members(&call["module"]["variables"]) {
            if variable["sensitive"] == true {
                values.extend([
                    &variable["default"],
                    &call["expressions"][name]["constant_value"],
                ]);
            }
        }
    }
    let mut modules = vec![&plan.prior_state["values"]["root_module"]];
    while let Some(module) = modules.pop() {
        modules.extend(items(&module["child_modules"]));
        for resource in items(&module["resources"]) {
            find_marked(
                &resource["values"],
                &resource["sensitive_values"],
                &mut values,
            );
        }
    }
    let changes = || plan.resources().iter().map(|it| &it.change);
    values.extend(changes().flat_map(Planned::sensitive));

    let mut secrets = Secrets::default();
    for value in values {
        secrets.add_scalars(value);
        // A secret is often a document, of which a pool gets one part.
        for part in items(value).iter().chain([value]) {
            secrets.add_scalars(&document(part));
        }
    }
    let mut in_bodies = Secrets::default();
    for change in changes().filter(|it| it.writes()) {
        add_from_bodies(change, &secrets, &mut in_bodies);
    }
    secrets.extend(&in_bodies);
    secrets
}

/// Adds the fields that `sensitive_fields` names, and the old values that secrets take the place of.
/// A plan does not hold a sensitive variable's earlier value apart from the body.
fn add_from_bodies(change: &Planned, known: &Secrets, found: &mut Secrets) {
    let sides = [&change.before, &change.after];
    let bodies = sides.map(|attributes| document(&attributes["yaml_body"]));
    for field in sides.iter().flat_map(|it| items(&it["sensitive_fields"])) {
        for body in &bodies {
            found.add_scalars(text(field).split('.').fold(body, |it, key| &it[key]));
        }
    }
    let [old, new] = bodies.each_ref().map(scalars);
    let changed = new.iter().filter(|it| !old.contains(it));
    if changed.map(|it| text(it)).any(|it| known.hide(&it) != it) {
        (old.iter().filter(|it| !new.contains(it))).for_each(|it| found.add_scalars(it));
    }
}

fn scalars(value: &Value) -> Vec<&Value> {
    match value {
        Value::Object(fields) => fields.values().flat_map(scalars).collect(),
        Value::Array(items) => items.iter().flat_map(scalars).collect(),
        scalar => vec![scalar],
    }
}

/// What a string of YAML or JSON holds, or null.
fn document(written: &Value) -> Value {
    let stream = written
        .as_str()
        .and_then(|it| crate::yaml::read(it.as_bytes()).ok());
    let root = stream.as_ref().and_then(|it| it.roots().next());
    root.map(|it| it.to_value()).unwrap_or_default()
}

fn members(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}
