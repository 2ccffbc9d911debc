//! The request that the API server would send to the policy for a change.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::server;
use crate::manifest::change::Change;
use crate::manifest::kinds::{Kind, Kinds};
use crate::manifest::source::{InputError, Manifest};
use crate::report::Caveat;

pub(super) const DEFAULT_NAMESPACE: &str = "default";
/// An ordinary person: no controller, and exempt from nothing.
const DEFAULT_USER: &str = "local-user";
/// The API server adds this group to everyone who has logged in.
const AUTHENTICATED: &str = "system:authenticated";

/// Who sends the requests.
#[derive(Default)]
pub(super) struct Requester {
    pub user: Option<String>,
    pub groups: Vec<String>,
}

impl Requester {
    /// Like impersonation, this gives a ServiceAccount its own groups unless others are named.
    fn user_info(&self) -> Value {
        let user = self.user.as_deref().unwrap_or(DEFAULT_USER);
        let mut groups = self.groups.clone();
        let account = user.strip_prefix("system:serviceaccount:");
        if let Some((namespace, _)) = account.and_then(|it| it.split_once(':'))
            && groups.is_empty()
        {
            groups.push("system:serviceaccounts".into());
            groups.push(format!("system:serviceaccounts:{namespace}"));
        }
        if !groups.iter().any(|group| group == AUTHENTICATED) {
            groups.push(AUTHENTICATED.into());
        }
        json!({"username": user, "groups": groups})
    }
}

/// An AdmissionRequest, and what making it took on trust.
pub(crate) struct Admission {
    pub request: Value,
    /// The name of its resource.
    pub plural: String,
    pub caveats: BTreeSet<Caveat>,
    /// Made here from a manifest, not replayed from an AdmissionReview.
    pub is_simulated: bool,
    pub is_strict: bool,
    /// Whether nothing named the namespace that it has.
    pub is_namespace_assumed: bool,
}

impl Admission {
    /// `None` unless the object is guarded. `namespace` is for objects that name none.
    pub(super) fn of(
        change: &Change<'_>,
        kinds: &Kinds,
        namespace: Option<&str>,
        requester: &Requester,
    ) -> Result<Option<Self>, InputError> {
        let is_review =
            |it: &&Manifest<'_>| (it.group(), it.kind) == ("admission.k8s.io", "AdmissionReview");
        if let Some(review) = change.new.as_ref().filter(is_review) {
            return Self::replay(review, kinds, change.is_strict).map(Some);
        }
        if change.deletes_namespace() {
            let kind = Kind::namespace();
            return Ok(Some(Self::simulate(change, &kind, None, requester)));
        }
        // An object selector matches if either side does.
        let is_guarded = (change.old.iter().chain(&change.new)).any(|side| kinds.guards(side));
        let subject = change.subject();
        let kind = kinds
            .find(subject.group(), subject.kind)
            .filter(|_| is_guarded);
        Ok(kind.map(|kind| Self::simulate(change, kind, change.namespace(namespace), requester)))
    }

    /// The text at a JSON pointer into the request.
    pub fn text(&self, pointer: &str) -> &str {
        let value = self.request.pointer(pointer);
        value.and_then(Value::as_str).unwrap_or_default()
    }

    /// A recorded request goes to the policy as it is.
    fn replay(review: &Manifest<'_>, kinds: &Kinds, is_strict: bool) -> Result<Self, InputError> {
        let request = review.node.get("request").map(|request| request.to_value());
        let request = request.filter(Value::is_object);
        let mut admission = Self {
            request: request.ok_or_else(|| review.error("the AdmissionReview has no request"))?,
            plural: String::new(),
            caveats: BTreeSet::new(),
            is_simulated: false,
            is_strict,
            is_namespace_assumed: false,
        };
        // It may lack its resource.
        let name = admission.text("/kind/kind");
        admission.plural = match kinds.find(admission.text("/kind/group"), name) {
            Some(kind) => kind.plural_of(name),
            None => admission.text("/resource/resource").into(),
        };
        Ok(admission)
    }

    fn simulate(
        change: &Change<'_>,
        kind: &Kind,
        named: Option<&str>,
        requester: &Requester,
    ) -> Self {
        let namespace = (!kind.is_cluster_scoped).then(|| named.unwrap_or(DEFAULT_NAMESPACE));
        let [mut old, mut new] =
            [&change.old, &change.new].map(|side| side.as_ref().map(|it| it.sent_to(namespace)));
        let mut caveats = match &mut new {
            Some(new) => server::prepare(new, old.as_mut()),
            None => old.iter_mut().filter_map(server::prepare_stored).collect(),
        };
        let subject = change.subject();
        let (version, plural) = (subject.version(), kind.plural_of(subject.kind));
        if !kind.versions.iter().any(|known| known == version) {
            caveats.insert(Caveat::OtherVersion);
        }
        let group_version_kind =
            json!({"group": kind.group, "version": version, "kind": subject.kind});
        let resource = json!({"group": kind.group, "version": version, "resource": plural});
        let mut request = json!({
            "uid": "00000000-0000-0000-0000-000000000000",
            "kind": group_version_kind,
            "requestKind": group_version_kind,
            "resource": resource,
            "requestResource": resource,
            "name": subject.name,
            "namespace": namespace,
            "operation": change.operation(),
            "userInfo": requester.user_info(),
            "dryRun": true,
        });
        request["object"] = new.unwrap_or_default();
        request["oldObject"] = old.unwrap_or_default();
        Self {
            request,
            plural,
            caveats,
            is_simulated: true,
            is_strict: change.is_strict,
            is_namespace_assumed: named.is_none() && namespace.is_some(),
        }
    }
}
