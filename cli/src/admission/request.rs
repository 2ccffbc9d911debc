//! The request that the API server would send to the policy for a manifest.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::admission::server;
use crate::manifest::kinds::Kind;
use crate::manifest::source::{InputError, Manifest};
use crate::report::caveat::Caveat;

pub(crate) const DEFAULT_NAMESPACE: &str = "default";

/// An AdmissionRequest, and what making it took on trust.
pub(crate) struct Admission {
    pub request: Value,
    pub caveats: BTreeSet<Caveat>,
    /// Made here from a manifest, not replayed from an AdmissionReview.
    pub is_simulated: bool,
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

    /// `namespace` is `None` for a cluster-scoped kind.
    pub fn simulate(
        kind: &Kind,
        new: &Manifest<'_>,
        old: Option<&Manifest<'_>>,
        namespace: Option<&str>,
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
        let mut caveats = server::prepare(&mut object, old_object.as_mut());
        if !kind.versions.iter().any(|known| known == new.version()) {
            caveats.insert(Caveat::OtherVersion);
        }
        let group_version_kind =
            json!({"group": kind.group, "version": new.version(), "kind": new.kind});
        let resource = json!({"group": kind.group, "version": new.version(), "resource": kind.plural_of(new.kind)});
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
