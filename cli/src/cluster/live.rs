//! Judges manifests against what a cluster holds.

use std::collections::BTreeSet;
use std::rc::Rc;

use serde_json::Value;

use super::lookups::LiveLookups;
use super::{Cluster, ClusterError};
use crate::admission::Inputs;
use crate::admission::policies::Policies;
use crate::manifest::kinds::Kinds;
use crate::manifest::source::{Manifest, Source};
use crate::report::Report;
use crate::report::unchecked::{Cause, Unchecked};

/// A cluster, and the settings to judge with.
pub struct LiveCheck {
    cluster: Rc<Cluster>,
    gaps: Vec<Unchecked>,
    notes: Vec<String>,
}

impl LiveCheck {
    /// # Errors
    /// No API server answers, or it refuses the login.
    pub fn new(cluster: Cluster) -> Result<Self, ClusterError> {
        cluster.confirm()?;
        Ok(Self {
            cluster: Rc::new(cluster),
            gaps: Vec::new(),
            notes: Vec::new(),
        })
    }

    /// The policies of poolwarden's that the cluster has, if any.
    ///
    /// # Errors
    /// They cannot be listed. Judging with the defaults instead would hide a denial.
    pub fn installed_settings(&mut self) -> Result<Option<Source>, ClusterError> {
        let installed = (self.cluster.installed()).map_err(|error| {
            error.about("cannot read the installed policies, so give --settings")
        })?;
        if installed.without_namespaced.is_some() {
            let note = "You may not list AdmissionPolicies, so only cluster-wide policies count.";
            self.notes.push(note.into());
        }
        if installed.policies.is_none() {
            let reason = "the cluster has no policy of poolwarden's, so the defaults hold and nothing needs approval";
            (self.gaps).push(Unchecked::new(
                Cause::EmptyInput,
                "the settings",
                "",
                reason,
            ));
        }
        Ok(installed.policies)
    }

    /// As [`Inputs::assess`], after replacing the old objects and the context with the cluster's.
    ///
    /// # Errors
    /// Those of [`Inputs::assess`], or a guarded object that cannot be read from the cluster.
    pub fn assess(mut self, inputs: &mut Inputs) -> Result<Report, ClusterError> {
        let fallback = self.cluster.default_namespace();
        let fallback = inputs
            .namespace
            .get_or_insert_with(|| fallback.to_owned())
            .clone();
        let kinds = Policies::new(inputs.settings.as_ref(), &[])?.kinds();
        let mut manifests = Manifest::all_in(&inputs.new)?;
        manifests.retain(|it| kinds.find(it.group(), it.kind).is_some());

        let stored = self.stored(&manifests, &kinds, &fallback)?;
        let namespaces = self.namespaces(&manifests, &fallback)?;
        inputs.old = Some(vec![Source::of_objects("the cluster", &stored)?]);
        inputs.context = Some(vec![Source::of_objects("the cluster", &namespaces)?]);

        let lookups = LiveLookups::new(self.cluster);
        let failures = lookups.failures();
        let mut report = inputs.assess_with(Some(Box::new(lookups)), |_| {})?;
        for error in failures.take() {
            if !error.is_local() {
                return Err(error);
            }
            let reason = format!("{error}; the server may find more");
            (self.gaps).push(Unchecked::new(Cause::Unreadable, "a lookup", "", reason));
        }
        report.unchecked.extend(self.gaps);
        report.notes.extend(self.notes);
        Ok(report)
    }

    /// The stored form of each manifest that has one.
    fn stored(
        &mut self,
        manifests: &[Manifest<'_>],
        kinds: &Kinds,
        fallback: &str,
    ) -> Result<Vec<Value>, ClusterError> {
        let (mut asked, mut wanted, mut seen) = (Vec::new(), Vec::new(), BTreeSet::new());
        for manifest in manifests {
            let namespace = manifest.namespace.unwrap_or(fallback);
            let collection = self.cluster.collection(manifest.api_version, manifest.kind);
            match collection.map_err(|error| error.about(manifest.api_version))? {
                None => {
                    let reason = format!(
                        "the cluster does not serve it as {}, so it counts as new",
                        manifest.api_version
                    );
                    (self.gaps).push(Unchecked::object(Cause::Unpaired, manifest, reason));
                }
                Some(collection)
                    if seen.insert((manifest.group(), manifest.kind, namespace, manifest.name)) =>
                {
                    asked.push(manifest);
                    wanted.push((collection, namespace, manifest.name));
                }
                Some(_) => {}
            }
        }
        let mut stored = Vec::new();
        for (manifest, answer) in asked.into_iter().zip(self.cluster.get_all(&wanted)) {
            match answer {
                Ok(object) => stored.extend(object),
                // Such as a plain Secret: only a label on the stored one could make it count.
                Err(ClusterError::Forbidden(_)) if !kinds.guards(manifest) => {
                    let reason = "you may not read the stored one, which could have a label that the policy selects";
                    (self.gaps).push(Unchecked::object(Cause::Unreadable, manifest, reason));
                }
                Err(error) => return Err(error.about(manifest.title())),
            }
        }
        Ok(stored)
    }

    /// For the policies' selectors. The report says so where one is needed and missing.
    fn namespaces(
        &self,
        manifests: &[Manifest<'_>],
        fallback: &str,
    ) -> Result<Vec<Value>, ClusterError> {
        let names =
            BTreeSet::from_iter(manifests.iter().map(|it| it.namespace.unwrap_or(fallback)));
        let Some(collection) = self.cluster.collection("v1", "Namespace")? else {
            return Ok(Vec::new());
        };
        let wanted = Vec::from_iter(names.into_iter().map(|name| (collection.clone(), "", name)));
        let answers = self.cluster.get_all(&wanted).into_iter();
        let allowed = answers.filter(|answer| !matches!(answer, Err(ClusterError::Forbidden(_))));
        allowed.filter_map(Result::transpose).collect()
    }
}
