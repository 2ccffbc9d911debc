//! The JSON Schema of the settings, for editors and linters.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{Schema, SchemaGenerator, json_schema};
use serde_json::{Map, Value, json};

use super::spec::SettingsSpec;
use crate::kube::resource::Resource;
use crate::outcome::config_checks::ConfigCheck;
use crate::outcome::rules::Rule;

/// The JSON Schema of the settings, derived from the types that read them.
pub fn settings_schema() -> Value {
    let settings = SchemaSettings::draft2020_12().with_transform(RecursiveTransform(tidy));
    let mut schema = settings
        .into_generator()
        .into_root_schema_for::<SettingsSpec>();
    schema.insert("title".to_owned(), "poolwarden settings".into());
    schema.to_value()
}

fn tidy(schema: &mut Schema) {
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = description.replace('\n', " ");
    }
    // Kubernetes' own types skip an unknown key, but the settings refuse it everywhere.
    if schema.get("properties").is_some() {
        schema.insert("additionalProperties".to_owned(), false.into());
    }
}

pub(super) fn rules(_: &mut SchemaGenerator) -> Schema {
    let property = |id: String, summary: &str, rule: Rule| {
        let words = rule.actions().iter().map(|action| json!(action.as_str()));
        let schema = json!({
            "description": summary,
            // YAML 1.1 reads a bare `off` as false.
            "enum": Vec::from_iter(words.chain([json!(false)])),
            "default": rule.default_action().as_str(),
        });
        (id, schema)
    };
    let of_rule = |rule: &Rule| property(rule.id().to_owned(), rule.summary(), *rule);
    let of_check = |check: &ConfigCheck| property(check.id(), check.summary(), Rule::SuspectConfig);
    let rules = Rule::ALL.iter().map(of_rule);
    let properties = Map::from_iter(rules.chain(ConfigCheck::ALL.iter().map(of_check)));
    json_schema!({"type": "object", "properties": properties})
}

pub(super) fn lookups(_: &mut SchemaGenerator) -> Schema {
    let words = Vec::from_iter(Resource::ALL.iter().map(|resource| resource.word()));
    let declared = json!({"type": "string", "pattern": r"^[a-z0-9-]+\.[a-z0-9.-]+$"});
    json_schema!({"type": "array", "items": {"anyOf": [{"enum": words}, declared]}})
}

pub(super) fn patterns(_: &mut SchemaGenerator) -> Schema {
    json_schema!({"type": "array", "items": {"type": "string", "pattern": r"^([^*]+\*?|\*)$"}})
}

pub(super) fn tolerations(_: &mut SchemaGenerator) -> Schema {
    let properties = json!({
        "key": {"type": "string"},
        "operator": {"enum": ["Equal", "Exists"]},
        "value": {"type": "string"},
        "effect": {"enum": ["NoSchedule", "PreferNoSchedule", "NoExecute"]},
        "tolerationSeconds": {"type": "integer"},
    });
    json_schema!({"type": "array", "items": {"type": "object", "properties": properties}})
}

/// k8s-openapi's own schemas, here and above, would let any text pass as an operator.
pub(super) fn selector(_: &mut SchemaGenerator) -> Schema {
    let expression = json!({
        "type": "object",
        "required": ["key", "operator"],
        "properties": {
            "key": {"type": "string"},
            "operator": {"enum": ["In", "NotIn", "Exists", "DoesNotExist"]},
            "values": {"type": "array", "items": {"type": "string"}},
        },
    });
    json_schema!({
        "type": "object",
        "properties": {
            "matchLabels": {"type": "object", "additionalProperties": {"type": "string"}},
            "matchExpressions": {"type": "array", "items": expression},
        },
    })
}
