//! The request that the API server would send to the policy for a manifest.

use std::collections::BTreeSet;

use poolwarden::registry::{Kind, SYSTEMS};
use serde_json::{Value, json};

use crate::caveat::Caveat;
use crate::server;
use crate::source::{InputError, Manifest};

pub(crate) const DEFAULT_NAMESPACE: &str = "default";

/// An AdmissionRequest, and what making it took on trust.
pub(crate) struct Admission {
    pub request: Value,
    pub caveats: BTreeSet<Caveat>,
    /// Made here from a manifest, not replayed from an AdmissionReview.
    pub is_simulated: bool,
}

/// The guarded kind that has this group and name, in any version.
pub(crate) fn known_kind(group: &str, kind: &str) -> Option<&'static Kind> {
    kinds().find(|known| known.group == group && known.kind == kind)
}

fn kinds() -> impl Iterator<Item = &'static Kind> {
    SYSTEMS.iter().flat_map(|system| system.kinds)
}

/// Whether a deployed policy's rules and object selector take in the object.
pub(crate) fn is_guarded(manifest: &Manifest<'_>) -> bool {
    let labels = manifest.metadata("labels");
    let has = |key, value: Option<&str>| {
        labels.is_some_and(|labels| {
            labels.get(key).is_some() && (value.is_none() || labels.text(key) == value)
        })
    };
    kinds()
        .filter(|known| known.group == manifest.group() && known.kind == manifest.kind)
        .any(|known| {
            known.labels.is_empty() || known.labels.iter().any(|label| has(label.key, label.value))
        })
}

/// A mistyped kind must not pass as one that the policy does not guard.
pub(crate) fn check_spelling(manifest: &Manifest<'_>) -> Result<(), InputError> {
    let (group, kind) = (manifest.group(), manifest.kind);
    let is_miscased = |known: &&Kind| {
        known.group.eq_ignore_ascii_case(group)
            && known.kind.eq_ignore_ascii_case(kind)
            && (known.group, known.kind) != (group, kind)
    };
    let cause = match kinds().find(is_miscased) {
        Some(known) if known.kind != kind => format!("the kind is spelled {}", known.kind),
        Some(known) => format!("the group in apiVersion is spelled {}", known.group),
        None if kind.chars().all(|c| c.is_ascii_alphanumeric() || c == '-') => return Ok(()),
        None => "a kind has only ASCII letters, digits and hyphens".to_owned(),
    };
    Err(manifest
        .source
        .error_at(manifest.node.locate("kind"), cause))
}

pub(crate) fn is_review(manifest: &Manifest<'_>) -> bool {
    manifest.group() == "admission.k8s.io" && manifest.kind == "AdmissionReview"
}

impl Admission {
    /// A recorded request goes to the policy as it is.
    pub fn replay(review: &Manifest<'_>) -> Result<Self, InputError> {
        let request = review
            .node
            .get("request")
            .map(|request| request.to_value())
            .filter(Value::is_object);
        let request = request.ok_or_else(|| review.error("the AdmissionReview has no request"))?;
        Ok(Self {
            request,
            caveats: BTreeSet::new(),
            is_simulated: false,
        })
    }

    pub fn simulate(
        kind: &Kind,
        new: &Manifest<'_>,
        old: Option<&Manifest<'_>>,
        namespace: &str,
        user: &str,
    ) -> Result<Self, InputError> {
        if new.name.is_empty()
            && new
                .node
                .get("metadata")
                .and_then(|metadata| metadata.text("generateName"))
                .is_none()
        {
            return Err(new.error(format!("the {} has no metadata.name", new.kind)));
        }
        let mut object = new.sent_to(namespace);
        let mut old_object = old.map(|old| old.sent_to(namespace));
        let mut caveats = server::prepare(new.kind, &mut object, old_object.as_mut());
        if new.version() != kind.version {
            caveats.insert(Caveat::OtherVersion);
        }
        let group_version_kind =
            json!({"group": kind.group, "version": new.version(), "kind": kind.kind});
        let resource =
            json!({"group": kind.group, "version": new.version(), "resource": kind.plural});
        let mut request = json!({
            "uid": "00000000-0000-0000-0000-000000000000",
            "kind": group_version_kind,
            "requestKind": group_version_kind,
            "resource": resource,
            "requestResource": resource,
            "name": new.name,
            "namespace": namespace,
            "operation": if old.is_some() { "UPDATE" } else { "CREATE" },
            "userInfo": {"username": user, "groups": ["system:authenticated"]},
            "dryRun": true,
        });
        request["object"] = object;
        request["oldObject"] = old_object.unwrap_or_default();
        Ok(Self {
            request,
            caveats,
            is_simulated: true,
        })
    }
}
