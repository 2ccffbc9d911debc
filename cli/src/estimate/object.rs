//! A stored object, cut down to what an estimate reads.

use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use kube::core::Selector;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::group::Reference;
use super::time::{self, Time};

pub(crate) type Labels = BTreeMap<String, String>;

/// A kind that an estimate lists.
#[derive(Debug)]
pub(crate) struct Kind {
    pub group: &'static str,
    pub name: &'static str,
    pub plural: &'static str,
    /// The API versions that the code is written for.
    pub versions: &'static [&'static str],
    /// What is kept of each object besides its metadata and conditions. If empty, everything is.
    pub fields: &'static [&'static str],
}

impl Kind {
    /// As kubectl takes it, such as `nodeclaims.karpenter.sh`.
    pub fn resource(&self) -> String {
        match self.group {
            "" => self.plural.to_owned(),
            group => format!("{}.{group}", self.plural),
        }
    }
}

#[derive(Debug)]
pub(crate) struct Object {
    pub group: String,
    pub kind: String,
    /// Empty for a cluster-scoped object.
    pub namespace: String,
    pub name: String,
    pub labels: Labels,
    pub annotations: Labels,
    /// The kind and name of each owner.
    pub owners: Vec<(String, String)>,
    pub generation: Option<u64>,
    pub created: Option<Time>,
    pub deleted: Option<Time>,
    pub conditions: Vec<Condition>,
    pub body: Value,
}

#[derive(Debug)]
pub(crate) struct Condition {
    pub name: String,
    /// `None` for `Unknown`.
    pub status: Option<bool>,
    pub reason: String,
    pub message: String,
    pub since: Option<Time>,
    pub generation: Option<u64>,
}

/// The value at a path with dots, or null.
pub(crate) fn at<'v>(value: &'v Value, path: &str) -> &'v Value {
    path.split('.').fold(value, |value, key| &value[key])
}

/// The value at the first path that has one. API versions keep a field in different places.
pub(crate) fn first<'v>(value: &'v Value, paths: &[&str]) -> &'v Value {
    let mut values = paths.iter().map(|path| at(value, path));
    (values.find(|value| !value.is_null())).unwrap_or(&Value::Null)
}

/// Empty unless the value is a string.
pub(crate) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// Empty unless the value is a list.
pub(crate) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The item of a list that has this name.
pub(crate) fn named<'v>(list: &'v Value, name: &str) -> Option<&'v Value> {
    items(list).iter().find(|item| item["name"] == name)
}

/// Whether a controller's copy has every value of a template. The copy may have more, and may
/// spell a quantity differently or leave out a zero value, as Go does.
pub(crate) fn is_copied(template: &Value, copy: &Value) -> bool {
    let quantity = |value: &Value| match value {
        Value::String(text) => poolwarden::printed_quantity(text),
        other => poolwarden::printed_quantity(&other.to_string()),
    };
    match template {
        Value::Null => true,
        Value::Object(map) => map.iter().all(|(key, value)| is_copied(value, &copy[key])),
        Value::Array(list) => {
            (list.iter().enumerate()).all(|(at, item)| is_copied(item, &copy[at]))
        }
        _ if copy.is_null() => template == false || template == 0 || template == "",
        _ => template == copy || quantity(template) == quantity(copy),
    }
}

/// `None` for an absent or invalid selector, which matches nothing.
pub(crate) fn selector(value: &Value) -> Option<Selector> {
    Selector::try_from(LabelSelector::deserialize(value).ok()?).ok()
}

fn strings(map: &Value) -> Labels {
    let entries = map.as_object().into_iter().flatten();
    entries
        .map(|(key, value)| (key.clone(), text(value).to_owned()))
        .collect()
}

