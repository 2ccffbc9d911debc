//! The policy's settings, from a plain file or from the policies that deploy it.

use poolwarden::Settings;
use poolwarden::lookup::Resource;

use crate::reader::Node;
use crate::source::{InputError, Manifest, Source};

/// Settings by kind, since a file of policies may give each system its own.
pub(crate) struct Policies {
    /// Never empty. The first also serves the kinds that none names.
    policies: Vec<Policy>,
    pub notes: Vec<String>,
}

struct Policy {
    resources: Vec<String>,
    settings: Settings,
}

impl Policies {
    /// `context` is what lookups can see, if anything was given.
    pub fn new(
        source: Option<&Source>,
        context: Option<&[Manifest<'_>]>,
    ) -> Result<Self, InputError> {
        let mut policies = source.map(read).transpose()?.unwrap_or_default();
        if policies.is_empty() {
            let is_given = |resource: &Resource| {
                context.is_some_and(|all| all.iter().any(|one| one.kind == resource.kind()))
            };
            let given: Vec<Resource> = Resource::ALL.iter().copied().filter(is_given).collect();
            policies.push(Policy {
                resources: Vec::new(),
                settings: Settings::default().with_lookups(&given),
            });
        }
        let wants_lookups = policies
            .iter()
            .any(|policy| !policy.settings.lookups().is_empty());
        let mut notes = Vec::new();
        if wants_lookups && context.is_none() {
            // An empty cluster would make every reference look missing.
            for policy in &mut policies {
                policy.settings = policy.settings.clone().with_lookups(&[]);
            }
            notes.push("The settings turn lookups on, but no context was given, so the server may find more.".into());
        } else if !wants_lookups && context.is_some_and(|all| !all.is_empty()) {
            notes.push("The context was not used: no lookup is on that reads it.".into());
        }
        Ok(Self { policies, notes })
    }

    pub fn settings_for(&self, plural: &str) -> &Settings {
        let named = self
            .policies
            .iter()
            .find(|policy| policy.resources.iter().any(|resource| resource == plural));
        &named.unwrap_or(&self.policies[0]).settings
    }
}

fn read(source: &Source) -> Result<Vec<Policy>, InputError> {
    let roots: Vec<&Node> = source.stream.roots().collect();
    match roots[..] {
        [] => Ok(Vec::new()),
        _ if roots.iter().any(|root| root.get("kind").is_some()) => deployed(source),
        [root] => Ok(vec![Policy {
            resources: Vec::new(),
            settings: parse(source, root)?,
        }]),
        [_, second, ..] => Err(source.error_at(
            second.span.start,
            "settings are one document, and this is a second",
        )),
    }
}

fn deployed(source: &Source) -> Result<Vec<Policy>, InputError> {
    let manifests = Manifest::all_in(std::slice::from_ref(source))?;
    let is_policy = |manifest: &&Manifest<'_>| {
        matches!(manifest.kind, "ClusterAdmissionPolicy" | "AdmissionPolicy")
    };
    let mut specs: Vec<&Node> = manifests
        .iter()
        .filter(is_policy)
        .filter_map(|policy| policy.node.get("spec"))
        .collect();
    // A cluster's policies may include other modules, whose settings mean nothing here.
    let is_ours = |spec: &&Node| {
        spec.text("module")
            .is_some_and(|module| module.contains("poolwarden"))
    };
    if specs.iter().any(is_ours) {
        specs.retain(is_ours);
    }
    if specs.is_empty() {
        return Err(source.error_at(
            0,
            "expected poolwarden's settings or a ClusterAdmissionPolicy",
        ));
    }
    // The non-mutating approval gate repeats only a part of the settings.
    specs.sort_by_key(|spec| {
        spec.get("mutating")
            .is_none_or(|flag| flag.to_value() != true)
    });
    let policy = |spec: &Node| {
        let settings = spec.get("settings").filter(|settings| !settings.is_null());
        let settings = settings
            .map(|settings| parse(source, settings))
            .transpose()?
            .unwrap_or_default();
        let rules = spec.get("rules").into_iter().flat_map(Node::items);
        let resources = rules
            .filter_map(|rule| rule.get("resources"))
            .flat_map(Node::items);
        Ok(Policy {
            resources: resources
                .filter_map(|name| name.to_value().as_str().map(str::to_owned))
                .collect(),
            settings,
        })
    };
    specs.into_iter().map(policy).collect()
}

fn parse(source: &Source, settings: &Node) -> Result<Settings, InputError> {
    Settings::parse(&settings.to_value().to_string())
        .map_err(|error| source.error_at(first_refused(settings), error.to_string()))
}

/// The place of the first setting, or rule, that is refused even on its own.
fn first_refused(settings: &Node) -> usize {
    let is_refused = |alone: serde_json::Value| Settings::parse(&alone.to_string()).is_err();
    let Some(setting) = settings
        .fields()
        .iter()
        .find(|field| is_refused(serde_json::json!({&field.key: field.value.to_value()})))
    else {
        return settings.span.start;
    };
    let mut rules = setting
        .value
        .fields()
        .iter()
        .filter(|_| setting.key == "rules");
    let rule = rules
        .find(|rule| is_refused(serde_json::json!({"rules": {&rule.key: rule.value.to_value()}})));
    rule.unwrap_or(setting).start
}
