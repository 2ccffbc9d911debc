//! Turns the policy's verdict on a change into the entries of a report.

use poolwarden::{Action, ApprovalTerms, Finding, Rule, Verdict, keys, shell_word};
use serde_json::Value;

use super::policies::Policies;
use super::request::Admission;
use super::server;
use crate::manifest::change::Change;
use crate::manifest::kinds::Kinds;
use crate::report::{Approval, Caveat, Object, Placed, PoolSize, Removal, Reviewed, TokenPlace};

/// One change's passage through the policies.
pub(crate) struct Outcome<'a> {
    /// The change's place among those that were assessed.
    pub index: usize,
    pub change: &'a Change<'a>,
    pub admission: Admission,
    pub verdict: Verdict,
    /// Those of the policy that asks for approval.
    pub terms: ApprovalTerms,
}

impl Outcome<'_> {
    pub(super) fn into_reviewed(self, policies: &Policies) -> Reviewed {
        let (admission, manifest) = (&self.admission, self.change.subject());
        let request = &admission.request;
        let object = Object {
            kind: admission.text("/kind/kind").into(),
            namespace: request["namespace"].as_str().map(str::to_owned),
            name: admission.text("/name").into(),
            ..describe(self.change)
        };
        let side = if request["object"].is_null() {
            "oldObject"
        } else {
            "object"
        };
        let recorded = manifest.node.get("request").and_then(|it| it.get(side));
        let node = recorded.filter(|_| !admission.is_simulated);
        let node = node.unwrap_or(manifest.node);
        let place = |finding: Finding| Placed {
            line: match self.change.origin {
                Some(_) => object.line,
                None => manifest.source.stream.line_at(node.locate(&finding.path)),
            },
            finding,
        };
        let mut caveats = admission.caveats.clone();
        if admission.is_simulated {
            caveats.extend(self.caveats());
        }
        Reviewed {
            group: admission.text("/kind/group").into(),
            operation: admission.text("/operation").into(),
            allowed: self.verdict.allowed(),
            approval: self.approval(&object),
            findings: self.verdict.findings.into_iter().map(place).collect(),
            forecast: self.verdict.forecast,
            pools: pools(&request[side], policies).unwrap_or_default(),
            rollout_hash: self.verdict.rollout_hash,
            approval_token: self.verdict.approval_token,
            caveats: caveats.into_iter().collect(),
            origin: self.change.origin.clone(),
            change: self.index,
            object,
        }
    }

    fn approval(&self, object: &Object) -> Option<Approval> {
        let value = self.verdict.approval_annotation.clone()?;
        let admission = &self.admission;
        let resource = format!("{}.{}", admission.plural, admission.text("/kind/group"));
        let mut command = format!(
            "kubectl annotate --overwrite {} {} {}={value}",
            shell_word(resource.trim_end_matches('.')),
            shell_word(&object.name),
            keys::APPROVE_ROLLOUT
        );
        if let Some(namespace) = &object.namespace {
            command += &format!(" -n {}", shell_word(namespace));
        }
        let is_sent_along = self.terms.may_approve_own && !admission.request["object"].is_null();
        let is_refusal =
            |it: &Finding| (it.rule, it.action) == (Rule::RolloutApproval, Action::Deny);
        Some(Approval {
            value,
            is_missing: self.verdict.findings.iter().any(is_refusal),
            place: if is_sent_along {
                TokenPlace::Manifest
            } else {
                TokenPlace::Stored
            },
            approvers: self.terms.approvers.clone(),
            second_person: self.terms.needs_second_person,
            command,
        })
    }

    /// The caveats that matter only because of what the verdict says.
    fn caveats(&self) -> impl Iterator<Item = Caveat> + use<> {
        let request = &self.admission.request;
        let (new, old) = (&request["object"], &request["oldObject"]);
        let has_token = self.verdict.approval_token.is_some();
        let mut fields = self.verdict.forecast.iter().flat_map(|entry| &entry.fields);
        let lacks_field = fields.any(|field| !self.change.subject().node.holds(field));
        [
            (
                Caveat::UnknownAuthor,
                lacks_field && server::lacks_apply_record(new, old),
            ),
            (
                Caveat::TokenFromManifest,
                has_token && !server::is_live(old),
            ),
            (
                Caveat::TokenNamespace,
                has_token && self.admission.is_namespace_assumed,
            ),
        ]
        .into_iter()
        .filter_map(|(caveat, applies)| applies.then_some(caveat))
    }
}

/// The identity of a change's object, and where people find it.
pub(super) fn describe(change: &Change<'_>) -> Object {
    let manifest = change.subject();
    let (file, line) = match &change.origin {
        Some(origin) => (&origin.manifest.file, origin.manifest.line),
        None => (&manifest.source.name, manifest.line()),
    };
    Object {
        kind: manifest.kind.into(),
        namespace: manifest.namespace.map(str::to_owned),
        name: manifest.name.into(),
        file: file.clone(),
        line,
    }
}

/// The pools that a deletion takes along. They go whether or not a policy speaks of them.
pub(super) fn removal(
    change: &Change<'_>,
    outcome: Option<&Outcome<'_>>,
    policies: &Policies,
    kinds: &Kinds,
) -> Option<Removal> {
    let old = change.subject();
    kinds
        .find(old.group(), old.kind)
        .filter(|kind| kind.has_pools && kind.owns_members)?;
    let own = pools(&old.sent_to(old.namespace), policies);
    if own.as_ref().is_some_and(Vec::is_empty) {
        return None;
    }
    let mut lost = own.unwrap_or_default();
    // The pools of a HostedCluster are other objects, and only the forecast knows those.
    let forecast = outcome.map_or(&[][..], |outcome| &outcome.verdict.forecast);
    if let Some(&PoolSize { unit, .. }) = lost.first()
        && (forecast.iter()).any(|entry| lost.iter().all(|own| own.pool != entry.pool))
    {
        lost = Vec::from_iter(forecast.iter().map(|entry| PoolSize {
            pool: entry.pool.clone(),
            count: entry.count,
            unit,
        }));
    }
    lost.retain(|pool| !pool.is_listener());
    Some(Removal {
        object: describe(change),
        pools: lost,
        renamed_to: change.renamed_to.clone(),
    })
}

/// `None` if the object cannot be read.
pub(super) fn pools(object: &Value, policies: &Policies) -> Option<Vec<PoolSize>> {
    let json = object.to_string();
    let mut pools = Vec::new();
    // Only the settings that declare a kind know its pools.
    for settings in policies.settings() {
        pools = poolwarden::pools(&json, settings).ok()?;
        if !pools.is_empty() {
            break;
        }
    }
    let size = |pool: poolwarden::PoolInfo| PoolSize {
        pool: pool.name,
        count: pool.count,
        unit: pool.unit,
    };
    Some(pools.into_iter().map(size).collect())
}
