//! Takes every new object through the policy.

use poolwarden::lookup::Snapshot;
use poolwarden::{Request, Verdict};
use serde_json::{Value, json};

use crate::admission::{self, Admission, DEFAULT_NAMESPACE};
use crate::caveat::Caveat;
use crate::fix::Fixer;
use crate::pairing::{self, Predecessors};
use crate::report::{Object, Report, Reviewed};
use crate::server;
use crate::settings::Policies;
use crate::source::{InputError, Manifest, Source};

/// Who applies the manifests, unless [`Inputs::user`] says: an ordinary person.
pub const DEFAULT_USER: &str = "local-user";

/// All that a review reads.
#[derive(Debug, Default)]
pub struct Inputs {
    /// The manifests to apply.
    pub new: Vec<Source>,
    /// What they replace: earlier manifests, or copies from the server.
    pub old: Option<Vec<Source>>,
    /// The policy's settings, or a ClusterAdmissionPolicy that holds them.
    pub settings: Option<Source>,
    /// The objects that lookups see.
    pub context: Option<Vec<Source>>,
    /// For objects that name none.
    pub namespace: Option<String>,
    /// The requester's name.
    pub user: Option<String>,
}

/// One object's passage through the policy.
pub(crate) struct Outcome<'a> {
    pub manifest: &'a Manifest<'a>,
    pub admission: Admission,
    pub verdict: Verdict,
}

impl Inputs {
    /// The policy's verdict on each object.
    ///
    /// # Errors
    /// Something that is no Kubernetes object, invalid settings, or an ambiguous old object.
    pub fn check(&self) -> Result<Report, InputError> {
        self.review(|_| {})
    }

    /// The verdicts, and the new manifests with the policy's mutations, as YAML.
    ///
    /// # Errors
    /// As [`Self::check`].
    pub fn fix(&self) -> Result<(Report, String), InputError> {
        let mut fixer = Fixer::new(&self.new);
        let report = self.review(|outcome| fixer.record(outcome))?;
        Ok((report, fixer.finish()))
    }

    /// What [`Self::fix`] prints when the policy changes nothing.
    pub fn as_yaml(&self) -> String {
        Fixer::new(&self.new).finish()
    }

    /// The AdmissionReview of each guarded object.
    ///
    /// # Errors
    /// As [`Self::check`].
    pub fn requests(&self) -> Result<Vec<Value>, InputError> {
        let mut reviews = Vec::new();
        self.review(|outcome| {
            reviews.push(json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": outcome.admission.request}));
        })?;
        Ok(reviews)
    }

    fn review(&self, mut observe: impl FnMut(&Outcome<'_>)) -> Result<Report, InputError> {
        let manifests = Manifest::all_in(&self.new)?;
        let old = Manifest::all_in(self.old.as_deref().unwrap_or_default())?;
        let context = self.context.as_deref().map(Manifest::all_in).transpose()?;
        let mut policies = Policies::new(self.settings.as_ref(), context.as_deref())?;
        let mut predecessors = Predecessors::new(&old, self.namespace.as_deref());
        let fallback_namespace = self.namespace.as_deref().unwrap_or(DEFAULT_NAMESPACE);
        let mut lookups = Snapshot::new(
            context
                .iter()
                .flatten()
                .map(|object| object.sent_to(fallback_namespace))
                .collect(),
        );

        let mut report = Report {
            notes: std::mem::take(&mut policies.notes),
            ..Report::default()
        };
        for manifest in &manifests {
            let Some((mut admission, names_namespace)) =
                self.admission(manifest, &predecessors.claim(manifest))?
            else {
                report.unguarded += 1;
                continue;
            };
            let settings = policies.settings_for(
                admission.request["resource"]["resource"]
                    .as_str()
                    .unwrap_or_default(),
            );
            let json = serde_json::to_string(&admission.request).unwrap_or_default();
            let request =
                Request::parse(&json).map_err(|error| manifest.error(error.to_string()))?;
            let verdict = poolwarden::review(&request, settings, &mut lookups);
            if admission.is_simulated {
                admission.caveats.extend(caveats(
                    manifest,
                    &admission.request,
                    &verdict,
                    names_namespace,
                ));
            }
            let outcome = Outcome {
                manifest,
                admission,
                verdict,
            };
            observe(&outcome);
            report.add(Reviewed::new(outcome));
        }
        report.disappearing = predecessors.unclaimed().map(Object::new).collect();
        if self.old.is_none()
            && report
                .objects
                .iter()
                .any(|object| object.operation == "CREATE")
        {
            report.notes.push("No old objects were given, so each object counts as new and no rollout can be forecast.".into());
        }
        Ok(report)
    }

    /// The request for a guarded object, and whether anything named its namespace.
    fn admission(
        &self,
        new: &Manifest<'_>,
        candidates: &[&Manifest<'_>],
    ) -> Result<Option<(Admission, bool)>, InputError> {
        if admission::is_review(new) {
            return Ok(Some((Admission::replay(new)?, true)));
        }
        admission::check_spelling(new)?;
        // An object selector matches if either side does.
        let is_guarded =
            admission::is_guarded(new) || candidates.iter().any(|old| admission::is_guarded(old));
        let Some(kind) = admission::known_kind(new.group(), new.kind).filter(|_| is_guarded) else {
            return Ok(None);
        };
        let old = pairing::only(new, candidates)?;
        let namespace = new
            .namespace
            .or(self.namespace.as_deref())
            .or(old.and_then(|old| old.namespace));
        let user = self.user.as_deref().unwrap_or(DEFAULT_USER);
        let admission =
            Admission::simulate(kind, new, old, namespace.unwrap_or(DEFAULT_NAMESPACE), user)?;
        Ok(Some((admission, namespace.is_some())))
    }
}

/// The caveats that matter only because of what the verdict says.
fn caveats(
    manifest: &Manifest<'_>,
    request: &Value,
    verdict: &Verdict,
    names_namespace: bool,
) -> impl Iterator<Item = Caveat> + use<> {
    let (new, old) = (&request["object"], &request["oldObject"]);
    let has_token = verdict.approval_token.is_some();
    let mut fields = verdict.forecast.iter().flat_map(|entry| &entry.fields);
    [
        (
            Caveat::UnknownAuthor,
            fields.any(|field| !manifest.node.holds(field)) && server::lacks_apply_record(new, old),
        ),
        (
            Caveat::TokenFromManifest,
            has_token && !server::is_live(old),
        ),
        (Caveat::TokenNamespace, has_token && !names_namespace),
    ]
    .into_iter()
    .filter_map(|(caveat, applies)| applies.then_some(caveat))
}
