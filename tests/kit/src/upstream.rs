//! Upstream's CRDs, manifests and vectors, which are not part of the repository.
//!
//! The folder also has systems that the policy does not guard, some with a kind of the same name
//! as a guarded one. So everything here goes by group and kind.

use std::path::PathBuf;

use poolwarden::registry::SYSTEMS;
use serde_json::Value;

use crate::{documents, entries, root};

/// The folder that `POOLWARDEN_UPSTREAM` names.
pub fn upstream() -> PathBuf {
    let folder = std::env::var_os("POOLWARDEN_UPSTREAM").expect("POOLWARDEN_UPSTREAM is not set");
    root().join(folder)
}

/// The files of all systems below `crds` or `manifests`.
pub fn upstream_files(folder: &str) -> Vec<PathBuf> {
    let systems = entries(&upstream().join(folder)).into_iter();
    let systems = systems.filter(|path| path.is_dir());
    systems.flat_map(|system| entries(&system)).collect()
}

/// The CRDs whose group and kind are wanted.
pub fn crds(is_wanted: impl Fn(&str, &str) -> bool) -> Vec<Value> {
    let files = upstream_files("crds");
    let mut crds: Vec<_> = files.iter().flat_map(|file| documents(file)).collect();
    crds.retain(|crd| {
        let (group, kind) = defined_by(crd);
        is_wanted(group, kind)
    });
    crds
}

/// The CRDs of the built-in kinds.
pub fn guarded_crds() -> Vec<Value> {
    crds(is_guarded)
}

pub fn is_guarded(group: &str, kind: &str) -> bool {
    let mut kinds = SYSTEMS.iter().flat_map(|system| system.kinds);
    kinds.any(|known| known.covers(group, kind))
}

/// The group and kind that a CRD defines.
pub fn defined_by(crd: &Value) -> (&str, &str) {
    let text = |pointer| crd.pointer(pointer).and_then(Value::as_str).unwrap_or("");
    (text("/spec/group"), text("/spec/names/kind"))
}

/// The CRD's schema for an object, if it defines the object's group, kind and version.
pub fn crd_schema<'a>(crd: &'a Value, object: &Value) -> Option<&'a Value> {
    let (group, version) = object["apiVersion"].as_str()?.split_once('/')?;
    if defined_by(crd) != (group, object["kind"].as_str()?) {
        return None;
    }
    let mut versions = crd["spec"]["versions"].as_array()?.iter();
    let served = versions.find(|served| served["name"] == version)?;
    Some(&served["schema"]["openAPIV3Schema"])
}
