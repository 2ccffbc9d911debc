//! The policies' findings about an object at rest.

use poolwarden::Finding;
use serde_json::{Value, json};

use super::assess;
use super::policies::Policies;
use super::world::World;
use crate::manifest::change::Change;
use crate::manifest::source::{InputError, Manifest, Source};

/// Assesses what Kubewarden's audit scanner would send: a CREATE by nobody, under the object's own
/// uid. The policy then trusts the baseline that the object holds.
pub(crate) fn audit(
    object: &Value,
    policies: &Policies,
    world: &mut World,
) -> Result<Vec<Finding>, InputError> {
    let mut request = request_about(object, "object");
    // A tidied dump lacks the uid.
    if let Some(Value::Object(metadata)) = request.pointer_mut("/object/metadata") {
        request["uid"] = metadata.entry("uid").or_insert(json!("unknown")).clone();
    }
    let mut review = json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview"});
    review["request"] = request;
    let sources = [Source::of_objects("the stored object", &[review])?];
    let change = Change {
        is_strict: true,
        ..Change::new(None, Manifest::all_in(&sources)?.pop())
    };
    let report = assess(&[change], policies, world, |_| {})?;
    let findings = report.objects.into_iter().flat_map(|it| it.findings);
    Ok(findings.map(|placed| placed.finding).collect())
}

/// A request by nobody that has a stored object as its `object` or as its `oldObject`.
pub(super) fn request_about(object: &Value, side: &str) -> Value {
    let api_version = object["apiVersion"].as_str().unwrap_or_default();
    let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
    json!({
        "operation": "CREATE",
        "kind": {"group": group, "version": version, "kind": object["kind"]},
        "name": object["metadata"]["name"],
        "namespace": object["metadata"]["namespace"],
        "userInfo": {},
        side: object,
    })
}
