//! The policies for the kinds that a user's settings declare.

use poolwarden::Settings;
use serde_json::{Value, json};

use super::check_values::are_values;
use super::lookups::{self, Lookup};
use super::outage::exemption_condition;
use super::{Deployment, Guarded};
use crate::manifest::settings;
use crate::manifest::source::{InputError, Source};
use crate::yaml::emit;

/// The id of the system that the declared kinds make up.
pub(super) const ID: &str = "declared";

/// How to fill in the policies.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PolicyOptions {
    /// The module's URL, in place of the placeholder.
    pub module: Option<String>,
    /// Whether the policies only warn.
    pub is_monitor: bool,
}

impl PolicyOptions {
    /// What they set in the `spec` of every policy.
    pub(super) fn spec(&self) -> Vec<(&'static str, Value)> {
        let mut spec = Vec::from_iter(self.module.as_ref().map(|url| ("module", json!(url))));
        if self.is_monitor {
            // A gate that fails closed would refuse writes in an outage, whatever its mode.
            spec.extend([
                ("mode", json!("monitor")),
                ("failurePolicy", json!("Ignore")),
            ]);
        }
        spec
    }
}

/// The ClusterAdmissionPolicies for declared kinds.
#[derive(Debug)]
#[non_exhaustive]
pub struct DeclaredPolicies {
    /// The main policy, then the gate if the settings ask for approval, then the RBAC of any lookups.
    pub policies: Vec<Value>,
    /// What the user should know before applying them.
    pub notes: Vec<String>,
}

impl Deployment {
    /// That of the kinds which `settings` declare.
    pub fn declared(settings: &Settings) -> Self {
        Self::of(&guarded(settings))
    }
}

fn guarded(settings: &Settings) -> Guarded<'_> {
    let mut kinds = settings.kinds();
    kinds.retain(|kind| kind.is_declared);
    Guarded {
        id: ID,
        kinds,
        controllers: &[],
        lookups: &[],
    }
}

impl DeclaredPolicies {
    /// # Errors
    /// The source is not one document of valid settings, or these declare no kind.
    pub fn new(source: &Source, options: &PolicyOptions) -> Result<Self, InputError> {
        let (written, settings) = read_settings(source)?;
        let mut deployment = Deployment::declared(&settings);
        if deployment.base.is_empty() {
            let cause = "the settings declare no kind under `kinds`; the policies of the built-in ones are in deploy/";
            return Err(source.error_at(0, cause));
        }
        let mut policies = std::mem::take(&mut deployment.base);
        let mut notes = overridden(&settings);
        match deployment.add_on("approval") {
            // A gate fails closed, so nobody gets one who has no use for it.
            Some(add_on) if settings.holds_changes() => {
                let mut gate = add_on.objects[0].clone();
                if let Some(conditions) = gate["spec"]["matchConditions"].as_array_mut() {
                    conditions.extend(exemption_condition(&written));
                }
                policies.push(gate);
            }
            _ => notes.push("There is no gate, since nothing needs approval.".into()),
        }
        if options.module.is_none() {
            notes.push("The module's URL is a placeholder, which stops a PolicyServer; give yours with --module.".into());
        }
        let system = guarded(&settings);
        let asked = written["lookups"].as_array().map_or(&[][..], Vec::as_slice);
        let mut pools = Lookup::of_pools(&system);
        pools.retain(|lookup| asked.iter().any(|word| *word == lookup.word));
        for spec in policies.iter_mut().map(|policy| &mut policy["spec"]) {
            if !pools.is_empty() {
                lookups::turn_on(&pools, spec);
            }
            // Each policy has its own role, and no use for the lookups of built-in kinds.
            let shared = written.as_object().into_iter().flatten();
            for (key, value) in shared.filter(|(key, _)| *key != "lookups" && *key != "gate") {
                spec["settings"][key] = value.clone();
            }
            for (key, value) in options.spec() {
                spec[key] = value;
            }
        }
        if !pools.is_empty() {
            policies.extend(lookups::access(&system, "approval", &pools));
        }
        Ok(Self { policies, notes })
    }

    /// One document for each policy.
    pub fn as_yaml(&self) -> String {
        Vec::from_iter(self.policies.iter().map(emit::fresh_document)).join("---\n")
    }
}

pub(super) fn read_settings(source: &Source) -> Result<(Value, Settings), InputError> {
    let mut roots = source.stream.roots();
    let (Some(root), None) = (roots.next(), roots.next()) else {
        return Err(source.error_at(0, "expected one document of settings"));
    };
    let in_values = root.get("settings").filter(|_| are_values(root));
    let written = in_values.unwrap_or(root);
    Ok((written.to_value(), settings::parse(source, written)?))
}

/// Two policies that describe one kind differently would each stamp their own hash.
fn overridden(settings: &Settings) -> Vec<String> {
    let (declared, defaults) = (settings.kinds(), Settings::default());
    let notes = defaults.kinds().into_iter().filter_map(|built_in| {
        let name = (built_in.group, built_in.kind);
        declared.iter().find(|kind| kind.is_declared && (kind.group, kind.kind) == name)?;
        let (kind, system) = (built_in.kind, built_in.system?.id);
        Some(format!("{kind} is also built in; if the policies of {system} are installed, give them the same `kinds`."))
    });
    notes.collect()
}
