//! The manifests, the settings and the requester of one run.

use poolwarden::lookup::Lookups;
use serde_json::{Value, json};

use super::policies::Policies;
use super::world::World;
use super::{Outcome, assess};
use crate::manifest::change::Change;
use crate::manifest::kinds::Kinds;
use crate::manifest::pairing;
use crate::manifest::source::{InputError, Source};
use crate::report::{Cause, Report, Unchecked};

/// All that a review reads.
#[derive(Debug, Default)]
pub struct Inputs {
    /// The manifests to apply.
    pub new: Vec<Source>,
    /// What they replace: earlier manifests, or copies from the server.
    pub old: Option<Vec<Source>>,
    /// The policy's settings, the chart's values, or Kubewarden policies that hold settings.
    pub settings: Option<Source>,
    /// The objects that lookups see besides the manifests.
    pub context: Option<Vec<Source>>,
    /// For objects that name none.
    pub namespace: Option<String>,
    /// The requester's name.
    pub user: Option<String>,
    /// The requester's groups.
    pub groups: Vec<String>,
}

impl Inputs {
    /// The verdicts, and everything that got none.
    ///
    /// ```
    /// use poolwarden_cli::{Headline, Inputs, Source};
    ///
    /// let release = "{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: ci}}";
    /// let new = vec![Source::read("ci.yaml", release.as_bytes())?];
    /// let report = Inputs { new, ..Inputs::default() }.assess()?;
    /// assert_eq!(report.headline(), Headline::NotChecked);
    /// assert_eq!(report.unchecked[0].what, "HelmRelease ci");
    /// # Ok::<(), poolwarden_cli::InputError>(())
    /// ```
    ///
    /// # Errors
    /// Something that is no Kubernetes object, invalid settings, or an ambiguous old object.
    pub fn assess(&self) -> Result<Report, InputError> {
        self.assess_with(None, |_| {})
    }

    /// The AdmissionReview of each guarded object among the new manifests.
    ///
    /// # Errors
    /// As [`Self::assess`].
    pub fn requests(&self) -> Result<Vec<Value>, InputError> {
        let mut reviews = Vec::new();
        self.assess_with(None, |outcome| {
            if outcome.change.new.is_some() {
                reviews.push(json!({
                    "apiVersion": "admission.k8s.io/v1",
                    "kind": "AdmissionReview",
                    "request": outcome.admission.request,
                }));
            }
        })?;
        Ok(reviews)
    }

    /// With a `live` cluster, the old objects are all that it has of the new ones, and so may well
    /// be none.
    pub(crate) fn assess_with(
        &self,
        live: Option<Box<dyn Lookups>>,
        observe: impl FnMut(&Outcome<'_>),
    ) -> Result<Report, InputError> {
        let is_live = live.is_some();
        let (policies, mut world) = self.prepare(live)?;
        let (changes, gaps) = self.changes(&policies.kinds())?;
        let mut report = assess(&changes, &policies, &mut world, observe)?;
        report.unchecked.extend(gaps);
        match &self.old {
            None if report.objects.iter().any(|it| it.operation == "CREATE") => {
                report.notes.push("No old objects were given, so each object counts as new and no rollout can be forecast.".into());
            }
            Some(old) if !is_live && !old.iter().any(Source::has_objects) => {
                report.unchecked.push(Unchecked::new(
                    Cause::EmptyInput,
                    "the old objects",
                    old.first().map_or("", Source::name),
                    "the input is empty, so each object counts as new and no rollout can be forecast",
                ));
            }
            _ => {}
        }
        Ok(report)
    }

    /// The writes that lead from the old objects to the new, and what is doubtful about the pairs.
    pub(crate) fn changes(
        &self,
        kinds: &Kinds,
    ) -> Result<(Vec<Change<'_>>, Vec<Unchecked>), InputError> {
        let old = self.old.as_deref().unwrap_or_default();
        pairing::changes(old, &self.new, kinds, self.namespace.as_deref())
    }

    /// All that [`assess`] needs besides the changes.
    pub(crate) fn prepare(
        &self,
        live: Option<Box<dyn Lookups>>,
    ) -> Result<(Policies, World), InputError> {
        let mut world = World::new(self.context.as_deref(), live, self.namespace.as_deref())?;
        world.requester.user.clone_from(&self.user);
        world.requester.groups.clone_from(&self.groups);
        let policies = Policies::new(self.settings.as_ref(), &world.kinds_in_context())?;
        Ok((policies, world))
    }
}
