//! Goes through every guarded kind.

use std::collections::{BTreeMap, BTreeSet};

use poolwarden::{KindInfo, Settings};
use serde_json::Value;

use super::deletion::Releases;
use super::inspect::inspect;
use super::{Alike, Fleet, Identity, Row, Unread};
use crate::admission::policies::Policies;
use crate::cluster::ClusterError;
use crate::cluster::objects::Objects;
use crate::manifest::source::Source;

/// That of a pool without inputs, which says nothing about its configuration.
const HASH_OF_NOTHING: &str = "e3b0c44298fc1c14";

pub(super) fn survey<O: Objects>(
    objects: &O,
    settings: Option<Source>,
) -> Result<Fleet, ClusterError> {
    let mut fleet = Fleet::default();
    let settings = match settings {
        Some(given) => Some(given),
        None => installed_settings(objects, &mut fleet)?,
    };
    let policies = Policies::new(settings.as_ref(), &[])?;
    let mut releases = Releases::default();
    let defaults = Settings::default();
    for (kind, settings) in kinds(&policies, &defaults) {
        let read = objects.each(&kind, &mut |object| {
            let identity = identity(&kind, &object);
            releases.note(&identity, &object);
            if !releases.keeps_for_later(&identity, &object) {
                inspect(identity, object, (&kind, settings), objects, &mut fleet);
            }
        });
        match read {
            Ok(()) => {}
            Err(error) if error.is_local() => {
                releases.note_unread(&kind);
                fleet.lacks(resource(&kind), error.to_string());
            }
            Err(error) => return Err(error),
        }
    }
    fleet.objects.extend(releases.rows(O::PLACE));
    for rows in [&mut fleet.pools, &mut fleet.objects] {
        rows.sort_by(|a, b| (&a.object, &a.pool).cmp(&(&b.object, &b.pool)));
    }
    fleet.unread.sort_by(|a, b| a.what.cmp(&b.what));
    fleet.alike = alike(&fleet.pools);
    Ok(fleet)
}

impl Fleet {
    pub(super) fn lacks(&mut self, what: String, reason: String) {
        self.unread.push(Unread { what, reason });
    }
}

fn installed_settings(
    objects: &impl Objects,
    fleet: &mut Fleet,
) -> Result<Option<Source>, ClusterError> {
    let (policies, failure) = match objects.policies() {
        Ok(installed) => (installed.policies, installed.without_namespaced),
        Err(error) if error.is_local() => (None, Some(error)),
        Err(error) => return Err(error),
    };
    if let Some(error) = failure {
        let reason =
            format!("{error}; any kind that they declare is left out, unless --settings has it");
        fleet.lacks("Kubewarden's policies".into(), reason);
    }
    Ok(policies)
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

fn resource(kind: &KindInfo<'_>) -> String {
    match kind.group {
        "" => kind.plural.to_owned(),
        group => format!("{}.{group}", kind.plural),
    }
}

fn identity(kind: &KindInfo<'_>, object: &Value) -> Identity {
    let text = |key| object["metadata"][key].as_str().map(str::to_owned);
    Identity {
        namespace: text("namespace").filter(|_| !kind.is_cluster_scoped),
        kind: kind.kind.to_owned(),
        group: kind.group.to_owned(),
        name: text("name").unwrap_or_default(),
        created: text("creationTimestamp"),
        resource: resource(kind),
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
