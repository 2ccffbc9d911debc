//! The chart's values, as one table. Its `values.yaml`, its schema and `poolwarden validate` follow it.

use poolwarden::registry::SYSTEMS;
use serde_json::{Map, Value, json};

/// The settings that the chart sets for each policy, and the value to use in their place.
pub(crate) const OWN_SETTINGS: [(&str, &str); 2] =
    [("gate", "addOns.approval"), ("lookups", "addOns.lookups")];

pub(crate) struct Key {
    pub name: &'static str,
    pub shape: Shape,
    about: &'static str,
}

/// Each with its default, unless that is false or empty.
pub(crate) enum Shape {
    Flag,
    Text(&'static str),
    /// The first is the default.
    Choice(&'static [&'static str]),
    Systems,
    Settings,
    /// A list of maps with these keys, of which the first two are required.
    List(&'static [Key]),
    Texts,
    Map(&'static [Key]),
}

const fn key(name: &'static str, shape: Shape, about: &'static str) -> Key {
    Key { name, shape, about }
}

const OPERATORS: &[&str] = &["In", "NotIn", "Exists", "DoesNotExist"];

#[rustfmt::skip]
pub(crate) const VALUES: &[Key] = &[
    key("module", Shape::Text(""), "The module's URL. A chart that `make push` pushed knows it already."),
    key("systems", Shape::Systems, "A list of folder names of deploy/, or auto for those whose APIs the cluster serves."),
    key("mode", Shape::Choice(&["monitor", "protect"]), "monitor only warns, and protect also fixes and denies. Kubewarden allows no way back."),
    key("settings", Shape::Settings, "For every policy, the gate policies too. Each kind under `kinds` is guarded as well."),
    key("addOns", Shape::Map(&[
        key("approval", Shape::Flag, "Asks for approval from 10 members up, unless settings.approval says otherwise. Adds the gate policies, which fail closed under protect, and lookups of pools."),
        key("audit", Shape::Flag, "Lets Kubewarden's audit scanner report faults in stored objects. This is no audit trail: approvals are in the API server's audit log."),
        key("lookups", Shape::Flag, "Lets the policies read the cluster, which includes getting any Secret."),
    ]), "Each applies to the systems that have it."),
    key("namespaceExpressions", Shape::List(&[
        key("key", Shape::Text(""), "A label of the namespace."),
        key("operator", Shape::Choice(OPERATORS), "As in a label selector."),
        key("values", Shape::Texts, "For In and NotIn."),
    ]), "The matchExpressions of every policy's namespaceSelector."),
    key("gateConditions", Shape::List(&[
        key("name", Shape::Text(""), "A name of its own."),
        key("expression", Shape::Text(""), "CEL. A write for which it is false passes the gate."),
    ]), "More matchConditions for the gate policies. The exempt users and groups need none."),
    key("kubewarden", Shape::Map(&[
        key("policyServer", Shape::Text("default"), "The PolicyServer that runs the policies. It cannot be changed later."),
        key("namespace", Shape::Text("kubewarden"), "The namespace of the next two."),
        key("policyServerAccount", Shape::Text("policy-server"), "The ServiceAccount that makes the lookups."),
        key("auditScannerAccount", Shape::Text("audit-scanner"), "The ServiceAccount of the audit scanner."),
    ]), "Where Kubewarden is. The defaults are those of its charts."),
];

pub(crate) fn system_ids() -> Vec<&'static str> {
    SYSTEMS.iter().map(|system| system.id).collect()
}

/// The text of the chart's `values.yaml`.
pub fn default_values() -> String {
    Vec::from_iter(VALUES.iter().map(|key| documented(key, ""))).join("\n")
}

fn documented(key: &Key, indent: &str) -> String {
    let default = match key.shape {
        Shape::Flag => " false\n".to_owned(),
        Shape::Text("") => " \"\"\n".to_owned(),
        Shape::Text(text) | Shape::Choice(&[text, ..]) => format!(" {text}\n"),
        Shape::Systems => " auto\n".to_owned(),
        Shape::Settings => " {}\n".to_owned(),
        Shape::List(_) | Shape::Texts | Shape::Choice(_) => " []\n".to_owned(),
        Shape::Map(keys) => {
            "\n".to_owned() + &String::from_iter(keys.iter().map(|key| documented(key, "  ")))
        }
    };
    format!("{indent}# {}\n{indent}{}:{default}", key.about, key.name)
}

/// The chart's `values.schema.json`, around the schema of the settings.
pub fn values_schema(mut settings: Value) -> Value {
    let mut lift = |key| {
        settings
            .as_object_mut()
            .and_then(|schema| schema.remove(key))
    };
    // References start at the root. Helm 3 knows no later draft than this one.
    let (definitions, _) = (lift("$defs"), lift("$schema"));
    let mut schema = map_schema(VALUES, &settings);
    schema["$schema"] = json!("http://json-schema.org/draft-07/schema#");
    schema["$defs"] = definitions.unwrap_or_else(|| json!({}));
    // Helm gives this to every subchart.
    schema["properties"]["global"] = json!({"type": "object"});
    schema
}

fn map_schema(keys: &[Key], settings: &Value) -> Value {
    let property = |key: &Key| {
        let mut schema = match key.shape {
            Shape::Flag => json!({"type": "boolean"}),
            Shape::Text(_) => json!({"type": "string"}),
            Shape::Choice(words) => json!({"enum": words}),
            Shape::Systems => json!({
                "type": ["string", "array"],
                "pattern": "^auto$",
                "items": {"enum": system_ids()},
            }),
            Shape::Settings => settings.clone(),
            Shape::List(keys) => {
                let mut item = map_schema(keys, settings);
                item["required"] = keys.iter().take(2).map(|key| key.name).collect();
                json!({"type": "array", "items": item})
            }
            Shape::Texts => json!({"type": "array", "items": {"type": "string"}}),
            Shape::Map(keys) => map_schema(keys, settings),
        };
        schema["description"] = json!(key.about);
        (key.name.to_owned(), schema)
    };
    let properties = Map::from_iter(keys.iter().map(property));
    json!({"type": "object", "properties": properties, "additionalProperties": false})
}
