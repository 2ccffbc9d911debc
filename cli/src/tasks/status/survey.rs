//! Goes through every guarded kind.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use poolwarden::{KindInfo, Settings};
use serde_json::Value;

use super::audit::Auditor;
use super::deletion::Releases;
use super::inspect::Inspector;
use super::rows::{Alike, Identity, Row, Survey};
use crate::admission::policies::Policies;
use crate::cluster::ClusterError;
use crate::cluster::installed::Installed;
use crate::cluster::objects::{Objects, Read, Selection};
use crate::cluster::supply::Reader;
use crate::estimate::fleet::Fleet;
use crate::estimate::time::Time;
use crate::manifest::source::Source;

/// That of a pool without inputs, which says nothing about its configuration.
const HASH_OF_NOTHING: &str = "e3b0c44298fc1c14";

/// What to survey.
#[derive(Default)]
pub struct Scope {
    /// `None` for all. Cluster-scoped kinds are always read.
    pub namespace: Option<String>,
    /// In place of the installed policies.
    pub settings: Option<Source>,
}

/// How much a survey finds out.
pub(crate) enum Depth<'a> {
    Everything(Box<Auditor<'a>>),
    Rollouts(Rollouts<'a>),
}

/// Narrows a survey to the rollouts of some pools, which is all that `wait` needs.
#[derive(Clone, Copy)]
pub(crate) struct Rollouts<'a> {
    pub labels: Option<&'a str>,
    pub wants_kind: &'a dyn Fn(&KindInfo<'_>) -> bool,
    pub wants_object: &'a dyn Fn(&Identity) -> bool,
}

impl Scope {
    /// `workloads` is where Nodes and pods are, if not among the `objects`.
    ///
    /// # Errors
    /// The cluster cannot be read, the namespace does not exist, or the settings are invalid.
    pub fn survey(
        &self,
        objects: Rc<dyn Objects>,
        workloads: Option<&dyn Objects>,
        now: Time,
    ) -> Read<Survey> {
        let mut survey = Survey::default();
        let policies = self.policies(&*objects, &mut survey)?;
        let auditor = Auditor::new(objects.clone(), self.namespace.as_deref(), &policies)?;
        let reader = Reader::new(&*objects, workloads);
        self.fill(
            &mut survey,
            reader,
            &policies,
            Depth::Everything(auditor.into()),
            now,
        )?;
        self.require_namespace(&survey, &*objects)?;
        survey.alike = alike(&survey.pools);
        Ok(survey)
    }

    /// A misspelled namespace would otherwise look like an empty one. Not everyone may ask.
    pub(crate) fn require_namespace(&self, survey: &Survey, objects: &dyn Objects) -> Read<()> {
        let is_empty = survey.rows().all(|row| row.object.namespace.is_none());
        let Some(name) = self.namespace.as_ref().filter(|_| is_empty) else {
            return Ok(());
        };
        match objects.has_namespace(name) {
            Ok(false) if objects.is_dump() => Err(ClusterError::Input(format!(
                "the dump has nothing of the namespace \"{name}\""
            ))),
            Ok(false) => Err(ClusterError::Input(format!(
                "the namespace \"{name}\" does not exist"
            ))),
            Err(error) if !error.is_local() => Err(error),
            _ => Ok(()),
        }
    }

    pub(crate) fn policies(&self, objects: &dyn Objects, survey: &mut Survey) -> Read<Policies> {
        if self.settings.is_some() {
            return Ok(Policies::new(self.settings.as_ref(), &[])?);
        }
        let (installed, failure) = match Installed::read(objects) {
            Ok(installed) => (installed.policies, installed.without_namespaced),
            Err(error) if error.is_local() => (None, Some(error)),
            Err(error) => return Err(error),
        };
        if let Some(error) = failure {
            let reason = format!(
                "{error}; a freeze or a kind of theirs is left out, unless --settings has it"
            );
            survey.lacks("Kubewarden's policies".into(), reason);
        }
        Ok(Policies::new(installed.as_ref(), &[])?)
    }

