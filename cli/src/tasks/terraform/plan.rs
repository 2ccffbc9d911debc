//! The parts of `terraform show -json` that matter here.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

/// How to get a plan in the form that is read.
const SHOW: &str = "give the output of `terraform show -json PLANFILE`";
/// The kubectl provider marks these as sensitive whatever they hold.
const ALWAYS_SENSITIVE: [&str; 3] = ["yaml_body", "yaml_incluster", "live_manifest_incluster"];

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Plan {
    format_version: String,
    /// A plan without resources has this and no changes. A state has neither.
    planned_values: Option<serde::de::IgnoredAny>,
    resource_changes: Option<Vec<Resource>>,
    /// What Terraform will plan only in a later run.
    pub deferred_changes: Vec<Deferred>,
    pub errored: bool,
    pub variables: BTreeMap<String, Value>,
    pub configuration: Value,
    pub prior_state: Value,
}

#[derive(Deserialize)]
pub struct Deferred {
    pub resource_change: Resource,
}

#[derive(Deserialize)]
pub struct Resource {
    pub address: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub change: Planned,
}

/// The three last fields have the shape of the attributes, with `true` where they apply.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Planned {
    actions: Vec<String>,
    pub before: Value,
    pub after: Value,
    pub after_unknown: Value,
    before_sensitive: Value,
    after_sensitive: Value,
}

impl Plan {
    pub fn read(bytes: &[u8]) -> Result<Self, String> {
        if bytes.starts_with(b"PK") {
            return Err(format!("this is Terraform's binary plan; {SHOW}"));
        }
        let text = crate::yaml::decode(bytes).map_err(|error| error.cause)?;
        // The parser's own message can quote a value.
        let plan: Self = serde_json::from_str(&text).map_err(|error| {
            let (line, column) = (error.line(), error.column());
            format!("at line {line}, column {column}, this is not the JSON of a plan; {SHOW}")
        })?;
        if plan.planned_values.is_none() && plan.resource_changes.is_none() {
            Err(format!(
                "this holds no planned changes, so it may be a state; {SHOW}"
            ))
        } else if !matches!(plan.format_version.split('.').next(), Some("0" | "1")) {
            Err("its format_version is not 1.x, which is the one that poolwarden reads".into())
        } else {
            Ok(plan)
        }
    }

    pub fn resources(&self) -> &[Resource] {
        self.resource_changes.as_deref().unwrap_or_default()
    }
}

impl Planned {
    /// Such as `create`, `update`, `delete` or `forget`. A replacement has two actions.
    pub fn does(&self, action: &str) -> bool {
        self.actions.iter().any(|it| it == action)
    }

    pub fn writes(&self) -> bool {
        ["create", "update", "delete"]
            .iter()
            .any(|it| self.does(it))
    }

    /// The values of either side that are marked as sensitive.
    pub fn sensitive(&self) -> Vec<&Value> {
        let mut marked = Vec::new();
        find_marked(&self.before, &self.before_sensitive, &mut marked);
        find_marked(&self.after, &self.after_sensitive, &mut marked);
        marked
    }

    /// The first of these attributes with a part that is known only after the apply.
    pub fn unknown<'a>(&self, attributes: &[&'a str]) -> Option<&'a str> {
        attributes.iter().copied().find(|name| {
            let mut marked = Vec::new();
            find_marked(&Value::Null, &self.after_unknown[name], &mut marked);
            !marked.is_empty()
        })
    }
}

/// Adds to `found` the parts of `value` that have `true` at their place in `marks`.
pub fn find_marked<'v>(value: &'v Value, marks: &Value, found: &mut Vec<&'v Value>) {
    match marks {
        Value::Bool(true) => found.push(value),
        Value::Array(marks) => (marks.iter().enumerate())
            .for_each(|(index, marks)| find_marked(&value[index], marks, found)),
        Value::Object(marks) => (marks.iter())
            .filter(|(key, _)| !ALWAYS_SENSITIVE.contains(&key.as_str()))
            .for_each(|(key, marks)| find_marked(&value[key], marks, found)),
        _ => {}
    }
}
