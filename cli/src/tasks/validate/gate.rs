//! Warns of a gate that is valid, and protects less than its author will expect.

use poolwarden::Settings;
use serde_json::Value;

use crate::deploy::{POLICY_KIND, ROLE_LABEL, Role, chart_policies, exemption_condition};
use crate::manifest::source::{InputError, Source};
use crate::yaml::Node;

/// The path of the key that it is about, and the text.
type Warning = (String, String);

/// `written` holds the settings, bare or within a policy.
pub(super) fn of_settings(source: &Source, written: &Node, settings: &Settings) -> Vec<InputError> {
    let is_gate = written.to_value()["gate"] == true;
    located(source, written, gates_nothing(settings).filter(|_| is_gate))
}

pub(super) fn of_policy(source: &Source, node: &Node, settings: &Settings) -> Vec<InputError> {
    let policy = node.to_value();
    let freeze = unreached_by_freeze(&policy, settings);
    let mut warnings = Vec::from_iter(freeze.map(|(path, text)| (format!("spec.{path}"), text)));
    let spec = &policy["spec"];
    if is_gate(&policy) && spec["failurePolicy"] != "Ignore" {
        warnings.extend(blocks_in_outage(spec));
    }
    located(source, node, warnings)
}

pub(super) fn of_values(source: &Source, root: &Node) -> Vec<InputError> {
    let values = root.to_value();
    let mut warnings = Vec::new();
    for policy in chart_policies(source).unwrap_or_default() {
        let Ok(settings) = Settings::parse(&policy["spec"]["settings"].to_string()) else {
            continue;
        };
        if is_gate(&policy) {
            warnings.extend(gates_nothing(&settings).map(|(_, text)| ("addOns".into(), text)));
        }
        // Without a list of systems, only the cluster knows which are installed.
        if values["systems"].is_array() {
            warnings.extend(unreached_by_freeze(&policy, &settings));
        }
        let add_ons = &values["addOns"];
        if settings.holds_changes() && add_ons["approval"] != true && add_ons["lookups"] != true {
            let text = "without addOns.approval, nothing is held while the policy server is down or when a namespace is deleted";
            warnings.push(("settings".into(), text.into()));
        }
    }
    warnings.sort();
    warnings.dedup();
    located(source, root, warnings)
}

fn located(
    source: &Source,
    node: &Node,
    warnings: impl IntoIterator<Item = Warning>,
) -> Vec<InputError> {
    let locate = |(path, text): Warning| source.error_at(node.locate(&path), text);
    warnings.into_iter().map(locate).collect()
}

fn is_gate(policy: &Value) -> bool {
    policy["kind"] == POLICY_KIND
        && policy["metadata"]["labels"][ROLE_LABEL] == Role::ApprovalGate.as_str()
}

fn gates_nothing(settings: &Settings) -> Option<Warning> {
    let text = "the gate gates nothing, since neither approval nor a freeze is in force; set approval: {}, and leave the rule rollout-approval on";
    (!settings.holds_changes()).then(|| ("gate".into(), text.into()))
}

/// Names a kind that the policy sees, and that none of its freezes can reach.
fn unreached_by_freeze(policy: &Value, settings: &Settings) -> Option<Warning> {
    let scope = settings.freeze_for_namespaces_only()?;
    let rules = policy["spec"]["rules"].as_array()?;
    let names = |list: &Value, name: &str| {
        let mut items = list.as_array().into_iter().flatten();
        items.any(|item| item == name || item == "*")
    };
    let mut kinds = settings.kinds();
    kinds.retain(|kind| {
        let mut rules = rules.iter();
        kind.has_pools
            && kind.is_cluster_scoped
            && rules.any(|it| {
                names(&it["apiGroups"], kind.group) && names(&it["resources"], kind.plural)
            })
    });
    let kind = kinds.first()?;
    let text = format!(
        "this freeze can never match {}.{}, which have no namespace; add a scope with a selector, or set freeze at the top level",
        kind.plural, kind.group
    );
    Some((format!("settings.scopes[{scope}].namespaces"), text))
}

fn blocks_in_outage(spec: &Value) -> Option<Warning> {
    if spec["mode"] == "monitor" {
        let text = "this gate is in monitor mode, and still refuses changes while the policy server is down; set failurePolicy: Ignore until it protects";
        return Some(("spec.mode".into(), text.into()));
    }
    let needed = exemption_condition(&spec["settings"])?;
    let mut conditions = spec["matchConditions"].as_array().into_iter().flatten();
    let text = "this gate refuses the exempt users and groups while the policy server is down; write the settings with `poolwarden policies --component`";
    (!conditions.any(|it| *it == needed)).then(|| ("spec.settings".into(), text.into()))
}
