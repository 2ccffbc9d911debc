//! Judges changes against what a cluster, or a dump of one, holds.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use serde_json::Value;

use super::error::ClusterError;
use super::installed::Installed;
use super::lookups::LiveLookups;
use super::objects::{Address, Objects, Read, Stored};
use crate::admission::{Inputs, Outcome, assess};
use crate::manifest::change::Change;
use crate::manifest::kinds::Kinds;
use crate::manifest::source::{Manifest, Source};
use crate::report::{Cause, Report, Unchecked};

/// The environment of the objects that a change leaves alone. Lookups do not see those, since
/// the cluster knows better which of them it has.
const UNCHANGED: &str = "unchanged";

/// Stored objects, and what is to be said about reading them.
pub struct LiveCheck {
    objects: Rc<dyn Objects>,
    gaps: Vec<Unchecked>,
    notes: Vec<String>,
}

/// Where a change's old side comes from.
enum OldSide {
    /// The stored object with this index.
    Stored(usize),
    /// Nothing is stored.
    Absent,
    /// That cannot be told, so the change keeps the old side that it came with.
    Unknown,
}

impl LiveCheck {
    /// Reads nothing yet.
    pub fn new(objects: Rc<dyn Objects>) -> Self {
        Self {
            objects,
            gaps: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// The policies of poolwarden's that the cluster has, if any.
    ///
    /// # Errors
    /// They cannot be listed. Judging with the defaults instead would hide a denial.
    pub fn installed_settings(&mut self) -> Read<Option<Source>> {
        let installed = Installed::read(&*self.objects).map_err(|error| {
            error.about("cannot read the installed policies, so give --settings")
        })?;
        if installed.without_namespaced.is_some() {
            let note = "You may not list AdmissionPolicies, so only cluster-wide policies count.";
            self.notes.push(note.into());
        }
        Ok(installed.policies)
    }

    /// Has the report say that the defaults stand in for the cluster's settings, and why.
    pub fn lacks_settings(&mut self, cause: Cause, why: &str) {
        let reason = format!("{why}, so the defaults hold and nothing needs approval");
        (self.gaps).push(Unchecked::new(cause, "the settings", "", reason));
    }

    /// Takes the namespace and the requester from the login, unless the arguments name them.
    pub fn complete(&self, inputs: &mut Inputs) {
        (inputs.namespace).get_or_insert_with(|| self.objects.default_namespace().to_owned());
        if inputs.user.is_none()
            && inputs.groups.is_empty()
            && let Some((user, groups)) = self.objects.identity()
        {
            (inputs.user, inputs.groups) = (Some(user), groups);
        }
    }

    /// As [`Inputs::assess`], with the stored objects as the old ones and behind the lookups.
    ///
    /// # Errors
    /// Those of [`Inputs::assess`], or a guarded object that cannot be read from the cluster.
    pub fn assess(self, inputs: &mut Inputs) -> Read<Report> {
        self.complete(inputs);
        let (changes, gaps) = inputs.changes(&inputs.prepare(None)?.0.kinds())?;
        let mut report = self.assess_changes(inputs, changes, |_| {})?;
        report.unchecked.extend(gaps);
        Ok(report)
    }

    /// The changes keep their order. `inputs` gives the settings, the namespace and the requester.
    pub(crate) fn assess_changes(
        mut self,
        inputs: &Inputs,
        changes: Vec<Change<'_>>,
        observe: impl FnMut(&Outcome<'_>),
    ) -> Read<Report> {
        let lookups = LiveLookups::new(self.objects.clone());
        let failures = lookups.failures();
        let (policies, mut world) = inputs.prepare(Some(Box::new(lookups)))?;
        let kinds = policies.kinds();
        let addresses = Vec::from_iter(changes.iter().map(|it| address(it, &kinds, inputs)));
        let (mut stored, sides) = self.stored(&changes, &addresses, &kinds)?;
        let first_namespace = stored.len();
        stored.extend(self.namespaces(&addresses)?);

        let place = if self.objects.is_dump() {
            "the dump"
        } else {
            "the cluster"
        };
        let sources = [Source::of_objects(place, &stored)?];
        let mut stored = Manifest::all_in(&sources)?;
        kinds.drop_namespaces(&mut stored);
        let mut changes: Vec<Change<'_>> = changes;
        for (change, side) in changes.iter_mut().zip(sides) {
            change.environment = if change.is_applied { "" } else { UNCHANGED }.into();
            match side {
                OldSide::Stored(index) => change.old = Some(stored[index].clone()),
                OldSide::Absent if change.old.is_some() => {
                    let reason =
                        format!("{place} does not have it; is the change for another cluster?");
                    (self.gaps).push(Unchecked::object(Cause::Unpaired, change.subject(), reason));
                    change.is_applied = false;
                    change.environment = UNCHANGED.into();
                }
                OldSide::Absent | OldSide::Unknown => {}
            }
        }
        let namespaces = stored.drain(first_namespace..);
        changes.extend(namespaces.map(|it| Change::bystander(it, String::new())));

        let mut report = assess(&changes, &policies, &mut world, observe)?;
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

    /// The stored objects, and for each change where its old side is.
    fn stored(
        &mut self,
        changes: &[Change<'_>],
        addresses: &[Option<Address<'_>>],
        kinds: &Kinds,
    ) -> Read<(Vec<Value>, Vec<OldSide>)> {
        let wanted = Vec::from_iter(addresses.iter().flatten().copied());
        let mut answers = self.objects.get_all(&wanted).into_iter();
        let (mut stored, mut sides) = (Vec::new(), Vec::new());
        let mut environments = BTreeMap::new();
        for (change, address) in changes.iter().zip(addresses) {
            let Some((address, answer)) = address.and_then(|it| Some((it, answers.next()?))) else {
                sides.push(OldSide::Unknown);
                continue;
            };
            let manifest = change.subject();
            let mut name_gap = |cause, reason: &str| {
                self.gaps.push(Unchecked::object(cause, manifest, reason));
                OldSide::Unknown
            };
            if *environments.entry(address).or_insert(&change.environment) != &change.environment {
                name_gap(
                    Cause::Duplicate,
                    "several environments change it, and all are taken for this cluster; name the path of one",
                );
            }
            sides.push(match answer {
                Ok(Stored::Found(object)) => {
                    stored.push(object);
                    OldSide::Stored(stored.len() - 1)
                }
                Ok(Stored::Absent) => OldSide::Absent,
                Ok(Stored::NoSuchKind) if change.old.is_some() => OldSide::Unknown,
                Ok(Stored::NoSuchKind) if !self.objects.is_dump() => {
                    let reason = format!("the cluster does not serve it as {}, so it counts as new", manifest.api_version);
                    name_gap(Cause::Unpaired, &reason)
                }
                Ok(Stored::NoSuchKind) if kinds.guards(manifest) => {
                    name_gap(Cause::Unpaired, "the dump has no object of its kind, so it counts as new")
                }
                Ok(Stored::NoSuchKind) => OldSide::Unknown,
                // Such as a plain Secret: only a label on the stored one could make it count.
                Err(ClusterError::Forbidden(_)) if !kinds.guards(manifest) => name_gap(
                    Cause::Unreadable,
                    "you may not read the stored one, which could have a label that the policy selects",
                ),
                Err(error) => return Err(error.about(manifest.title())),
            });
        }
        Ok((stored, sides))
    }

    /// For the policies' selectors. The report says so where one is needed and missing.
    fn namespaces(&self, addresses: &[Option<Address<'_>>]) -> Read<Vec<Value>> {
        let names = BTreeSet::from_iter(addresses.iter().flatten().map(|it| it.namespace));
        let names = names.into_iter().filter(|name| !name.is_empty());
        let wanted = Vec::from_iter(names.map(|name| Address::core("Namespace", "", name)));
        let answers = self.objects.get_all(&wanted).into_iter();
        let allowed = answers.filter(|answer| !matches!(answer, Err(ClusterError::Forbidden(_))));
        (allowed.filter_map(|answer| answer.map(Stored::found).transpose())).collect()
    }
}

/// `None` for a change that no policy could see.
fn address<'a>(change: &'a Change<'_>, kinds: &Kinds, inputs: &'a Inputs) -> Option<Address<'a>> {
    let manifest = change.subject();
    if change.deletes_namespace() {
        return Some(Address::core("Namespace", "", manifest.name));
    }
    kinds
        .find(manifest.group(), manifest.kind)
        .filter(|_| change.is_applied)?;
    let namespace = change.namespace(inputs.namespace.as_deref());
    Some(Address {
        api_version: manifest.api_version,
        kind: manifest.kind,
        namespace: (kinds.namespace_for(manifest, namespace.unwrap_or("default")))
            .unwrap_or_default(),
        name: manifest.name,
    })
}
