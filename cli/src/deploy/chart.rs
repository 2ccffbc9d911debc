//! The policies that the chart installs for given values, so that `--settings` can take those.
//!
//! This follows `deploy/chart/templates` in all that bears on a verdict. A test compares the two.

use poolwarden::Settings;
use serde_json::{Value, json};

use super::{AddOn, Deployment, POLICY_KIND, ROLE_LABEL, check_values};
use crate::manifest::settings;
use crate::manifest::source::{InputError, Source};

/// `systems: auto` stands for every system, since an object's own system is surely served.
///
/// # Errors
/// The values are invalid, or install no policy.
pub fn chart_policies(source: &Source) -> Result<Vec<Value>, InputError> {
    let Some(root) = source.stream.roots().next() else {
        return Err(source.error_at(0, "expected the chart's values"));
    };
    let problems = check_values::problems(source, root);
    if !problems.is_empty() {
        return Err(settings::in_one(source, problems));
    }
    let settings = match root.get("settings") {
        Some(written) => settings::parse(source, written)?,
        None => Settings::default(),
    };
    let values = root.to_value();
    let mut systems = Deployment::built_in();
    if let Some(chosen) = values["systems"].as_array() {
        systems.retain(|system| chosen.iter().any(|id| *id == *system.id));
    }
    systems.push(Deployment::declared(&settings));
    let policies = Vec::from_iter(systems.iter().flat_map(|it| policies_of(it, &values)));
    if policies.is_empty() {
        let cause = "no system is chosen and no kind is declared, so the chart installs nothing";
        return Err(source.error_at(root.locate("systems"), cause));
    }
    Ok(policies)
}

fn policies_of(system: &Deployment, values: &Value) -> Vec<Value> {
    let is_on = |add_on: &&AddOn| values["addOns"][add_on.name] == true;
    let add_ons = Vec::from_iter(system.add_ons.iter().filter(is_on));
    let added = add_ons.iter().flat_map(|add_on| &add_on.objects);
    let objects = system.base.iter().chain(added);
    let policies = objects.filter(|object| object["kind"] == POLICY_KIND);
    policies.map(|it| filled(it, &add_ons, values)).collect()
}

fn filled(policy: &Value, add_ons: &[&AddOn], values: &Value) -> Value {
    let role = &policy["metadata"]["labels"][ROLE_LABEL];
    let mut policy = policy.clone();
    let spec = &mut policy["spec"];
    let applies = |add_on: &&&AddOn| add_on.roles.iter().any(|its| role == its.as_str());
    for add_on in add_ons.iter().filter(applies) {
        let defaults = add_on.spec["settings"].as_object().into_iter().flatten();
        for (key, value) in defaults {
            spec["settings"][key] = value.clone();
        }
        if let Some(rules) = add_on.spec.get("rules") {
            spec["rules"] = rules.clone();
        }
    }
    let settings = values["settings"].as_object().into_iter().flatten();
    for (key, value) in settings.filter(|(_, value)| !value.is_null()) {
        spec["settings"][key] = value.clone();
    }
    spec["mode"] = json!(values["mode"].as_str().unwrap_or("monitor"));
    let expressions = values["namespaceExpressions"].as_array();
    if let Some(expressions) = expressions.filter(|all| !all.is_empty()) {
        spec["namespaceSelector"] = json!({"matchExpressions": expressions});
    }
    policy
}
