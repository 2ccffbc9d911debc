//! One payload to measure, and the answer that shows that it took the intended path.

use poolwarden::lookup::Snapshot;
use poolwarden_e2e::host::payload;
use poolwarden_testkit::{Case, review, stored};
use serde_json::{Map, Value, json};
use wasmtime_provider::wasmtime::Result;

use crate::cluster::Cluster;

pub struct Workload {
    pub name: String,
    pub payload: Vec<u8>,
    pub expected: Answer,
    pub cluster: Cluster,
}

impl Workload {
    pub fn new(name: &str, case: &Case, expected: Answer) -> Self {
        Workload {
            name: name.to_owned(),
            payload: payload_of(case),
            expected,
            cluster: Cluster::default(),
        }
    }

    /// With these objects for its lookups.
    pub fn in_cluster(self, objects: Vec<Value>) -> Self {
        let cluster = Cluster::new(objects);
        Workload { cluster, ..self }
    }
}

pub fn payload_of(case: &Case) -> Vec<u8> {
    payload(&case.request, &case.settings).expect("a case has a whole request")
}

/// The most telling thing in a reply.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Answer {
    Untouched,
    Mutated,
    Forecast,
    Denied,
    PastLimit,
}

impl Answer {
    pub fn of(reply: &[u8]) -> Result<Self> {
        let reply: Value = serde_json::from_slice(reply)?;
        Ok(
            if reply["warnings"].to_string().contains("past the limit") {
                Answer::PastLimit
            } else if reply["accepted"] != true {
                Answer::Denied
            } else if reply["audit_annotations"]["forecast"].is_string() {
                Answer::Forecast
            } else if reply["mutated_object"].is_object() {
                Answer::Mutated
            } else {
                Answer::Untouched
            },
        )
    }
}

/// The object with what poolwarden adds on CREATE under its default settings.
pub fn admitted(object: &Value) -> Value {
    let request = Case::create(object).request;
    stored(
        &request,
        &review(&request, &json!({}), &mut Snapshot::default()),
    )
}

/// The object with what the API server adds on a server-side apply.
pub fn applied(object: &Value) -> Value {
    const TIME: &str = "2026-01-01T00:00:00Z";
    let metadata = &object["metadata"];
    let owned = json!({
        "metadata": {"annotations": metadata["annotations"], "labels": metadata["labels"]},
        "spec": object["spec"],
    });
    let mut object = object.clone();
    object["metadata"]["managedFields"] = json!([{
        "apiVersion": object["apiVersion"],
        "fieldsType": "FieldsV1",
        "fieldsV1": field_set(&owned),
        "manager": "kubectl",
        "operation": "Apply",
        "time": TIME,
    }]);
    let metadata = &mut object["metadata"];
    metadata["creationTimestamp"] = TIME.into();
    metadata["generation"] = 1.into();
    metadata["resourceVersion"] = "4711".into();
    metadata["uid"] = "3f1c2a54-6b7d-4e89-9a0b-c1d2e3f4a5b6".into();
    object
}

/// A list whose items have a mount path or a name is owned item by item, and any other as a whole.
fn field_set(value: &Value) -> Value {
    let mut set = Map::new();
    for (key, member) in value.as_object().into_iter().flatten() {
        if !member.is_null() {
            set.insert(format!("f:{key}"), field_set(member));
        }
    }
    for item in value.as_array().into_iter().flatten() {
        if let Some(key) = ["mountPath", "name"]
            .iter()
            .find(|key| item.get(key).is_some())
        {
            let mut fields = field_set(item);
            fields["."] = json!({});
            set.insert(format!("k:{}", json!({*key: item[key]})), fields);
        }
    }
    set.into()
}