    pub(crate) fn fill(
        &self,
        survey: &mut Survey,
        mut reader: Reader<'_>,
        policies: &Policies,
        depth: Depth<'_>,
        now: Time,
    ) -> Read<()> {
        let (objects, namespace) = (reader.pools, self.namespace.as_deref());
        reader.reads_all_namespaces |= namespace.is_none();
        let fleet = Fleet::new(&reader, now, Vec::new());
        let (auditor, only) = match depth {
            Depth::Everything(auditor) => (Some(*auditor), None),
            Depth::Rollouts(only) => (None, Some(only)),
        };
        let mut inspector = Inspector {
            fleet: &fleet,
            auditor,
        };
        let mut releases = Releases::default();
        let defaults = Settings::default();
        let mut kinds = kinds(policies, &defaults);
        kinds.retain(|(kind, _)| only.is_none_or(|only| kind.has_pools && (only.wants_kind)(kind)));
        for (kind, settings) in kinds {
            let selection = Selection {
                labels: only.and_then(|only| only.labels),
                ..Selection::of(kind.group, kind.kind, &kind.versions).within(namespace)
            };
            let read = each(objects, &kind, selection, &mut |object| {
                let identity = identity(&kind, &object);
                releases.note(&identity, &object);
                let is_wanted = only.is_none_or(|only| (only.wants_object)(&identity));
                if is_wanted && !releases.keeps_for_later(&identity, &object) {
                    inspector.inspect((identity, object), (&kind, settings), survey);
                }
            });
            match read {
                Ok(()) => {}
                Err(error) if error.is_local() => {
                    releases.note_unread(&kind);
                    survey.lacks_pools = true;
                    survey.lacks(resource(&kind, kind.kind), error.to_string());
                }
                Err(error) => return Err(error),
            }
        }
        let place = if objects.is_dump() {
            "in this dump"
        } else {
            "in its namespace"
        };
        survey.objects.extend(releases.rows(place));
        for rows in [&mut survey.pools, &mut survey.objects] {
            rows.sort_by(|a, b| (&a.object, &a.pool).cmp(&(&b.object, &b.pool)));
        }
        survey.unread.sort();
        survey.unread.dedup();
        reader.finish()
    }
}

/// Of a kind that is selected by label, only the metadata is needed.
fn each(
    objects: &dyn Objects,
    kind: &KindInfo<'_>,
    selection: Selection<'_>,
    visit: &mut dyn FnMut(Value),
) -> Read<()> {
    if kind.labels.is_empty() || objects.is_dump() {
        return objects.list(selection, visit).map(drop);
    }
    kind.labels.iter().try_for_each(|label| {
        let selector = match label.value {
            Some(value) => format!("{}={value}", label.key),
            None => label.key.to_owned(),
        };
        let selection = Selection {
            labels: Some(&selector),
            is_metadata_only: true,
            ..selection
        };
        objects.list(selection, visit).map(drop)
    })
}

/// Each kind once, with the settings that hold for it. A declared one wins over a built-in one.
fn kinds<'s>(policies: &'s Policies, defaults: &'s Settings) -> Vec<(KindInfo<'s>, &'s Settings)> {
    let declared = policies.settings().flat_map(|settings| {
        let kinds = settings.kinds().into_iter().filter(|kind| kind.is_declared);
        kinds.map(move |kind| (kind, settings))
    });
    let built_in = defaults.kinds().into_iter().map(|kind| {
        let settings = policies.settings_for(kind.group, kind.plural);
        (kind, settings.unwrap_or(defaults))
    });
    let mut seen = BTreeSet::new();
    (declared.chain(built_in))
        .filter(|(kind, _)| !kind.needs_lookups)
        .filter(|(kind, _)| seen.insert((kind.group, kind.kind)))
        .collect()
}

/// `name` is that of one kind that it covers. The resources behind a wildcard are all regular.
fn resource(kind: &KindInfo<'_>, name: &str) -> String {
    let plural = match kind.plural {
        "*" => name.to_ascii_lowercase() + "s",
        plural => plural.to_owned(),
    };
    match kind.group {
        "" => plural,
        group => format!("{plural}.{group}"),
    }
}

fn identity(kind: &KindInfo<'_>, object: &Value) -> Identity {
    let text = |key| object["metadata"][key].as_str().map(str::to_owned);
    let name = object["kind"].as_str().unwrap_or(kind.kind);
    Identity {
        namespace: text("namespace").filter(|_| !kind.is_cluster_scoped),
        kind: name.to_owned(),
        group: kind.group.to_owned(),
        name: text("name").unwrap_or_default(),
        created: text("creationTimestamp"),
        resource: resource(kind, name),
    }
}

fn alike(pools: &[Row]) -> Vec<Alike> {
    let mut groups = BTreeMap::<_, Vec<String>>::new();
    for row in pools {
        if let (Some(pool), Some(hash)) = (&row.pool, &row.hash)
            && hash != HASH_OF_NOTHING
        {
            let group = groups.entry((&row.object.kind, &row.object.group, hash));
            group
                .or_default()
                .push(format!("{}/{pool}", row.object.path()));
        }
    }
    let shared = groups.into_iter().filter(|(_, pools)| pools.len() > 1);
    let mut alike = Vec::from_iter(shared.map(|((kind, group, hash), pools)| Alike {
        kind: kind.clone(),
        group: group.clone(),
        hash: hash.clone(),
        pools,
    }));
    alike.sort_by_key(|group| std::cmp::Reverse(group.pools.len()));
    alike
}
