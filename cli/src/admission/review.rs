//! Takes every new object through the policy.

use std::collections::HashMap;

use poolwarden::Verdict;
use poolwarden::lookup::Lookups;
use serde_json::{Value, json};

use crate::admission::judge::{Judge, Ruling};
use crate::admission::request::Admission;
use crate::manifest::pairing::{self, Predecessors};
use crate::manifest::recognise;
use crate::manifest::source::{InputError, Manifest, Source};
use crate::report::assessment::Assessment;
use crate::report::unchecked::{Cause, Unchecked};
use crate::report::{Object, Report, Reviewed};
use crate::tasks::fix::Fixer;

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
        Ok(self.assess()?.report)
    }

    /// The verdicts, and everything that got none.
    ///
    /// ```
    /// use poolwarden_cli::{Inputs, Source, Standing};
    ///
    /// let release = "{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: ci}}";
    /// let new = vec![Source::read("ci.yaml", release.as_bytes())?];
    /// let assessment = Inputs { new, ..Inputs::default() }.assess()?;
    /// assert_eq!(assessment.standing(), Standing::NotChecked);
    /// assert_eq!(assessment.unchecked[0].what, "HelmRelease ci");
    /// # Ok::<(), poolwarden_cli::InputError>(())
    /// ```
    ///
    /// # Errors
    /// As [`Self::check`].
    pub fn assess(&self) -> Result<Assessment, InputError> {
        self.review(|_| {})
    }

    /// The verdicts, and the new manifests with the policy's mutations, as YAML.
    ///
    /// # Errors
    /// As [`Self::check`].
    pub fn fix(&self) -> Result<(Report, String), InputError> {
        let (assessment, fixed) = self.assess_and_fix()?;
        Ok((assessment.report, fixed))
    }

    /// [`Self::assess`] and [`Self::fix`] in one pass.
    ///
    /// # Errors
    /// As [`Self::check`].
    pub fn assess_and_fix(&self) -> Result<(Assessment, String), InputError> {
        let mut fixer = Fixer::new(&self.new);
        let mut assessment = self.review(|outcome| fixer.record(outcome))?;
        let (fixed, notes) = fixer.finish();
        assessment.report.notes.extend(notes);
        Ok((assessment, fixed))
    }

    /// What [`Self::fix`] prints when the policy changes nothing.
    pub fn as_yaml(&self) -> String {
        Fixer::new(&self.new).finish().0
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

    /// The old objects are all that `cluster` has of the new ones, and so may well be none.
    pub(crate) fn assess_against(
        &self,
        cluster: Box<dyn Lookups>,
    ) -> Result<Assessment, InputError> {
        self.review_by(Judge::against(self, Some(cluster))?, |_| {})
    }

    fn review(&self, observe: impl FnMut(&Outcome<'_>)) -> Result<Assessment, InputError> {
        self.review_by(Judge::new(self)?, observe)
    }

    fn review_by(
        &self,
        mut judge: Judge<'_>,
        mut observe: impl FnMut(&Outcome<'_>),
    ) -> Result<Assessment, InputError> {
        let mut manifests = Manifest::all_in(&self.new)?;
        let mut old = Manifest::all_in(self.old.as_deref().unwrap_or_default())?;
        judge.kinds.drop_namespaces(&mut manifests);
        judge.kinds.drop_namespaces(&mut old);
        judge.context.learn_namespaces(&manifests);
        judge.context.learn_namespaces(&old);
        let mut predecessors = Predecessors::new(&old, self.namespace.as_deref());

        let mut assessment = Assessment::default();
        let Assessment {
            report,
            unchecked,
            removed,
            ..
        } = &mut assessment;
        let mut seen = HashMap::new();
        let mut created = Vec::new();
        for manifest in &manifests {
            let candidates = predecessors.claim(manifest);
            match judge.rule(manifest, &candidates)? {
                Ruling::Judged(outcome, unread) => {
                    if outcome.admission.is_simulated && !manifest.name.is_empty() {
                        let namespace = outcome.admission.request["namespace"].to_string();
                        let identity = (manifest.group(), manifest.kind, namespace, manifest.name);
                        let first = seen.insert(identity, manifest);
                        unchecked.extend(first.map(|first| pairing::duplicate(first, manifest)));
                        created.extend(candidates.is_empty().then_some(manifest));
                    }
                    unchecked.extend(unread);
                    observe(&outcome);
                    report.add(Reviewed::new(*outcome));
                }
                Ruling::Unguarded => {
                    report.unguarded += 1;
                    unchecked.extend(recognise::unguarded(manifest, &judge.kinds));
                }
                Ruling::Unselected(gap) => unchecked.push(gap),
            }
        }
        let gone = Vec::from_iter(predecessors.unclaimed());
        let any_paired = created.len() < report.objects.len();
        unchecked.extend(pairing::near_misses(&created, &gone, any_paired));
        report.disappearing = gone.iter().copied().map(Object::new).collect();
        removed.extend(gone.iter().filter_map(|old| judge.removal(old)));
        match &self.old {
            None if report
                .objects
                .iter()
                .any(|object| object.operation == "CREATE") =>
            {
                report.notes.push("No old objects were given, so each object counts as new and no rollout can be forecast.".into());
            }
            Some(sources) if old.is_empty() && judge.context.live.is_none() => unchecked.push(Unchecked::new(
                Cause::EmptyInput,
                "the old objects",
                sources.first().map_or("", |source| &source.name),
                "the input is empty, so each object counts as new and no rollout can be forecast",
            )),
            _ => {}
        }
        judge.finish(&mut assessment);
        Ok(assessment)
    }
}