impl Object {
    /// Keeps `fields` of the value, or all of it if there are none.
    pub fn new(mut value: Value, fields: &[&str]) -> Self {
        let metadata = &value["metadata"];
        let owned = |value: &Value| text(value).to_owned();
        let owner = |owner: &Value| (owned(&owner["kind"]), owned(&owner["name"]));
        let api_version = text(&value["apiVersion"]);
        // Cluster API's v1beta1 has its newer conditions in a place of their own.
        let conditions = ["status.v1beta2.conditions", "status.conditions"].into_iter();
        let conditions = conditions.flat_map(|path| items(at(&value, path)));
        let mut object = Self {
            group: api_version.rsplit_once('/').unwrap_or_default().0.into(),
            kind: owned(&value["kind"]),
            namespace: owned(&metadata["namespace"]),
            name: owned(&metadata["name"]),
            labels: strings(&metadata["labels"]),
            annotations: strings(&metadata["annotations"]),
            owners: (items(&metadata["ownerReferences"]).iter().map(owner)).collect(),
            generation: metadata["generation"].as_u64(),
            created: time::instant(text(&metadata["creationTimestamp"])),
            deleted: time::instant(text(&metadata["deletionTimestamp"])),
            conditions: conditions.map(Condition::new).collect(),
            body: Value::Object(Map::new()),
        };
        for path in fields {
            if let Some(kept) = value.pointer_mut(&format!("/{}", path.replace('.', "/"))) {
                let place = (path.split('.')).fold(&mut object.body, |body, key| &mut body[key]);
                *place = kept.take();
            }
        }
        if fields.is_empty() {
            object.body = value;
        }
        object
    }

    pub fn at(&self, path: &str) -> &Value {
        at(&self.body, path)
    }

    pub fn text(&self, path: &str) -> &str {
        text(self.at(path))
    }

    pub fn label(&self, key: &str) -> Option<&str> {
        self.labels.get(key).map(String::as_str)
    }

    pub fn annotation(&self, key: &str) -> Option<&str> {
        self.annotations.get(key).map(String::as_str)
    }

    pub fn owner(&self, kind: &str) -> Option<&str> {
        let found = self.owners.iter().find(|(own, _)| own == kind);
        found.map(|(_, name)| name.as_str())
    }

    /// The condition, if it has this status.
    pub fn condition(&self, name: &str, status: bool) -> Option<&Condition> {
        let found = self.conditions.iter().find(|it| it.name == name);
        found.filter(|condition| condition.status == Some(status))
    }

    pub fn is(&self, condition: &str) -> bool {
        self.condition(condition, true).is_some()
    }

    pub fn is_a(&self, kind: &Kind) -> bool {
        self.group == kind.group && self.kind == kind.name
    }

    /// The latest generation that its controller says it has seen.
    pub fn observed_generation(&self) -> Option<u64> {
        let of_conditions = self.conditions.iter().filter_map(|it| it.generation);
        (self.at("status.observedGeneration").as_u64()).or(of_conditions.max())
    }

    /// Whether its controller reports on an earlier generation than the stored one.
    pub fn is_ahead_of_controller(&self) -> bool {
        let both = self.observed_generation().zip(self.generation);
        both.is_some_and(|(observed, stored)| observed < stored)
    }

    pub fn reference(&self) -> Reference {
        Reference::new(&self.kind, &self.namespace, &self.name)
    }
}

impl Condition {
    fn new(value: &Value) -> Self {
        Self {
            name: text(&value["type"]).to_owned(),
            status: text(&value["status"]).to_lowercase().parse().ok(),
            reason: text(&value["reason"]).to_owned(),
            message: text(&value["message"]).to_owned(),
            since: time::instant(text(&value["lastTransitionTime"])),
            generation: value["observedGeneration"].as_u64(),
        }
    }

    /// The controller's own words, on one line.
    pub fn says(&self) -> String {
        const LONGEST: usize = 300;
        let words = [&self.message, &self.reason, &self.name];
        let words = words.into_iter().find(|words| !words.is_empty());
        let words = words.into_iter().flat_map(|it| it.split_whitespace());
        let line = Vec::from_iter(words.filter(|word| *word != "*")).join(" ");
        line.chars().take(LONGEST).collect()
    }
}
