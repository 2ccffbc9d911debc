//! The policies that judge a request: from plain settings, the chart's values or Kubewarden policies.

mod chain;
mod scope;

use poolwarden::Settings;
use poolwarden::lookup::Resource;

use crate::deploy::chart_policies;
use crate::deploy::check_values::are_values;
use crate::manifest::kinds::Kinds;
use crate::manifest::settings::parse;
use crate::manifest::source::{InputError, Manifest, Source};
use crate::yaml::Node;
pub(super) use chain::Judged;
use scope::Scope;
pub(crate) use scope::dropped_labels;

pub(crate) const KUBEWARDEN: &str = "policies.kubewarden.io";
pub(crate) const POLICY_KINDS: [&str; 2] = ["ClusterAdmissionPolicy", "AdmissionPolicy"];

/// By its module's name, or by the label that the generated policies have.
pub(crate) fn is_poolwardens(policy: &serde_json::Value) -> bool {
    let module = policy["spec"]["module"].as_str().unwrap_or_default();
    module.contains("poolwarden")
        || policy["metadata"]["labels"]["app.kubernetes.io/name"] == "poolwarden"
}

#[derive(Clone)]
pub(crate) struct Policies {
    /// Never empty. Mutating policies come first, as in the API server.
    all: Vec<Policy>,
    /// The name of the file of settings, if that holds nothing.
    pub empty_file: Option<String>,
}

#[derive(Clone)]
struct Policy {
    name: String,
    scope: Scope,
    settings: Settings,
    is_monitor: bool,
}

impl Policy {
    fn for_everything(settings: Settings) -> Self {
        Self {
            name: String::new(),
            scope: Scope::default(),
            settings,
            is_monitor: false,
        }
    }
}

impl Policies {
    /// Without settings, the defaults hold, with `lookups` turned on.
    pub fn new(source: Option<&Source>, lookups: &[Resource]) -> Result<Self, InputError> {
        let mut policies = source.map(read).transpose()?.unwrap_or_default();
        if policies.is_empty() {
            let settings = Settings::default().with_lookups(lookups);
            policies.push(Policy::for_everything(settings));
        }
        Ok(Self {
            all: policies,
            empty_file: source.filter(|it| it.is_empty()).map(|it| it.name.clone()),
        })
    }

    pub fn settings(&self) -> impl Iterator<Item = &Settings> {
        self.all.iter().map(|policy| &policy.settings)
    }

    /// Those of the first policy that sees this resource, whatever its selectors.
    pub fn settings_for(&self, group: &str, plural: &str) -> Option<&Settings> {
        let request = serde_json::json!({"operation": "CREATE", "kind": {"group": group}});
        let policy = self
            .all
            .iter()
            .find(|policy| policy.scope.names(&request, plural));
        policy.map(|policy| &policy.settings)
    }

    pub fn only_monitor(&self) -> bool {
        self.all.iter().all(|policy| policy.is_monitor)
    }

    pub fn kinds(&self) -> Kinds {
        Kinds::of(self.settings())
    }

    /// The same policies, with these lookups in place of their own.
    pub fn with_lookups(&self, lookups: &[Resource]) -> Self {
        let mut policies = self.clone();
        for policy in &mut policies.all {
            policy.settings = policy.settings.with_lookups(lookups);
        }
        policies
    }
}

fn read(source: &Source) -> Result<Vec<Policy>, InputError> {
    let roots: Vec<&Node> = source.stream.roots().collect();
    match roots[..] {
        [] => Ok(Vec::new()),
        _ if roots.iter().any(|root| root.get("kind").is_some()) => deployed(source),
        [root] if are_values(root) => {
            deployed(&Source::of_objects(&source.name, &chart_policies(source)?)?)
        }
        [root] => Ok(vec![Policy::for_everything(parse(source, root)?)]),
        [_, second, ..] => Err(source.error_at(
            second.span.start,
            "settings are one document, and this is a second",
        )),
    }
}

fn deployed(source: &Source) -> Result<Vec<Policy>, InputError> {
    let manifests = Manifest::all_in(std::slice::from_ref(source))?;
    let mut specs: Vec<(&Manifest<'_>, &Node)> = manifests
        .iter()
        .filter(|manifest| POLICY_KINDS.contains(&manifest.kind))
        .filter_map(|policy| Some((policy, policy.node.get("spec")?)))
        .collect();
    // A cluster's policies may include other modules, whose settings mean nothing here.
    let is_ours = |(policy, _): &(&Manifest<'_>, _)| is_poolwardens(&policy.node.to_value());
    if specs.iter().any(is_ours) {
        specs.retain(is_ours);
    }
    if specs.is_empty() {
        return Err(source.error_at(
            0,
            "expected poolwarden's settings, the chart's values or a ClusterAdmissionPolicy",
        ));
    }
    specs.sort_by_key(|(_, spec)| {
        spec.get("mutating")
            .is_none_or(|flag| flag.to_value() != true)
    });
    let policy = |(manifest, spec): (&Manifest<'_>, &Node)| {
        let settings = spec.get("settings").map(|written| parse(source, written));
        Ok(Policy {
            name: manifest.name.into(),
            scope: Scope::read(manifest, spec)?,
            settings: settings.transpose()?.unwrap_or_default(),
            is_monitor: spec.text("mode") == Some("monitor"),
        })
    };
    specs.into_iter().map(policy).collect()
}
