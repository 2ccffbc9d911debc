//! Answers reads from a fixed set of objects.

use serde_json::{Value, json};

use super::{Backend, Query, failure};

const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// A cluster that holds exactly these objects.
#[derive(Clone, Debug, Default)]
pub struct Objects(pub Vec<Value>);

impl Backend for Objects {
    fn answer(&self, query: &Query) -> Result<Vec<u8>, String> {
        let mut of_kind = self.0.iter().filter(|object| {
            object["apiVersion"] == query.api_version && object["kind"] == query.kind
        });
        let reply = match &query.name {
            Some(name) => {
                let object = of_kind.find(|object| {
                    object["metadata"]["name"] == *name
                        && object["metadata"]["namespace"].as_str() == query.namespace.as_deref()
                });
                masked(object.ok_or_else(|| failure::not_found(query))?, query)
            }
            None => json!({
                "apiVersion": query.api_version,
                "kind": format!("{}List", query.kind),
                "metadata": {},
                "items": of_kind.map(|object| listed(object, query)).collect::<Vec<_>>(),
            }),
        };
        Ok(reply.to_string().into_bytes())
    }
}

/// An object as Kubewarden's watch cache keeps it.
fn listed(object: &Value, query: &Query) -> Value {
    let mut object = masked(object, query);
    let metadata = &mut object["metadata"];
    metadata["managedFields"] = json!([]);
    match metadata["annotations"].as_object_mut() {
        Some(annotations) => drop(annotations.remove(LAST_APPLIED)),
        None => metadata["annotations"] = json!({}),
    }
    object
}

fn masked(object: &Value, query: &Query) -> Value {
    let mut object = object.clone();
    if let Some(masks) = query.field_masks.as_ref().filter(|masks| !masks.is_empty()) {
        let never_masked = ["apiVersion", "kind", "metadata"];
        let masks = masks.iter().map(String::as_str);
        let masks = masks.filter(|mask| !mask.starts_with("metadata."));
        prune(&mut object, &masks.chain(never_masked).collect::<Vec<_>>());
    }
    object
}

/// Keeps what the dotted paths name. Arrays are transparent, and of `a` and
/// `a.b` the longer one wins.
fn prune(value: &mut Value, paths: &[&str]) {
    match value {
        _ if paths.is_empty() => {}
        Value::Array(items) => items.iter_mut().for_each(|item| prune(item, paths)),
        Value::Object(fields) => fields.retain(|key, field| {
            let steps = paths.iter().map(|p| p.split_once('.').unwrap_or((p, "")));
            let mut rests: Vec<_> = steps.filter(|s| s.0 == key).map(|s| s.1).collect();
            let named = !rests.is_empty();
            rests.retain(|rest| !rest.is_empty());
            prune(field, &rests);
            named
        }),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answer(name: Option<&str>, masks: &[&str]) -> Result<Value, String> {
        let pod = json!({
            "apiVersion": "v1", "kind": "Pod",
            "metadata": {"name": "a", "namespace": "ci", "annotations": {LAST_APPLIED: "{}"}},
            "spec": {"containers": [{"name": "c", "image": "i"}], "nodeName": "n"},
        });
        let query = Query {
            api_version: "v1".to_owned(),
            kind: "Pod".to_owned(),
            name: name.map(str::to_owned),
            namespace: name.map(|_| "ci".to_owned()),
            field_masks: Some(masks.iter().map(|&mask| mask.to_owned()).collect()),
            ..Query::default()
        };
        let reply = Objects(vec![pod]).answer(&query)?;
        Ok(serde_json::from_slice(&reply).unwrap())
    }

    #[test]
    fn masks_pass_through_arrays_and_spare_metadata() {
        let pod = answer(Some("a"), &["spec.containers.image", "metadata.name"]).unwrap();
        assert_eq!(pod["spec"], json!({"containers": [{"image": "i"}]}));
        assert_eq!(pod["metadata"]["annotations"][LAST_APPLIED], "{}");
    }

    #[test]
    fn a_list_lacks_the_last_applied_annotation() {
        let list = answer(None, &[]).unwrap();
        assert_eq!(list["items"][0]["metadata"]["annotations"], json!({}));
        assert_eq!(list["items"][0]["spec"]["nodeName"], "n");
    }

    #[test]
    fn an_absent_object_is_an_error() {
        let error = answer(Some("b"), &[]).unwrap_err();
        assert!(
            error.ends_with(r#"Cannot find v1/Pod named 'b' inside of namespace 'Some("ci")'"#)
        );
    }
}
