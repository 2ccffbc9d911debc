//! Which requests the API server sends to a policy: its rules and its two selectors.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::manifest::source::{InputError, Manifest};
use crate::yaml::Node;

/// The API server puts this label on every namespace, so it is known without the object.
const NAME_LABEL: &str = "kubernetes.io/metadata.name";

/// The default takes in everything.
#[derive(Clone, Default)]
pub(super) struct Scope {
    rules: Option<Vec<Rule>>,
    /// That of an AdmissionPolicy, which sees no other.
    namespace: Option<String>,
    namespace_selector: Selector,
    object_selector: Selector,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Match {
    No,
    Yes,
    /// It depends on labels of a namespace that was not given.
    Perhaps,
}

/// Versions do not count: by default the server converts a request to the one that a rule names.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Rule {
    api_groups: Option<Vec<String>>,
    resources: Option<Vec<String>>,
    operations: Option<Vec<String>>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Selector {
    match_labels: Option<BTreeMap<String, String>>,
    match_expressions: Option<Vec<Expression>>,
}

#[derive(Clone, Deserialize)]
struct Expression {
    key: String,
    operator: Operator,
    values: Option<Vec<String>>,
}

#[derive(Clone, Deserialize)]
enum Operator {
    In,
    NotIn,
    Exists,
    DoesNotExist,
}

/// The `matchLabels` of the policy's namespace selector, if Kubewarden leaves them out of the
/// webhook. It copies only the expressions when it adds the one that spares its own namespace.
pub(crate) fn dropped_labels<'a>(policy: &Manifest<'a>) -> Option<&'a Node> {
    let spec = policy.node.get("spec")?;
    let flag = spec.get("allowInsideAdmissionControllerNamespace");
    let is_copied_whole = flag.is_some_and(|flag| flag.to_value() == true);
    let labels = spec.get("namespaceSelector")?.get("matchLabels")?;
    (!is_copied_whole && !labels.fields().is_empty()).then_some(labels)
}

impl Scope {
    pub fn read(policy: &Manifest<'_>, spec: &Node) -> Result<Self, InputError> {
        let value = |key| spec.get(key).map(Node::to_value).unwrap_or_default();
        let refusal = |key: &str, what: &str| {
            (policy.source).error_at(spec.locate(key), format!("spec.{key} is not {what}"))
        };
        let selector = |key| {
            serde_json::from_value(value(key))
                .map(Option::unwrap_or_default)
                .map_err(|_| refusal(key, "a valid label selector"))
        };
        let mut namespace_selector: Selector = selector("namespaceSelector")?;
        if dropped_labels(policy).is_some() {
            namespace_selector.match_labels = None;
        }
        Ok(Self {
            rules: serde_json::from_value(value("rules"))
                .map_err(|_| refusal("rules", "a list of admission rules"))?,
            namespace: (policy.namespace)
                .filter(|_| policy.kind == "AdmissionPolicy")
                .map(str::to_owned),
            namespace_selector,
            object_selector: selector("objectSelector")?,
        })
    }

    /// Whether its rules take in the request's resource and operation.
    pub fn names(&self, request: &Value, plural: &str) -> bool {
        (self.rules.as_ref())
            .is_none_or(|rules| rules.iter().any(|rule| rule.matches(request, plural)))
    }

    /// `namespace_labels` is `None` if they are unknown.
    pub fn matches(
        &self,
        request: &Value,
        plural: &str,
        namespace_labels: Option<&Value>,
    ) -> Match {
        let namespace = request["namespace"]
            .as_str()
            .filter(|name| !name.is_empty());
        let selects = |side: &str| {
            let labels = &request[side]["metadata"]["labels"];
            let mut terms = self.object_selector.terms(|key| labels[key].as_str());
            request[side].is_object() && terms.all(|(_, holds)| holds)
        };
        let is_named = self.names(request, plural);
        let is_in_reach = self.namespace.is_none() || self.namespace.as_deref() == namespace;
        if !(is_named && is_in_reach && (selects("object") || selects("oldObject"))) {
            return Match::No;
        }
        // A namespace selector keeps out no cluster-scoped object, except a Namespace itself.
        let (namespace, namespace_labels) = match plural {
            "namespaces" => (
                request["name"].as_str(),
                Some(&request["oldObject"]["metadata"]["labels"]),
            ),
            _ => (namespace, namespace_labels),
        };
        let Some(namespace) = namespace else {
            return Match::Yes;
        };
        let label = |key: &str| match key {
            NAME_LABEL => Some(namespace),
            _ => namespace_labels?[key].as_str(),
        };
        let mut outcome = Match::Yes;
        for (key, holds) in self.namespace_selector.terms(label) {
            if key != NAME_LABEL && namespace_labels.is_none() {
                outcome = Match::Perhaps;
            } else if !holds {
                return Match::No;
            }
        }
        outcome
    }
}

impl Rule {
    fn matches(&self, request: &Value, plural: &str) -> bool {
        let lists = |names: &Option<Vec<String>>, wanted: Option<&str>| {
            let is_wanted = |name: &String| name == "*" || name == "*/*" || Some(&**name) == wanted;
            names.as_ref().is_none_or(|all| all.iter().any(is_wanted))
        };
        let group = request["kind"]["group"].as_str().unwrap_or_default();
        lists(&self.api_groups, Some(group))
            && lists(&self.resources, Some(plural))
            && lists(&self.operations, request["operation"].as_str())
    }
}

impl Selector {
    /// Each term's key, and whether it holds for the labels that `label` gives.
    fn terms<'v>(
        &self,
        label: impl Fn(&str) -> Option<&'v str> + Copy,
    ) -> impl Iterator<Item = (&str, bool)> {
        let labels = (self.match_labels.iter().flatten())
            .map(move |(key, value)| (key.as_str(), label(key) == Some(value)));
        let expressions = (self.match_expressions.iter().flatten()).map(move |expression| {
            let found = label(&expression.key);
            let mut values = expression.values.iter().flatten();
            let is_listed = values.any(|value| Some(value.as_str()) == found);
            let holds = match expression.operator {
                Operator::In => is_listed,
                Operator::NotIn => !is_listed,
                Operator::Exists => found.is_some(),
                Operator::DoesNotExist => found.is_none(),
            };
            (expression.key.as_str(), holds)
        });
        labels.chain(expressions)
    }
}
